/*
 * Keeps the samples of chosen stretches of time, such as slow frames. A capture is read once, and a
 * frame is known to be slow only after its neighbours; so the latest samples are remembered, and a
 * span may be asked for before its samples arrive or up to half a million samples later.
 */
#pragma once

#include "stacks/call_tree.h"

enum {
    RECENT_SAMPLES = 1 << 19
};

/* The time that one stack had within a span. */
struct span_stack {
    uint32_t node;
    uint8_t stage; /* of the API call that it was in, or `app` */
    struct sampled_time time;
};

struct sample_span {
    uint64_t start_us, end_us;
    ARRAY(struct span_stack) stacks;
    struct map indices; /* by node and stage */
};

struct recent_sample {
    uint64_t time_us;
    uint32_t weight_us;
    uint32_t node : 26;
    uint32_t stage : 5;
    uint32_t blocked : 1;
};

/* Start from all zero, with `tree` set. */
struct sample_spans {
    const struct call_tree *tree;
    ARRAY(struct sample_span) spans;
    ARRAY(uint32_t) open;         /* the spans that samples may still fall into */
    struct recent_sample *recent; /* sample i of recent_count is at i % RECENT_SAMPLES */
    uint64_t recent_count;
    uint64_t latest_us;
};

void sample_spans_finish(struct sample_spans *spans);
void sample_spans_add(struct sample_spans *spans, uint32_t node, const struct sample *sample);

/* Returns the span's number, from 1, or 0 when out of memory. */
uint32_t sample_spans_keep(struct sample_spans *spans, uint64_t start_ns, uint64_t end_ns);

/* Frees a span's samples, when it has turned out not to matter. */
void sample_spans_drop(struct sample_spans *spans, uint32_t number);

const struct sample_span *sample_spans_get(const struct sample_spans *spans, uint32_t number);
