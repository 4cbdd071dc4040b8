#include "analysis/model/recent_samples.h"

#include "analysis/model/resource_budget.h"
#include "common/util/checked_alloc.h"

static size_t block_of(uint64_t number)
{
    return (size_t)(number / SAMPLES_PER_BLOCK % (2 * RECENT_SAMPLES / SAMPLES_PER_BLOCK));
}

void recent_samples_add(struct recent_samples *recent, uint32_t node, const struct sample *sample)
{
    struct recent_sample kept = {
        sample->time_us,  sample->weight_us, node, sample->stage, sample->state == SAMPLE_BLOCKED,
        sample->estimated};
    if (recent->count < RECENT_SAMPLES)
        CHECK_ALLOC(ARRAY_PUSH(&recent->ring, kept));
    else
        recent->ring.items[recent->count % RECENT_SAMPLES] = kept;

    size_t index = block_of(recent->count);
    if (recent->count % SAMPLES_PER_BLOCK == 0)
        *CHECK_ALLOC(ARRAY_AT(&recent->blocks, index)) = (struct sample_block){UINT64_MAX, 0};
    struct sample_block *block = &recent->blocks.items[index];
    block->start_us = MIN(block->start_us, recent_sample_start_us(&kept));
    block->end_us = MAX(block->end_us, kept.time_us);
    recent->count++;
    recent->latest_us = MAX(recent->latest_us, sample->time_us);
}

void recent_samples_finish(struct recent_samples *recent)
{
    ARRAY_FINISH(&recent->ring);
    ARRAY_FINISH(&recent->blocks);
}

const struct recent_sample *recent_samples_previous(const struct recent_samples *recent,
                                                    uint64_t start_us, uint64_t end_us,
                                                    uint64_t *number, uint64_t *steps)
{
    for (; *number > recent_samples_oldest(recent); ++*steps) {
        const struct sample_block *block = &recent->blocks.items[block_of(--*number)];
        if (block->end_us + SAMPLE_MAX_LATENESS_US < start_us)
            break;
        const struct recent_sample *sample = recent_samples_get(recent, *number);
        if (block->end_us <= start_us || block->start_us >= end_us)
            *number -= *number % SAMPLES_PER_BLOCK;
        else if (recent_sample_overlap_us(sample, start_us, end_us))
            return sample;
    }
    return NULL;
}

struct span_stacks recent_samples_between(const struct recent_samples *recent, uint64_t start_ns,
                                          uint64_t end_ns)
{
    uint64_t start_us = start_ns / NS_PER_US, end_us = end_ns / NS_PER_US;
    struct span_stacks span = {0};
    struct map stacks_by_key = {0};
    const struct recent_sample *sample;
    uint64_t number = recent->count;
    while ((sample = recent_samples_previous(recent, start_us, end_us, &number, &span.steps))) {
        uint64_t us = recent_sample_overlap_us(sample, start_us, end_us);
        struct span_stack *stack =
            FIND_OR_ADD(&stacks_by_key, (uint64_t)sample->node << 8 | sample->stage, &span.stacks,
                        (struct span_stack){sample->node, sample->stage});
        if (sample->blocked)
            stack->time.blocked_us += us;
        else
            stack->time.running_us += us;
        stack->running_samples += !sample->blocked;
        span.steps += LOOK_UP_STEPS;
    }
    map_finish(&stacks_by_key);
    return span;
}
