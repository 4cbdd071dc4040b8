/* What the normal frames of some windows take on the threads and the GPU. All zero is empty. */
#pragma once

#include "analysis/diagnosis/frame_average.h"
#include "analysis/diagnosis/window_path.h"

struct window_summary {
    struct frame_average frame;
    double median_ms;   /* of each window, weighted by its frames */
    double gaps_ms;     /* of the frames that waited for a change to draw */
    double idle_end_ms; /* such a wait after the last frame */
    double rest_ms;     /* of windows without a normal frame, their time in gaps and pauses */
    double paused_ms;   /* the part of that in pauses */
    struct rhythm rhythm;
    double rhythm_share;            /* of the frames, those in windows with its period */
    struct spread cpu_mhz, gpu_mhz; /* of the windows with normal frames; never divided */
    struct path path;
    double clocked_share, doubtful_share, missing_share; /* of the frames: see cadence.h */
    struct display display;                              /* the latest */
};

/* These give sums, until window_summary_divide turns them into the figures of one frame. */
void window_summary_init(struct window_summary *summary, const struct model *model,
                         const struct window *window, const struct window_path *walked);
void window_summary_add(struct window_summary *summary, const struct window_summary *part);
void window_summary_divide(struct window_summary *summary);
void window_summary_finish(struct window_summary *summary);
