/* The frames that a frame is compared with. Frame 0 is never one of them. */
#pragma once

#include "analysis/model/frame_table.h"
#include "common/capture/hitch_rule.h"

/* Places in the frame table's `all`. The frame itself may lie among them. */
struct neighbours {
    size_t first, end;
};

struct neighbours neighbours_of(const struct frame_table *frames, size_t place);

/* The upper median, so that a step up or down is no hitch. NAN if there are too few. */
double neighbours_median_ms(const struct frame_table *frames, size_t place);

bool neighbours_find_slow(const struct frame_table *frames, size_t place, uint64_t stall_ns);
