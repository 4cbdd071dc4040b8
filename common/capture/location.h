/* Where captures go by default. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* `drawprof run` sets it, and finds its value again in the captures of that run. */
#define CAPTURE_RUN_ID_VARIABLE "DRAWPROF_RUN_ID"

/* With a slash at its end. False if the environment names no home. */
bool capture_default_folder(char folder[PATH_MAX]);

/* The length of a path without its ".dprof". A second process puts its pid there. */
size_t capture_stem_length(const char *path);
