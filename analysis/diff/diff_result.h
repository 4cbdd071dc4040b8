/* The changes between two captures, and what they rest on. */
#pragma once

#include "analysis/diff/change.h"

enum work_kind {
    WORK_ON_CALLERS, /* threads that call the API */
    WORK_ON_OTHER_THREADS,
    WORK_ON_GPU,
    WORK_KIND_COUNT,
};

/* What the figures of one run rest on. */
struct diff_basis {
    size_t frames; /* without start-up and pauses */
    double seconds;
    bool is_paced;
    bool favours_hitches; /* --keep has left out calm time */
    uint32_t unwrapped_stages;
    bool has_work[WORK_KIND_COUNT];
};

/* Its strings and threads are those of the two sides. It refers to itself, so it cannot be moved.
 */
struct diff {
    bool per_frame; /* else per second, since a capture has no frames */
    struct diff_basis before, after;

    struct string_set one_sided_stages, one_sided_commands; /* that only one run measures */

    /* By subject; frame figures in a fixed order, and the others largest first. */
    ARRAY(struct change) changes;
    struct string_set warnings;

    /* Each of these is NULL if there is none. */
    const struct change *median, *mean; /* of the frame time */
    const struct change *gpu_work;
    const struct change *busiest; /* from the thread with most work before to that after */

    /* Likewise, and none of these is within the noise. */
    const struct change *thread_work; /* the largest change of a thread's work */
    const struct change *headline;    /* what to say first: a frame time, or work */
    const struct change *culprit;     /* the stage, pass or function that best explains that */

    struct change busiest_storage;
};
