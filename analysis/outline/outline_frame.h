/* A frame as the first pass knows it. */
#pragma once

#include <stdint.h>

#include "common/util/array.h"

enum frame_kind {
    FRAME_NORMAL,
    FRAME_STARTUP,
    FRAME_HITCH,
    FRAME_PAUSE,
};

/* Such frames count in rates and lows. */
static inline bool frame_kind_is_steady(enum frame_kind kind)
{
    return kind == FRAME_NORMAL || kind == FRAME_HITCH;
}

struct outline_frame {
    uint64_t number;
    uint64_t end_ns, duration_ns;
    uint32_t draws; /* that it shows, as are the bytes */
    enum frame_kind kind;
    uint64_t upload_bytes, readback_bytes;
    uint32_t part; /* how many gaps lie before it; only frames of one part are neighbours */
    bool work_is_estimated; /* its work may have been recorded during the frames before it */
    bool awaits_change;     /* a normal frame that is long because there was nothing to draw */
};

typedef ARRAY(struct outline_frame) outline_frames;
