/* Lays one thread's samples out in time: when it ran, and where it was blocked. */
#pragma once

#include "cli/export/trace/state_slices.h"

/* Start from all zero, with the first set. */
struct state_track {
    struct state_slices slices;
    ARRAY(struct thread_state) pending; /* in order of their ends */
    ARRAY(struct thread_state) waits;   /* since the last running sample */
    uint64_t laid_until_us;
    struct thread_state open; /* the last, which may yet grow */
};

/* They may come somewhat out of order. */
void state_track_add(struct state_track *states, struct thread_state state);

/* Writes what is left. */
void state_track_finish(struct state_track *states);
