/* Seconds that are slower than the run's best, together with a falling clock or a full memory. */
#pragma once

#include "analysis/diagnosis/bottleneck.h"

enum slowdown_cause {
    SLOWDOWN_GPU_CLOCK,
    SLOWDOWN_CPU_CLOCK,
    SLOWDOWN_MEMORY,
    SLOWDOWN_CAUSE_COUNT,
};

/* What a window's verdict has found. */
struct window_pace {
    enum bound bound;
    double frame_ms; /* of its ordinary frames; 0 without any */
};

struct slowdown {
    double seconds; /* 0 if there is none */
    uint64_t start_ns;
    double fast_ms, slow_ms;
    double fast_level, slow_level; /* the clock in MHz, or the share of memory in use */
    enum sensor throttle;          /* the reason that came with it, or SENSOR_COUNT */
    double celsius;                /* of the GPU meanwhile, or NAN */
};

/* `paces` has one for each of cpu_profile's windows. */
struct slowdown slowdown_find(const struct model *model, const struct window_pace *paces,
                              enum slowdown_cause cause);
