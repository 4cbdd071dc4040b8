/* Where the system keeps what is the user's. Both are false if the environment names no home. */
#pragma once

#include <limits.h>
#include <stdbool.h>

bool user_home_folder(char folder[PATH_MAX]);
bool user_settings_folder(char folder[PATH_MAX]);
