/* Where the processes of a run write, and how their captures are told from others there. */
#pragma once

#include "cli/captures/captures.h"
#include "cli/run/earlier_capture.h"
#include "cli/run/settings_options.h"

struct capture_place {
    char folder[PATH_MAX];
    char prefix[PATH_MAX];
};

struct run_captures {
    ARRAY(struct capture_place) places; /* none for "off", a pipe or a device */
    bool may_be_off;                    /* for some process, so that no capture is no surprise */
    struct earlier_capture earlier;     /* that had the name */
    char first_seen[PATH_MAX];          /* a capture of this run, or "" */
    char run_id[64];
    int64_t since_ns;
    unsigned watch_ms;
};

/* Sets the variables for it. Ends in a usage_error if -o names a file of another kind. */
struct run_captures run_captures_prepare(const struct run_settings *settings);

/* For a program that did not start: gives an earlier capture its name back. */
void run_captures_restore(const struct run_captures *run);

/* A child_watcher. It looks until it has seen a capture, so that a lost one can be told from none.
 */
unsigned run_captures_watch(void *context);

/* Largest first. `unwritten` is set if a file of this run's time could not be filled. */
capture_list run_captures_find(const struct run_captures *run, bool *unwritten);
