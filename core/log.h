/* Words for the user. Any thread but not the draw path; nothing here waits for a file. */
#pragma once

#include "util/macros.h"

/* A line for the log, such as the per-second figures. It gets the "drawprof: " in front. */
void log_line(const char *format, ...) PRINTF_LIKE(1, 2);

/* A limit of the measurement, for the report's warnings. The same words are kept only once. */
void log_note(const char *format, ...) PRINTF_LIKE(1, 2);

/* A note that is also printed, even with the log off: something was turned off or ignored. */
void log_problem(const char *format, ...) PRINTF_LIKE(1, 2);

/* Writer only: opens the log, and writes what is queued without blocking. */
void log_open(const char *destination);
void log_flush(void);

/* When the recording cannot start there is no writer, and the starting thread says so. */
void log_directly(const char *message);
