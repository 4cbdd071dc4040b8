/*
 * When threads were in calls or off their cores, and when the GPU's queues worked, for the last
 * half minute or more. The frame's path is walked on these, a few seconds behind the stream.
 */
#pragma once

#include "analysis/model/cpu.h"
#include "common/capture/records_gpu.h"
#include "common/capture/records_wait.h"

/* The items of each list begin with their end, and are in order of it. */
struct recent_call {
    uint64_t end_ns, start_ns;
    uint32_t command; /* a defined one */
};

struct recent_switch {
    uint64_t end_ns;
    uint32_t duration_us;
    uint32_t blocked_us;
    uint32_t preempted_us : 30;
    uint32_t state : 2; /* a core_state */
};

struct recent_owner {
    uint64_t end_ns; /* the moment at which it was seen */
    uint32_t tid;
};

struct recent_thread {
    uint32_t tid;
    ARRAY(struct recent_call) slow_calls, short_calls;
    ARRAY(struct recent_switch) switches;
    ARRAY(struct recent_owner) owners; /* of the mutexes that it waited for */
};

/* The spans of one submission that follow one another without a notable gap. */
struct gpu_batch {
    uint64_t end_ns, start_ns, submit_ns;
    uint64_t frame;
    uint32_t queue; /* its id */
};

struct display {
    uint64_t since_ns;
    enum present_mode mode;
    uint64_t period_ns; /* of FIFO presents that miss no refresh; or 0 */
};

/* All zero is empty. */
struct recent_waits {
    ARRAY(struct recent_thread) threads;
    struct map threads_by_tid;
    size_t threads_kept; /* when the silent ones were last dropped */
    ARRAY(struct gpu_batch) batches;
    uint64_t gap_end_ns; /* what precedes a gap is needed until the first slice after it */

    ARRAY(struct display) displays; /* of the main window, in order */
    ARRAY(struct display) surfaces; /* the latest of each */
    struct map surfaces_by_id;
    uint64_t main_surface; /* its id plus one, or 0 */
};

/* A longer gap between two spans of a submission is a wait, and no work between passes. */
#define GPU_BATCH_GAP_NS (NS_PER_MS / 2)

/* Takes any record but spans. False if one that no other part reads is malformed. */
bool recent_waits_add(struct recent_waits *waits, const struct cpu_profile *cpu,
                      const struct collector_context *context, const struct record *record);
void recent_waits_add_spans(struct recent_waits *waits, const struct gpu_spans_record *work);
void recent_waits_finish(struct recent_waits *waits);

/* NULL if nothing is known of it. */
const struct recent_thread *recent_waits_thread(const struct recent_waits *waits, uint32_t tid);

/* All zero if the capture does not say. */
struct display recent_waits_display(const struct recent_waits *waits, uint64_t time_ns);
