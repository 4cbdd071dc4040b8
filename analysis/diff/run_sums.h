/* What each thing in a capture took in each batch, gathered while the capture is read. */
#pragma once

#include "analysis/diff/estimate.h"
#include "analysis/interval_deltas.h"

/* `index` and `thread` are those of a series, except where a table says otherwise. */
struct keyed_sums {
    uint32_t index, thread;
    struct batch_sums sums;
};

struct sum_table {
    ARRAY(struct keyed_sums) all;
    struct map by_key;
};

struct run_sums {
    struct batches batches;
    bool has_begun;

    /* From the slices that lie wholly in counted time. Per frame, stages are from the frames. */
    struct sum_table stages, zones, calls, pipelines;
    struct batch_coverage slice_coverage, stage_coverage;

    struct sum_table passes; /* by label, for the frame that submitted them */
    struct batch_coverage pass_coverage;

    /* From the samples, so by the call tree's threads. */
    struct sum_table functions;
    struct sum_table rule_stages; /* with the index 0 for unwrapped calls */
    struct sum_table running;     /* with the index 0 */
    struct batch_coverage sample_coverage;

    struct interval_deltas intervals;
    uint64_t slice_start_ns, spans_seen, samples_seen, sampled_from_ns;
};

/* Call it after each record that the profile takes. Start from all zero. */
void run_sums_follow(struct run_sums *sums, struct profile *profile);

/* Call it once, after profile_update. */
void run_sums_settle(struct run_sums *sums, const struct profile *profile, bool per_frame);
void run_sums_finish(struct run_sums *sums);
