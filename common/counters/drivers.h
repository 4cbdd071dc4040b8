/* What is known of each driver's hardware counters, by the driver's own names. */
#pragma once

#include <stddef.h>

/* What can follow from counters. It means the same on every driver. */
enum figure {
    FIGURE_GPU_BUSY,
    FIGURE_SHADERS_BUSY,
    FIGURE_SHADERS_STALLED,
    FIGURE_SAMPLERS_BUSY,
    FIGURE_MEMORY_STALLED,
    FIGURE_TEXTURE_CACHE_HITS,
    FIGURE_LAST_CACHE_HITS,
    FIGURE_READ_RATE,
    FIGURE_WRITE_RATE,
    FIGURE_INSTRUCTIONS_PER_WAVE,
    FIGURE_INSTRUCTIONS_PER_PIXEL,
    FIGURE_INSTRUCTIONS_PER_VERTEX,
    FIGURE_CULLED,
    FIGURE_OVERDRAW,
    FIGURE_COUNT,
};

/* These stand in a formula like the names of counters. */
#define TERM_PIXELS "(pixels)"
#define TERM_GPU_SECONDS "(seconds)"

/*
 * The sum of `terms`, of which those that begin with "-" are taken off, divided by the sum of `per`
 * if there is any. A quotient becomes percent where that is the figure's unit.
 */
struct formula {
    enum figure figure;
    const char *terms[3];
    const char *per[2];
};

struct counter_driver {
    const char
        *automatic; /* what `auto` takes, as far as it fits one pass; its first is its mark */
    struct unit_correction {
        const char *pattern, *unit;
    } units[3];
    struct formula formulas[12];
};

extern const struct counter_driver counter_drivers[];
extern const size_t counter_driver_count;
