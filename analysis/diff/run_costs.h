/*
 * What each thing in a capture costs per frame, and how sure that figure is. The run is cut into
 * batches, long enough to be nearly independent, and the margin comes from how their means scatter.
 * The frames of start-up stay out, and so does shut-down, after the last frame.
 */
#pragma once

#include "analysis/diff/estimate.h"
#include "analysis/interval_deltas.h"

enum cost_subject {
    SUBJECT_FRAME,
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
    struct series_names names;
    uint64_t hash;
};

struct run_cost {
    struct cost_identity identity;
    struct estimate estimate;
    bool is_rule_stage;
};

struct run_costs {
    ARRAY(struct run_cost) all; /* filled by run_costs_settle; the strings are the profile's */
    struct map all_by_key;

    struct interval_deltas intervals;
    ARRAY(struct batch_sums) sums;              /* by series */
    uint64_t edges_ns[COST_BATCHES + 1];        /* of the batches of slices */
    uint64_t sample_edges_ns[COST_BATCHES + 1]; /* of the samples that came with them */
    size_t slices, slices_per_batch;
    uint64_t read_until_ns, deltas_start_ns;
    size_t frames_seen;
};

#define FRAME_MEDIAN "median frame"
#define FRAME_MEAN "mean frame"
#define FRAME_P99 "p99 frame"
#define FRAME_CPU "median cpu"
#define FRAME_GPU "median gpu"

void run_costs_init(struct run_costs *costs);

/* Call it after each record that the profile takes. */
void run_costs_follow(struct run_costs *costs, struct profile *profile);

/* Call it once, after profile_update. Without `per_frame` the figures are per second. */
void run_costs_settle(struct run_costs *costs, const struct profile *profile, bool per_frame);
void run_costs_finish(struct run_costs *costs);

/* NULL if the run has no such thing. */
const struct run_cost *run_costs_find(const struct run_costs *costs,
                                      const struct cost_identity *identity);
