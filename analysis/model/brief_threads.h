/*
 * A program may start a thread for each task. Once many have been seen, a new one shares a row with
 * those before it, until it has lived or worked for long enough. One that has been silent while
 * thousands began is forgotten. A shared row has the tid 0.
 */
#pragma once

#include "analysis/model/context.h"
#include "common/capture/records_sample.h"
#include "common/util/array.h"
#include "common/util/map.h"

#define BRIEF_THREADS_NAME "(brief threads)"

enum {
    THREADS_WITHOUT_SHARING = 1024, /* as many as can call the API at once */
    MAX_SHARED_ROWS = 64,
    BRIEF_NAME_SIZE = 64,
};

/* Each covers the same time once more. */
enum time_source {
    TIME_OF_FRAMES,
    TIME_OF_SLICES,
    TIME_OF_SLOW_CALLS,
    TIME_OF_SAMPLES,
    TIME_SOURCE_COUNT,
};

struct thread_use {
    enum time_source source;
    uint64_t wall_ns, busy_ns;
};

struct brief_thread {
    char name[BRIEF_NAME_SIZE]; /* "" until it is defined */
    uint32_t id, tid;
    bool calls_api;
    uint16_t shared_row;
    uint64_t last_seen; /* `added_count` then */
    uint64_t weights_ns[TIME_SOURCE_COUNT];
};

/* All zero is empty. */
struct brief_threads {
    ARRAY(struct brief_thread) threads;
    struct map threads_by_id;
    uint64_t added_count;
    uint64_t frame;                      /* how many have ended */
    uint64_t free_from[MAX_SHARED_ROWS]; /* a frame */
};

/* Adds it if it is new. The pointer holds until the next call. */
struct brief_thread *brief_threads_get(struct brief_threads *brief, uint32_t id);

void brief_thread_define(struct brief_thread *thread, uint32_t tid, const char *name);

/* Adds the time. Returns whether it has earned a row of its own, beside so many. */
bool brief_thread_outgrows(struct brief_thread *thread, struct thread_use use, size_t row_count);

/* Makes it a report of the shared row, unless its thread has one of these rows or earns one. */
void brief_threads_fold_report(struct unsampled_thread_record *report,
                               const struct map *rows_by_tid);

void brief_threads_finish(struct brief_threads *brief);
