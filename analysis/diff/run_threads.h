/*
 * The threads of a run, with API calls or without, and which of them are the same in another run.
 * Tids differ from run to run, and many threads share the name that they inherited.
 */
#pragma once

#include "analysis/diff/run_sums.h"
#include "analysis/diff/unsampled_work.h"

/* Threads of one name that are active for under half of the run count as one, with the tid 0. */
struct run_thread {
    const char *name;
    uint32_t tid;
    bool calls_api;
    bool is_drivers;         /* a driver started it */
    bool has_inherited_name; /* and it bears the name of another thread */
    bool has_program_name;
    uint64_t role; /* a hash of what it does */

    /* Filled by run_threads_match. */
    uint32_t pair;   /* from 1, and the same for its match */
    uint32_t number; /* from 1 among those of its name; 0 if it is the only one */
};

struct run_threads {
    ARRAY(struct run_thread) all;
    ARRAY(uint32_t) by_source; /* an index in `all` plus one: first for the cpu_profile's threads */
    struct map sources_by_tid; /* an index in by_source, plus one */
};

/* `sums` has settled. */
void run_threads_init(struct run_threads *threads, const struct profile *profile,
                      const struct run_sums *sums, const struct unsampled_work *unsampled);
void run_threads_match(struct run_threads *before, struct run_threads *after);
void run_threads_finish(struct run_threads *threads);

/* Both give NULL for a thread that did nothing in the time that counts. */
const struct run_thread *run_thread_of_caller(const struct run_threads *threads, uint32_t index);
const struct run_thread *run_thread_of_tid(const struct run_threads *threads, uint32_t tid);
