/*
 * Writes a thread's states as slices. A thread may wait a thousand times a second, which nobody can
 * read and would be most of a trace, so a row of short states becomes one slice with their sums.
 */
#pragma once

#include "cli/export/trace/trace_writer.h"

struct thread_state {
    uint64_t start_us, end_us;
    const char *wait; /* the slice's name, or NULL for running. Equal names are one pointer. */
};

/* Start from all zero, with the first two set. */
struct state_slices {
    struct trace_writer *writer;
    uint32_t track;
    ARRAY(struct thread_state) row;
};

/* They come in order, and do not overlap. */
void state_slices_add(struct state_slices *slices, struct thread_state state);

/* Writes what is left. */
void state_slices_finish(struct state_slices *slices);
