/* Some of the recent frames in a row, oldest first. */
#pragma once

#include "runtime/live/live_stats.h"

struct frame_list {
    const struct recent_frame *items;
    const bool *is_hitch; /* for each of them */
    size_t count;
};

/* The newest frames that cover this much time, or all there are. */
static inline struct frame_list frame_list_newest(struct frame_list frames, uint64_t span_ns)
{
    size_t first = frames.count;
    for (uint64_t ns = 0; first > 0 && ns < span_ns;)
        ns += frames.items[--first].duration_ns;
    return (struct frame_list){frames.items + first, frames.is_hitch + first, frames.count - first};
}
