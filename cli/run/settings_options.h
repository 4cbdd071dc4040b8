/* The options of `run`, which are the settings. */
#pragma once

#include "common/settings/settings.h"

/*
 * Reads the settings from the environment and then from the options, and exports them for the
 * program. Returns the program's own arguments, or NULL after printing the help.
 */
char **settings_options_read(int argc, char **argv, struct settings *settings);
