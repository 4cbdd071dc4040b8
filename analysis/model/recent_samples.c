#include "analysis/model/recent_samples.h"

#include "analysis/model/resource_budget.h"
#include "common/util/checked_alloc.h"

void recent_samples_add(struct recent_samples *recent, uint32_t node, const struct sample *sample)
{
    struct recent_sample kept = {sample->time_us, sample->weight_us, node, sample->stage,
                                 sample->state == SAMPLE_BLOCKED};
    if (recent->count < RECENT_SAMPLES)
        CHECK_ALLOC(ARRAY_PUSH(&recent->ring, kept));
    else
        recent->ring.items[recent->count % RECENT_SAMPLES] = kept;
    recent->count++;
    recent->latest_us = MAX(recent->latest_us, sample->time_us);
}

void recent_samples_finish(struct recent_samples *recent)
{
    ARRAY_FINISH(&recent->ring);
}

struct span_stacks recent_samples_between(const struct recent_samples *recent, uint64_t start_ns,
                                          uint64_t end_ns)
{
    uint64_t start_us = start_ns / NS_PER_US, end_us = end_ns / NS_PER_US;
    struct span_stacks span = {0};
    struct map stacks_by_key = {0};
    for (uint64_t i = recent->count; i-- > recent_samples_oldest(recent); span.steps++) {
        const struct recent_sample *sample = recent_samples_get(recent, i);
        if (sample->time_us + SAMPLE_MAX_LATENESS_US < start_us)
            break;
        uint64_t us = subtract_or_zero(MIN(sample->time_us, end_us),
                                       MAX(recent_sample_start_us(sample), start_us));
        if (us == 0)
            continue;
        struct span_stack *stack =
            FIND_OR_ADD(&stacks_by_key, (uint64_t)sample->node << 8 | sample->stage, &span.stacks,
                        (struct span_stack){sample->node, sample->stage});
        if (sample->blocked)
            stack->time.blocked_us += us;
        else
            stack->time.running_us += us;
        span.steps += LOOK_UP_STEPS;
    }
    map_finish(&stacks_by_key);
    return span;
}
