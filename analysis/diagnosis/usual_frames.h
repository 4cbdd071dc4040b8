/* The normal frames that one frame is compared with: no hitches, start-up or pauses. */
#pragma once

#include "analysis/model/model.h"

struct usual_frames {
    double ms; /* their median, or in a rhythm what is due at the frame's place; NAN for too few */
    const struct frame *items[2 * HITCH_NEIGHBOURS]; /* those near `ms`, in order */
    size_t count;
};

/* `index` is in the frame table's `all`. The frame numbered `left_out` is not among the items. */
struct usual_frames usual_frames_around(const struct model *model, size_t index, uint64_t left_out);
