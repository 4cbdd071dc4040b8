/* The file that a view is written to. NULL and "-" stand for standard output. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

bool output_is_standard(const char *path);

/* Ends in a usage_error for a name that is none, such as "stdout". */
void output_check_name(const char *command, const char *option, const char *path);

/*
 * Both exit with a message if they fail. A capture is never overwritten, and any other file only at
 * the close, so that a failure before that loses nothing. One output is open at a time.
 */
FILE *output_open(const char *path);
void output_close(const char *path, FILE *out);
