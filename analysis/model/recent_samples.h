/*
 * The latest half million samples. A capture is read once, and a frame is known to be slow only
 * after its neighbours, when its samples have long gone by.
 */
#pragma once

#include "common/stacks/call_tree.h"

enum {
    RECENT_SAMPLES = 1 << 19,
    SAMPLES_PER_BLOCK = 64,
    SAMPLE_MAX_LATENESS_US = 3000000, /* behind the latest one, with its own length */
};

struct recent_sample {
    uint64_t time_us;
    uint32_t weight_us;
    uint32_t node : 25;
    uint32_t stage : 5;
    uint32_t blocked : 1;
    uint32_t estimated : 1; /* if blocked: either its stack or its place in time is a guess */
};

/* The time that some samples in a row cover, so that a search can pass over them. */
struct sample_block {
    uint64_t start_us, end_us;
};

/* Start from all zero, with `tree` set. */
struct recent_samples {
    const struct call_tree *tree;
    ARRAY(struct recent_sample) ring;
    ARRAY(struct sample_block) blocks; /* a ring of twice that reach */
    uint64_t count;                    /* of all so far */
    uint64_t latest_us;
};

/* The time that one stack had within an interval. */
struct span_stack {
    uint32_t node;
    uint8_t stage; /* of the API call that it was in, or `app` */
    struct sampled_time time;
    uint32_t running_samples;
};

struct span_stacks {
    ARRAY(struct span_stack) stacks;
    uint64_t steps; /* that it took to find them: see resource_budget.h */
};

void recent_samples_add(struct recent_samples *recent, uint32_t node, const struct sample *sample);
void recent_samples_finish(struct recent_samples *recent);

/*
 * The latest sample before `*number` that shares time with the interval, whose number it leaves
 * there; or NULL. Begin with `count`. It adds to `steps`: see resource_budget.h.
 */
const struct recent_sample *recent_samples_previous(const struct recent_samples *recent,
                                                    uint64_t start_us, uint64_t end_us,
                                                    uint64_t *number, uint64_t *steps);

/* The caller finishes the array. */
struct span_stacks recent_samples_between(const struct recent_samples *recent, uint64_t start_ns,
                                          uint64_t end_ns);

/* Samples are numbered from 0, and those before this one are forgotten. */
static inline uint64_t recent_samples_oldest(const struct recent_samples *recent)
{
    return recent->count - recent->ring.count;
}

static inline const struct recent_sample *recent_samples_get(const struct recent_samples *recent,
                                                             uint64_t number)
{
    return &recent->ring.items[number % RECENT_SAMPLES];
}

static inline uint64_t recent_sample_start_us(const struct recent_sample *sample)
{
    return subtract_or_zero(sample->time_us, sample->weight_us);
}

static inline uint64_t recent_sample_overlap_us(const struct recent_sample *sample,
                                                uint64_t start_us, uint64_t end_us)
{
    return subtract_or_zero(MIN(sample->time_us, end_us),
                            MAX(recent_sample_start_us(sample), start_us));
}
