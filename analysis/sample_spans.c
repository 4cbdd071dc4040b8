#include "analysis/sample_spans.h"

#include <stdlib.h>

enum {
    MAX_LATENESS_US = 3000000, /* of a sample behind the latest one, with its own length */
};

void sample_spans_drop(struct sample_spans *spans, uint32_t number)
{
    if (!sample_spans_get(spans, number))
        return;
    struct sample_span *span = &spans->spans.items[number - 1];
    ARRAY_FINISH(&span->stacks);
    map_finish(&span->indices);
    span->start_us = span->end_us = 0;
}

void sample_spans_finish(struct sample_spans *spans)
{
    for (uint32_t number = 1; number <= spans->spans.count; number++)
        sample_spans_drop(spans, number);
    ARRAY_FINISH(&spans->spans);
    ARRAY_FINISH(&spans->open);
    free(spans->recent);
}

const struct sample_span *sample_spans_get(const struct sample_spans *spans, uint32_t number)
{
    return number >= 1 && number <= spans->spans.count ? &spans->spans.items[number - 1] : NULL;
}

static void add_overlap(struct sample_span *span, const struct recent_sample *sample)
{
    uint64_t us =
        subtract_or_zero(MIN(sample->time_us, span->end_us),
                         MAX(subtract_or_zero(sample->time_us, sample->weight_us), span->start_us));
    uint64_t *index =
        us ? map_insert(&span->indices, (uint64_t)sample->node << 8 | sample->stage) : NULL;
    if (index && !*index &&
        ARRAY_PUSH(&span->stacks, (struct span_stack){sample->node, sample->stage}))
        *index = span->stacks.count;
    if (!index || !*index)
        return;
    struct sampled_time *time = &span->stacks.items[*index - 1].time;
    *(sample->blocked ? &time->blocked_us : &time->running_us) += us;
}

void sample_spans_add(struct sample_spans *spans, uint32_t node, const struct sample *sample)
{
    struct recent_sample recent = {sample->time_us, sample->weight_us, node, sample->stage,
                                   sample->state == SAMPLE_BLOCKED};
    if (spans->recent || (spans->recent = malloc(RECENT_SAMPLES * sizeof *spans->recent)))
        spans->recent[spans->recent_count++ % RECENT_SAMPLES] = recent;
    spans->latest_us = MAX(spans->latest_us, sample->time_us);

    for (size_t i = spans->open.count; i-- > 0;) {
        struct sample_span *span = &spans->spans.items[spans->open.items[i]];
        if (subtract_or_zero(sample->time_us, sample->weight_us) < span->end_us)
            add_overlap(span, &recent);
        else if (subtract_or_zero(spans->latest_us, span->end_us) > MAX_LATENESS_US)
            spans->open.items[i] = spans->open.items[--spans->open.count];
    }
}

uint32_t sample_spans_keep(struct sample_spans *spans, uint64_t start_ns, uint64_t end_ns)
{
    struct sample_span span = {start_ns / NS_PER_US, end_ns / NS_PER_US};
    if (!ARRAY_RESERVE(&spans->spans, spans->spans.count + 1) ||
        !ARRAY_PUSH(&spans->open, (uint32_t)spans->spans.count))
        return 0;

    uint64_t oldest = subtract_or_zero(spans->recent_count, RECENT_SAMPLES);
    for (uint64_t i = spans->recent_count; i-- > oldest;) {
        const struct recent_sample *sample = &spans->recent[i % RECENT_SAMPLES];
        if (subtract_or_zero(span.start_us, sample->time_us) > MAX_LATENESS_US)
            break;
        add_overlap(&span, sample);
    }
    spans->spans.items[spans->spans.count++] = span;
    return (uint32_t)spans->spans.count;
}
