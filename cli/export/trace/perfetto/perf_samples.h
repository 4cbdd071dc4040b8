/* Stack samples as PerfSample packets, of which old and new versions make flame graphs. */
#pragma once

#include "cli/export/trace/perfetto/packets.h"
#include "cli/export/trace/trace_format.h"

/* Start from all zero, with the first three set. */
struct perf_samples {
    struct packets *packets;
    const struct call_tree *tree;
    uint32_t pid;
    struct sequence sequence;

    /* From the tree's indices to numbers in order of first use, which are short. */
    struct map mapping_ids, frame_ids, callstack_ids;
    ARRAY(uint32_t) path;

    /* Entries of InternedData that are yet to be written. Like ones compress better together. */
    byte_array names, frames, callstacks;
};

void perf_samples_add(struct perf_samples *samples, const struct trace_sample *items, size_t count);
void perf_samples_finish(struct perf_samples *samples);
