/* Finds the game's window. Until it opened, frames may have followed another. */
#pragma once

#include "common/capture/records_cpu.h"
#include "common/util/array.h"
#include "common/util/map.h"

struct surface_history {
    uint32_t id;
    double area;
    uint64_t frames;
    size_t first_frame;     /* in the outline, if it has ended any */
    uint64_t late_presents; /* since the last one that ended a frame */
};

/* All zero is empty. */
struct surface_histories {
    ARRAY(struct surface_history) all;
    struct map by_id;
};

/* A surface's first record with frames comes just before the first that it ends: `next_frame`. */
void surface_histories_add(struct surface_histories *surfaces, const struct surface_record *record,
                           size_t next_frame);
void surface_histories_finish(struct surface_histories *surfaces);

/* The one that showed most pixels in frames, or else the largest. NULL if there is none. */
const struct surface_history *main_surface_find(const struct surface_histories *surfaces);

/* How many frames ended before it took over from a window that stayed. They are not the game's. */
size_t main_surface_frames_before(const struct surface_histories *surfaces);
