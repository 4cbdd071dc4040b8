/* What the normal frames of some windows ask of the threads and the GPU. All zero is empty. */
#pragma once

#include "analysis/diagnosis/frame_average.h"
#include "analysis/model/activity.h"

struct window;

struct sampled_load {
    uint32_t thread; /* a place in the activity's threads */
    struct activity_sum sum;
};

struct load {
    struct frame_mix mix;
    double median_ms;    /* of each window, weighted by its frames */
    double steady_share; /* of the frames, those close to their window's median */
    ARRAY(struct sampled_load) sampled;
    struct map sampled_by_thread;
};

/* These give sums, until load_average turns them into the figures of one frame. */
void load_init(struct load *load, struct profile *profile, const struct window *window);
void load_add(struct load *load, const struct load *part);
void load_average(struct load *load);
void load_finish(struct load *load);
