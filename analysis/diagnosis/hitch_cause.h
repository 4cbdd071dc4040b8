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

enum {
    HITCH_FUNCTIONS = 4
};

/* A function that took longer than in a normal frame. */
struct hitch_function {
    const char *name;
    const char *callee; /* what it called in the system or the driver, or NULL */
    const char *thread;
    float excess_ms;
    bool blocked;
    uint32_t tid;
    uint32_t node; /* its heaviest stack in the call tree */
};

struct hitch_cause {
    enum cause cause;
    uint32_t thread;                 /* whose time it explains: an index in cpu_profile's threads */
    bool has_thread;                 /* else the cause is unknown */
    bool waited_for_gpu;             /* for a notable part of the excess */
    struct path_handover waited_for; /* if that took a notable part of the excess */
    double waker_work_ms;            /* the growth on that thread, if it makes no API calls */
    double stopped_ms;               /* for CAUSE_STOPPED */
};

struct hitch_cause hitch_cause_find(const struct model *model,
                                    const struct frame_comparison *comparison);

/* The functions that grew most, those of the thread at fault first. Returns how many. */
uint32_t hitch_cause_functions(const struct model *model, const struct frame_comparison *comparison,
                               const struct hitch_cause *found,
                               struct hitch_function functions[HITCH_FUNCTIONS]);

/* Whether a frame shows enough more than usual for that to matter. */
bool frame_draws_grew(const struct frame_comparison *comparison);
bool frame_upload_grew(const struct frame_comparison *comparison);
bool frame_readback_grew(const struct frame_comparison *comparison);
