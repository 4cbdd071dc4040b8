/* Sampled time by thread, stage and tenth of a second. All zero is empty. */
#pragma once

#include "analysis/outline/scopes.h"
#include "common/stacks/call_tree.h"

struct rule_bucket {
    uint64_t start_us, end_us;
    uint64_t us;
};

/* One stage of one thread: the buckets that have any time, in order. */
typedef ARRAY(struct rule_bucket) rule_series;

struct rule_times {
    const struct scopes *scopes; /* or NULL; buckets also end at the edges of their ranges */
    ARRAY(rule_series) series;
    struct map series_by_key; /* the tid is the upper half of a key, and the stage the lower */
};

void rule_times_finish(struct rule_times *times);

/* Returns the index of its series. */
uint32_t rule_times_add(struct rule_times *times, uint32_t tid, uint32_t stage,
                        const struct sample *sample);

uint64_t rule_times_ns(const struct rule_times *times, uint32_t tid, uint32_t stage,
                       const struct time_range *range);
