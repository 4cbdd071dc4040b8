/*
 * How much each thread without samples ran, to a fifth of a second, and what each stack waits for.
 * With timers, that is all that is known of a thread that never calls the API.
 */
#pragma once

#include "analysis/model/context.h"
#include "analysis/model/recent_samples.h"
#include "analysis/model/system_names.h"
#include "common/capture/reader.h"
#include "common/symbols/wait_names.h"

/* One thread's fifth of a second. It is in two lists, linked by indices in `bins` plus one. */
struct activity_bin {
    uint32_t number, thread;
    uint32_t earlier; /* of this thread */
    uint32_t beside;  /* with this number */
    uint32_t running_us;
};

struct activity_thread {
    uint32_t tid;
    const char *name;
    uint64_t reported_us;
    uint32_t latest_bin;
};

/* All zero is empty. */
struct thread_activity {
    ARRAY(struct activity_thread) threads;
    ARRAY(struct activity_bin) bins;
    struct map bins_by_number;
    ARRAY(uint8_t) wait_kinds;         /* by node */
    ARRAY(uint64_t) steady_running_us; /* by node: without start-up, pauses and draws */
    struct map unsampled_by_tid;
    uint64_t samples_seen;
};

/* Takes each of the sampler's records, after samples_add has. */
void thread_activity_add(struct thread_activity *activity, const struct recent_samples *recent,
                         const struct collector_context *context, const struct record *record);
void thread_activity_finish(struct thread_activity *activity);

/* `thread` is an index in `threads`. */
typedef void activity_visitor(void *context, uint32_t thread, double running_ms);

/* Hands out the time of each thread between two moments, in one or more parts. */
void thread_activity_between(const struct thread_activity *activity, struct resource_budget *budget,
                             uint64_t start_ns, uint64_t end_ns, activity_visitor *visit,
                             void *context);

/* wait_kind_of, for a node of a sample that was blocked outside the API. */
enum wait_kind thread_activity_wait_kind(const struct thread_activity *activity, uint32_t node);

/* Whether a running stack only reads the clock or yields, as a loop that waits does. */
bool stack_is_polling(const struct call_tree *tree, uint32_t node);

/* What a blocked stack waits for, by the names of the system's functions in it. */
enum wait_kind wait_kind_of(const struct call_tree *tree, uint32_t node);
