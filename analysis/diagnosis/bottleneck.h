/* What limits a mean frame, as its path shows it. docs/report.md describes the choice. */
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
    REASON_NO_FRAMES, /* these five come without a path */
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
    REASON_PROGRAM_OR_DRIVER,
    REASON_BLOCKED,
    REASON_BLOCKED_IN_DRIVER,
    REASON_THREAD_OR_CLOCK,
    REASON_THREAD_OR_OTHER,
    REASON_NO_GPU_TIMES, /* the last three leave the wait unexplained */
    REASON_NO_SAMPLES,
    REASON_UNEXPLAINED,
};

/* The wait that is most worth knowing of. */
struct bottleneck_wait {
    const char *thread;  /* NULL if there is none */
    const char *command; /* NULL outside the API */
    enum wait_kind kind;
    bool spins;
    double ms;
};

/* Times are ms a frame. The strings are the model's. */
struct bottleneck {
    enum bound bound;
    enum bottleneck_reason reason;
    double frame_ms, paced_ms, gpu_ms; /* the last may be NAN */
    struct {
        const char *name;  /* NULL if there is none */
        const char *rival; /* that it may as well be, or NULL */
        uint32_t tid;
        bool calls_api;
        double app_ms, driver_ms, running_ms, runnable_ms;
    } thread; /* with most work on the path */
    struct bottleneck_wait wait;
    struct path path;  /* summarised */
    double refresh_ms; /* with the swap interval; or 0 */
    bool has_vsync, misses_refresh;
    bool cpu_and_gpu_take_turns;
    bool software_gpu, cores_overloaded;
    bool has_samples;                  /* of a thread that calls the API */
    double cpu_headroom, gpu_headroom; /* shares of a frame, or NAN */
    double cpu_mhz, gpu_mhz;           /* at which those hold, or NAN */
    struct rhythm rhythm;              /* of a good part of the frames */
    double rhythm_share;
};

/* `summary` is divided. The caller finishes the result's path. */
struct bottleneck bottleneck_find(const struct model *model, const struct window_summary *summary);

static inline bool bound_is_cpu(enum bound bound)
{
    return bound == BOUND_CPU_APP || bound == BOUND_CPU_DRIVER;
}
