/* What the panel shows, from the last frames. */
#pragma once

#include "runtime/hud/frame_limit.h"

enum {
    FIGURES_GRAPH_FRAMES = 192,
    FIGURES_STAGES = 5,
};

/* Means and extremes are of the frames in this much time, and the 1% low of those in the longer. */
#define FIGURES_MEAN_NS (2 * NS_PER_S)
#define FIGURES_LOW_NS (10 * NS_PER_S)

/* Per frame. */
struct stage_figures {
    const char *name;
    bool sampled;
    uint64_t min_ns, mean_ns, max_ns; /* a stage from rules has only a mean */
};

struct last_hitch {
    const char *cause; /* NULL if there is none */
    uint64_t frame;
    uint64_t ns;
    uint64_t age_ns; /* from its end to that of the newest frame */
};

/* Any time may be NOT_MEASURED. */
struct figures {
    uint64_t frame_ns;
    uint64_t slowest_ns; /* the mean of the slowest 1% of the frames */
    uint64_t cpu_ns, gpu_ns;

    size_t bar_count;
    struct frame_bar {
        uint64_t ns;
        bool is_hitch;
    } bars[FIGURES_GRAPH_FRAMES]; /* oldest first */

    size_t stage_count;
    struct stage_figures stages[FIGURES_STAGES]; /* longest first */

    enum frame_limit limit;
    struct last_hitch hitch;
    uint64_t newest_frame;
};

/*
 * `figures` are all zero or the previous ones, whose hitch outlives its frame. They point to names
 * in `recent`. Unless draws are timed, they lie in `app`.
 * One call at a time: its lists are static, to spare the stack of a hook.
 */
void figures_compute(struct figures *figures, const struct recent *recent, uint64_t stall_ns,
                     bool times_draws);
