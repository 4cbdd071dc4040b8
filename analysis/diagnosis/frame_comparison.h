/*
 * One frame beside the normal frames around it. Passes and samples are remembered only for a while,
 * so this is made as the capture streams by, a few seconds behind.
 */
#pragma once

#include "analysis/diagnosis/frame_average.h"
#include "analysis/diagnosis/growth_tree.h"
#include "analysis/diagnosis/path.h"

struct frame_pass {
    uint32_t label;
    enum gpu_span_kind kind;
    uint32_t count;
    double ms, usual_ms;
};

/* Holds all of one frame's pipeline events, in gpu_detail's `events`, and perhaps others. */
struct event_range {
    uint64_t frame;
    size_t first, end;
};

/* The GPU's work for one frame. */
struct frame_gpu {
    uint64_t frame;
    double ms;                       /* or NAN */
    ARRAY(struct frame_pass) passes; /* longest first */
    uint32_t pipelines_created, pipelines_first_used;
    struct event_range events;
    uint64_t steps; /* that it took to find this: see resource_budget.h */
};

struct frame_comparison {
    struct frame frame;
    double ms;
    double usual_ms;                 /* see usual_frames.h */
    struct frame_average now, usual; /* divided */
    struct frame_gpu gpu;

    /* A frame may wait for the work of earlier ones. This is the longest that ran during it. */
    struct frame_gpu awaited;

    /* The longest slow call of each stage that returned in it. A duration of 0 is none. */
    struct slow_call_record longest_calls[STAGE_COUNT];
    size_t first_long_zone; /* those before it ended long before the frame */
    struct frame_samples samples;
    struct growth_tree growth; /* of those; without nodes if there are none */

    struct path path, usual_path;
    path_route route;
    struct path_handover handover, lock; /* the longest on its path, and the longest on a lock */
};

/* `index` is in the frame table's `all`. The model's budget pays for it. */
void frame_comparison_init(struct frame_comparison *comparison, const struct model *model,
                           size_t index, bool with_samples);
void frame_comparison_finish(struct frame_comparison *comparison);
