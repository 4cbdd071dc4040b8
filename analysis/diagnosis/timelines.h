/*
 * When each thread waited during some frames, from the best evidence that the capture has: context
 * switches, the times of calls, samples, and last the sums of each frame.
 */
#pragma once

#include "analysis/diagnosis/timeline.h"

/* All zero is empty. The strings are the model's. */
struct timelines {
    struct time_span span;
    ARRAY(struct timeline) threads;
    struct map threads_by_tid;
};

/* For `count` frames of the table, from `first`. The model's budget pays for it. */
void timelines_init(struct timelines *timelines, const struct model *model,
                    const struct frame *first, size_t count, bool with_samples);
void timelines_finish(struct timelines *timelines);

/* NULL if it neither ran nor called the API in the span. */
struct timeline *timelines_find(const struct timelines *timelines, uint32_t tid);
