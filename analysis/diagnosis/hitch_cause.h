/* The part of a frame's path that grew beyond the normal, by the names of docs/frames.md. */
#pragma once

#include "analysis/diagnosis/frame_comparison.h"

enum cause {
    CAUSE_UNKNOWN,
    CAUSE_COMPILE,
    CAUSE_UPLOAD,
    CAUSE_READBACK,
    CAUSE_GPU,
    CAUSE_APP,
    CAUSE_DRIVER,
    CAUSE_BLOCKED,
    CAUSE_PREEMPTED,
    CAUSE_STOPPED, /* the whole process */
    CAUSE_COUNT,
};

struct hitch_cause {
    enum cause cause;
    uint32_t thread;                 /* whose time it explains: an index in cpu_profile's threads */
    bool has_thread;                 /* else the cause is unknown */
    bool waited_for_gpu;             /* for a notable part of the excess */
    struct path_handover waited_for; /* if that took a notable part of the excess */
    double waker_work_ms;            /* the growth on that thread, if it makes no API calls */
    struct path_part part;           /* the largest of that cause, with its growth as its time */
    double stopped_ms;               /* for CAUSE_STOPPED */
};

struct hitch_cause hitch_cause_find(const struct model *model,
                                    const struct frame_comparison *comparison);

/* Whether a frame shows enough more than usual for that to matter. */
bool frame_draws_grew(const struct frame_comparison *comparison);
bool frame_upload_grew(const struct frame_comparison *comparison);
bool frame_readback_grew(const struct frame_comparison *comparison);
