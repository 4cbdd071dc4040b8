/* Words for the user. Any thread but not the draw path; nothing here waits for a file. */
#pragma once

#include <stdbool.h>

#include "common/util/macros.h"

/* A line for the log, such as the per-second figures. It gets the "drawprof: " in front. */
void log_line(const char *format, ...) PRINTF_LIKE(1, 2);

/* A limit of the measurement, for the report's warnings. The same words are kept only once. */
void log_note(const char *format, ...) PRINTF_LIKE(1, 2);

/* A note that is also printed, even with the log off: something was turned off or ignored. */
void log_problem(const char *format, ...) PRINTF_LIKE(1, 2);

/* Writer only. Flushing never blocks, and returns whether it has left lines for standard error. */
void log_open(const char *destination);
bool log_flush(void);

/* Logger only. Drops what there is no room for, but a terminal can block within a line. */
void log_flush_standard_error(void);

/* On a thread with the program's descriptors, when the recording cannot start. */
void log_directly(const char *message);
