/* A sandbox shuts out drawprof's files and variables, unless the command that starts it lets them
 * in. */
#pragma once

#include "cli/run/installation.h"
#include "cli/run/settings_options.h"

/*
 * If `argv` starts a sandbox, returns a command that lets drawprof in for this run only, and says
 * what that opens. Otherwise returns `argv` itself. The run's variables must all be set.
 */
char **sandbox_command(char **argv, const struct installation *installation,
                       const struct run_settings *settings);
