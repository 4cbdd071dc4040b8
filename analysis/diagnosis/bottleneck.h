/* What limits a mean frame, and the figures that show it. docs/report.md gives the rules. */
#pragma once

#include "analysis/diagnosis/window_summary.h"

enum bound {
    BOUND_UNKNOWN,
    BOUND_GPU,
    BOUND_CPU_APP,
    BOUND_CPU_DRIVER,
    BOUND_PACED,
    BOUND_IDLE,
    BOUND_COUNT,
};

enum bottleneck_reason {
    REASON_NO_FRAMES, /* these five come without a thread */
    REASON_NO_NORMAL_FRAMES,
    REASON_NO_THREAD_TIMES,
    REASON_PAUSED,
    REASON_NOTHING_TO_DRAW,
    REASON_DRAWS_ON_CHANGE,
    REASON_LIMITER,
    REASON_SPINNING_LIMITER,
    REASON_GPU_BUSY,
    REASON_THREAD_BUSY,
    REASON_THREAD_PREEMPTED,
    REASON_NON_API_THREAD_BUSY,
    REASON_NO_GPU_TIMES, /* the last three leave the wait unexplained */
    REASON_NO_SAMPLES,
    REASON_UNEXPLAINED,
};

/* The wait that is most worth knowing of. */
struct bottleneck_wait {
    const char *thread;  /* NULL if there is none */
    const char *command; /* NULL outside the API */
    bool is_sleep;
    double ms;
};

/* Times are ms a frame. The strings are the model's. */
struct bottleneck {
    enum bound bound;
    enum bottleneck_reason reason;
    double frame_ms, median_ms, gpu_ms; /* the last may be NAN */
    struct {
        const char *name;
        uint32_t tid;
        double app_ms, driver_ms, running_ms, runnable_ms;
    } thread; /* that is the limit, or else the busiest that calls the API */
    struct bottleneck_wait wait;
    bool cpu_and_gpu_take_turns, all_parts_take_turns;
    bool software_gpu, cores_overloaded;
    double cpu_headroom, gpu_headroom; /* shares of a frame, or NAN */
    struct rhythm rhythm;              /* of a good part of the frames */
    double rhythm_share;
};

/* `summary` is divided. */
struct bottleneck bottleneck_find(const struct model *model, const struct window_summary *summary);

static inline bool bound_is_cpu(enum bound bound)
{
    return bound == BOUND_CPU_APP || bound == BOUND_CPU_DRIVER;
}
