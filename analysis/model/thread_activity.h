/*
 * When each thread ran and slept, as the sampler saw it, to a fifth of a second. It is all that
 * is known of threads that never call the API, such as the one that emulates a console's CPU.
 */
#pragma once

#include "analysis/model/context.h"
#include "analysis/model/recent_samples.h"
#include "analysis/model/system_names.h"
#include "analysis/outline/wait_names.h"
#include "common/capture/reader.h"

struct activity_shares {
    uint32_t running_us, blocked_us;
    uint32_t asleep_us; /* the part of blocked_us that the program asked to sleep for */
};

/* One thread's fifth of a second. It is in two lists, linked by indices in `bins` plus one. */
struct activity_bin {
    uint32_t number, thread;
    uint32_t earlier; /* of this thread */
    uint32_t beside;  /* with this number */
    struct activity_shares time;
};

struct activity_thread {
    uint32_t tid;
    const char *name;
    bool is_sampled; /* else only its running time is known */
    uint64_t reported_us;
    uint32_t latest_bin;
};

/* All zero is empty. */
struct thread_activity {
    ARRAY(struct activity_thread) threads;
    ARRAY(struct activity_bin) bins;
    struct map bins_by_number;
    ARRAY(uint32_t) by_tree_thread;    /* its index in `threads`, plus one */
    ARRAY(uint8_t) wait_kinds;         /* by node */
    ARRAY(uint64_t) steady_running_us; /* by node: without start-up and pauses */
    struct map unsampled_by_tid;
    uint64_t samples_seen;
};

struct activity_sum {
    double running_ms, asleep_ms;
    double awake_ms; /* running or waiting for a core; for a thread without samples, running */
};

/* Takes each of the sampler's records, after samples_add has. */
void thread_activity_add(struct thread_activity *activity, const struct recent_samples *recent,
                         const struct collector_context *context, const struct record *record);
void thread_activity_finish(struct thread_activity *activity);

/* `thread` is an index in `threads`. */
typedef void activity_visitor(void *context, uint32_t thread, struct activity_sum sum);

/* Hands out the time of each thread between two moments, in one or more parts. */
void thread_activity_between(const struct thread_activity *activity, struct resource_budget *budget,
                             uint64_t start_ns, uint64_t end_ns, activity_visitor *visit,
                             void *context);

/* What a blocked stack waits for, by the names of the system's functions in it. */
enum wait_kind wait_kind_of(const struct call_tree *tree, uint32_t node);
