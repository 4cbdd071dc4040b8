/*
 * A program may start a thread for each task. Once many have been seen, a new one shares a row of
 * the CPU's profile with those before it, until it has lived or worked for long enough.
 */
#pragma once

#include "analysis/model/context.h"
#include "common/util/array.h"
#include "common/util/map.h"

enum {
    THREADS_WITHOUT_SHARING = 256,
    MAX_SHARED_ROWS = 64,
};

/* Each covers the same time once more. */
enum time_source {
    TIME_OF_FRAMES,
    TIME_OF_SLICES,
    TIME_OF_SLOW_CALLS,
    TIME_SOURCE_COUNT,
};

struct thread_use {
    enum time_source source;
    uint64_t wall_ns, busy_ns;
};

struct brief_thread {
    const char *name; /* or NULL */
    uint32_t tid;
    uint16_t shared_row;
    uint64_t weights_ns[TIME_SOURCE_COUNT];
};

/* All zero is empty. */
struct brief_threads {
    ARRAY(struct brief_thread) threads;
    struct map threads_by_id;
    uint64_t frame;                      /* how many have ended */
    uint64_t free_from[MAX_SHARED_ROWS]; /* a frame */
};

/* Adds it if it is new. The pointer holds until the next call. */
struct brief_thread *brief_threads_get(struct brief_threads *brief, struct resource_budget *budget,
                                       uint32_t id);

/* Adds the time. Returns whether it has earned a row of its own, beside so many. */
bool brief_thread_outgrows(struct brief_thread *thread, struct thread_use use, size_t row_count);

void brief_threads_finish(struct brief_threads *brief);
