/*
 * What each thing in a capture costs per frame, and how sure that figure is: the margin comes from
 * how its batches scatter.
 */
#pragma once

#include "analysis/diff/run_threads.h"

enum cost_subject {
    SUBJECT_FRAME,
    SUBJECT_WORK, /* of the median frame, on a thread or the GPU */
    SUBJECT_STAGE,
    SUBJECT_ZONE, /* by name, wherever it is entered from */
    SUBJECT_CALL,
    SUBJECT_PASS,
    SUBJECT_PIPELINE,
    SUBJECT_FUNCTION,
    SUBJECT_COUNT,
};

/* What makes a thing the same in two captures. A pipeline is known by its hash alone. */
struct cost_identity {
    enum cost_subject subject;
    const char *name, *module;       /* "" where one does not apply */
    const struct run_thread *thread; /* or NULL */
    uint64_t hash;
};

struct run_cost {
    struct cost_identity identity;
    struct estimate estimate;
    bool is_sampled; /* unlike others of its subject */
};

struct run_costs {
    struct run_sums sums;
    struct unsampled_work unsampled;
    struct run_threads threads;

    ARRAY(struct run_cost) all; /* filled by run_costs_estimate; the strings are the profile's */
    struct map all_by_key;
    bool has[SUBJECT_COUNT]; /* it was measured in the time that counts */
};

#define FRAME_MEDIAN "median frame"
#define FRAME_MEAN "mean frame"
#define FRAME_P99 "p99 frame"
#define FRAME_CPU "median cpu"
#define FRAME_GPU "median gpu"
#define WORK_CPU "cpu"
#define WORK_GPU "gpu"

void run_costs_init(struct run_costs *costs);

/* Call both for each record, after the profile has taken it. */
void run_costs_follow(struct run_costs *costs, struct profile *profile);
void run_costs_add_record(struct run_costs *costs, const struct record *record);

/* Call it once, after profile_update. Without `per_frame` the figures are per second. */
void run_costs_settle(struct run_costs *costs, const struct profile *profile, bool per_frame);

/* Then this, once the threads have been matched. */
void run_costs_estimate(struct run_costs *costs, const struct profile *profile, bool per_frame);
void run_costs_finish(struct run_costs *costs);

/* NULL if the run has no such thing. */
const struct run_cost *run_costs_find(const struct run_costs *costs,
                                      const struct cost_identity *identity);
