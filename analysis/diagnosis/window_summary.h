/* What the normal frames of some windows ask of the threads and the GPU. All zero is empty. */
#pragma once

#include "analysis/diagnosis/frame_average.h"
#include "analysis/model/thread_activity.h"

struct window;

struct sampled_load {
    uint32_t thread; /* a place in the activity's threads */
    struct activity_sum sum;
};

struct window_summary {
    struct frame_average mix;
    double median_ms;    /* of each window, weighted by its frames */
    double steady_share; /* of the frames, those close to their window's median */
    ARRAY(struct sampled_load) sampled;
    struct map sampled_by_thread;
};

/* These give sums, until window_summary_divide turns them into the figures of one frame. */
void window_summary_init(struct window_summary *load, struct profile *profile,
                         const struct window *window);
void window_summary_add(struct window_summary *load, const struct window_summary *part);
void window_summary_divide(struct window_summary *load);
void window_summary_finish(struct window_summary *load);
