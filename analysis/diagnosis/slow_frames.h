/* Tells start-up and hitches from normal frames, by the frames around them. */
#pragma once

#include "analysis/model/frame_table.h"
#include "common/capture/hitch_rule.h"

/* Indices in the frame table's `all`. The frame itself may lie among them; frame 0 never. */
struct neighbours {
    size_t first, end;
};

struct neighbours neighbours_of(const struct frame_table *frames, size_t index);

/* The upper median, so that a step up or down is no hitch. NAN if there are too few. */
double neighbours_median_ms(const struct frame_table *frames, size_t index);
