/*
 * A sandbox shuts out drawprof's files and variables, unless the command that starts it lets them
 * in.
 */
#pragma once

#include "cli/run/installation.h"
#include "cli/run/settings_options.h"

struct sandbox {
    char **command;       /* to run; NULL after a message on what cannot be let in */
    const char *app;      /* whose sandbox that command opens, or NULL */
    char closed_app[256]; /* one that the program has started itself, or "" */
};

/*
 * If `argv` starts a sandbox, the command lets drawprof in for this run only, and this says what
 * that opens. Otherwise it is `argv` itself. The run's variables must all be set.
 */
struct sandbox sandbox_open(char **argv, const struct installation *installation,
                            const struct run_settings *settings);

/* While the program runs: looks for a `closed_app`, and at the first says how to profile it. */
void sandbox_watch(struct sandbox *sandbox);

/* Lists the ways in which an app can escape, although its sandbox was opened. */
void sandbox_print_limits(struct printer *printer);
