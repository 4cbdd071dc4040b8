/*
 * When each thread ran and slept, by the sampler's account, to a fifth of a second. It is all that
 * is known of threads that never call the API, such as the one that emulates a console's CPU.
 */
#pragma once

#include "analysis/sample_spans.h"
#include "capture/reader.h"

struct profile;

enum wait_kind {
    WAIT_UNKNOWN,
    WAIT_SLEEP,
    WAIT_THREAD, /* on a lock, a condition or the like */
    WAIT_SYSTEM, /* a file, a socket or any other system call */
};

struct activity_bin {
    uint32_t running_us, blocked_us;
    uint32_t asleep_us; /* the part of blocked_us that the program asked to sleep for */
};

struct thread_activity {
    uint32_t tid;
    const char *name;
    bool is_sampled; /* else only its running time is known */
    uint64_t reported_us;
    uint64_t first_bin;
    ARRAY(struct activity_bin) bins;
};

/* All zero is empty. */
struct activity {
    ARRAY(struct thread_activity) threads;
    ARRAY(uint32_t) places;    /* by a thread of the tree: its place in `threads`, plus one */
    ARRAY(uint8_t) wait_kinds; /* by node */
    struct map unsampled_by_tid;
    uint64_t samples_seen;
};

struct activity_sum {
    double running_ms, asleep_ms;
    double awake_ms; /* running or waiting for a core; for a thread without samples, running */
};

/* Takes each of the sampler's records, after samples_add has. */
void activity_add(struct profile *profile, const struct record *record);
void activity_finish(struct activity *activity);

struct activity_sum activity_between(const struct thread_activity *thread, uint64_t start_ns,
                                     uint64_t end_ns);

/* What a blocked stack waits for, by the names of the system's functions in it. */
enum wait_kind wait_kind_of(const struct call_tree *tree, uint32_t node);
