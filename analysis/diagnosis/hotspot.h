/* Where most of a bottleneck's time goes. The strings are the model's. */
#pragma once

#include "analysis/diagnosis/frame_average.h"

struct hotspot {
    const char *name; /* NULL if none is known */
    double percent;   /* of a pass or a function */
    enum gpu_span_kind pass_kind;
    uint32_t pass_label;
    enum stage stage; /* of a command, with that stage's figures for a frame */
    double stage_ms, draws;
};

struct hotspot hotspot_among_passes(const struct model *model);

/* By a divided average of normal frames, so that a compile at start-up is no steady cost. */
struct hotspot hotspot_among_commands(const struct model *model, const struct frame_average *frame,
                                      uint32_t tid);

/* Without start-up and pauses. Time in the system's libraries counts for their caller. */
struct hotspot hotspot_among_functions(const struct model *model, uint32_t tid);
