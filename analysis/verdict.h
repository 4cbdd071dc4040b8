/* What limits the frame rate, in each window and in the run. Start-up and hitches stay out of it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/array.h"

enum bound {
    BOUND_UNKNOWN,
    BOUND_GPU,
    BOUND_CPU_APP,
    BOUND_CPU_DRIVER,
    BOUND_PACED,
    BOUND_COUNT,
};

enum {
    VERDICT_EVIDENCE_SIZE = 512
};

struct verdict {
    enum bound bound;
    char evidence[VERDICT_EVIDENCE_SIZE]; /* whole sentences; they hold the program's own names */

    /* The share of a frame that the busiest thread and the GPU leave unused, or NAN. */
    double cpu_headroom, gpu_headroom;
    bool software_gpu;
};

/* A profile's `verdicts`, filled by profile_update. */
struct verdicts {
    struct verdict run;            /* of the windows with the bound that held longest */
    ARRAY(struct verdict) windows; /* one for each of cpu_profile's */
    double shares[BOUND_COUNT];    /* of the time that was judged */
};

/* "gpu", "cpu-app" and so on. */
const char *bound_name(enum bound bound);

/* "GPU-bound" and so on. */
const char *bound_title(enum bound bound);
