/* Divides what a frame took beyond the normal among causes. docs/report.md gives the rules. */
#pragma once

#include "analysis/diagnosis/frame_comparison.h"
#include "analysis/hitches.h"

struct blame {
    enum cause cause;
    uint32_t thread;     /* whose time it explains: a place in cpu_profile's threads */
    bool has_thread;     /* else the cause is unknown */
    bool waited_for_gpu; /* for a notable part of the excess */
    const struct frame_thread_samples *outsider; /* a thread without API calls that it waited for */
};

struct blame blame_frame(const struct profile *profile, const struct frame_study *study);

/* Whether a frame moved enough more bytes than usual for that to matter. */
bool blame_upload_grew(const struct frame_study *study);
bool blame_readback_grew(const struct frame_study *study);
