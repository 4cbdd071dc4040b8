/* The file that a view is written to. NULL and "-" stand for standard output. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

bool output_is_standard(const char *path);

/*
 * Both exit with a message if they fail. A capture is never overwritten. Open the output only once
 * the input has proved readable, so that a failure loses nothing.
 */
FILE *output_open(const char *path);
void output_close(const char *path, FILE *out);
