/* Words for the user. Any thread but not the draw path; nothing here waits for a file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/os/file.h"
#include "common/util/macros.h"

/* A line for the log, such as the per-second figures. It gets the "drawprof: " in front. */
void log_line(const char *format, ...) PRINTF_LIKE(1, 2);

/* How many columns a terminal had for such a line when it got the last one; else SIZE_MAX. */
size_t log_room(void);

/* A limit of the measurement, for the report's warnings. The same words are kept only once. */
void log_note(const char *format, ...) PRINTF_LIKE(1, 2);

/* A note that is also printed, even with the log off: something was turned off or ignored. */
void log_problem(const char *format, ...) PRINTF_LIKE(1, 2);

/* Before any of the following. */
void log_init(void);

/* Writer only. Flushing never blocks: it leaves the lines for standard error to the logger. */
void log_open(const char *destination, struct os_file_status capture);
void log_flush(void);

/* Ends the recording, and with it the logger. What was not flushed is lost. */
void log_end(void);

/* Writes to standard error until then. Drops what there is no room for, but may block in a line. */
void log_run_logger(void);

/* On a thread with the program's descriptors, when the recording cannot start. */
void log_directly(const char *message);
