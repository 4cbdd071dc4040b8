/* Where the processes of a run write, and how their captures are told from others there. */
#pragma once

#include <time.h>

#include "cli/captures/captures.h"
#include "common/settings/settings.h"

struct destination {
    bool readable; /* false for "off", a pipe or a device */
    char folder[PATH_MAX];
    char prefix[PATH_MAX];
    char set_aside[PATH_MAX]; /* the name that an earlier capture had, or "" */
    char run_id[64];
    time_t since;
};

/* Sets the variables for it. Ends in a usage_error if -o names a file of another kind. */
struct destination destination_prepare(const struct settings *settings);

/* For a program that did not start: gives an earlier capture its name back. */
void destination_restore(const struct destination *destination);

/* Largest first. `unwritten` is set if a file of this run's time could not be filled. */
capture_list destination_find_captures(const struct destination *destination, bool *unwritten);
