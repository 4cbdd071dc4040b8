/* Where captures go by default. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* $XDG_STATE_HOME/drawprof, or its usual default. False if the environment names no home. */
bool capture_default_folder(char folder[PATH_MAX]);

/* Creates the folder and its missing parents, private to the user. Sets errno on failure. */
bool capture_make_folder(const char *folder);
