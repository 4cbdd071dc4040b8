/* The time that stage rules claim, by thread and tenth of a second. All zero is empty. */
#pragma once

#include "stacks/call_tree.h"

/* One thread's. */
struct rule_series {
    ARRAY(uint64_t) buckets; /* those that have any time, in order */
    ARRAY(uint32_t) us;      /* a row of `stage_count` for each */
};

struct rule_times {
    uint32_t stage_count; /* fixed before the first sample */
    ARRAY(struct rule_series) series;
    struct map series_by_tid;
};

void rule_times_finish(struct rule_times *times);

/* `stage` counts from 1. */
void rule_times_add(struct rule_times *times, uint32_t tid, uint32_t stage,
                    const struct sample *sample);

/* Adds to ns[stage - 1]. */
void rule_times_sum(const struct rule_times *times, uint32_t tid, uint64_t start_ns,
                    uint64_t end_ns, uint64_t *ns);
