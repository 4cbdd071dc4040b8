/*
 * Finds a capture, waits for it if need be, and reads it as it grows. When a newer run replaces
 * it, it starts again with that. A poll costs only as much as there is new to read, unless later
 * frames show that earlier ones were start-up or idleness.
 */
#pragma once

#include "analysis/interval_deltas.h"
#include "common/os/file.h"

enum program_state {
    PROGRAM_AWAITED, /* there is no capture yet */
    PROGRAM_BEING_READ,
    PROGRAM_RUNNING,
    PROGRAM_HANGS,   /* it records, but presents no frames any more */
    PROGRAM_PAUSED,  /* it was told to record nothing */
    PROGRAM_STOPPED, /* it is there, but records nothing, as under a debugger */
    PROGRAM_ENDED,
    PROGRAM_CUT_OFF, /* it is gone, and its capture has no proper end */
};

/* With neither a path nor a pid, it is the newest capture in the default folder. */
struct capture_source {
    const char *path;
    uint32_t pid;
    bool is_pipe; /* or "-": it is read to its end once, and not followed */
};

/* How many deltas there were, and how far the samples reached, when a window ended. */
struct window_end {
    size_t deltas;
    uint64_t sampled_until_ns;
    uint64_t samples;
};

/* It holds a profile, so it must not be moved. */
struct capture_tail {
    struct capture_source source;
    struct profile_options options;
    enum program_state state;
    char problem[PATH_MAX + 256]; /* why there is no capture */
    bool is_hopeless;             /* waiting will not cure that */

    /* The rest holds unless the program is awaited. */
    char path[PATH_MAX];
    struct capture_reader reader;
    struct os_file_status status;
    struct profile profile;
    struct interval_deltas deltas;
    ARRAY(struct window_end) window_ends; /* for each window that can be shown */
    double idle_s;                        /* how long it has hung or been stopped */
    double grew_at_s, looked_at_s, updated_at_s;
    uint64_t updated_offset;
    uint64_t opened_offset; /* how far the first reading got, or 0 while it goes on */
    unsigned captures_opened, readings;
};

void capture_tail_init(struct capture_tail *tail, struct capture_source source,
                       const struct profile_options *options);

/*
 * Reads for a short while, but first waits for the end of a pipe. While the state is
 * PROGRAM_BEING_READ, call it again at once.
 */
void capture_tail_poll(struct capture_tail *tail);

/* Brings the figures of the whole run and the warnings up to date, as often as is cheap. */
void capture_tail_update_whole(struct capture_tail *tail);
void capture_tail_finish(struct capture_tail *tail);

static inline bool capture_tail_has_ended(const struct capture_tail *tail)
{
    return tail->state == PROGRAM_ENDED || tail->state == PROGRAM_CUT_OFF;
}
