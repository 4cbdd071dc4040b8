/* What limits the frame rate, in each window and in the run. Only normal frames count. */
#pragma once

#include "analysis/wording/path_text.h"
#include "analysis/wording/verdict_text.h"

enum {
    VERDICT_EVIDENCE_SIZE = 800
};

struct verdict {
    enum bound bound;
    char evidence[VERDICT_EVIDENCE_SIZE]; /* whole sentences; they hold the program's own names */

    /* The share of a frame that the busiest thread and the GPU leave unused, or NAN. */
    double cpu_headroom, gpu_headroom;
    double cpu_mhz, gpu_mhz; /* at which those hold, or NAN */
    double frame_ms;
    double judged_ms, judged_frames; /* of a window: what it weighs in the run's verdict and mean */
    bool software_gpu;
    uint32_t tid; /* of the thread that is the limit, or 0 */
    struct rhythm rhythm;
    struct shown_path path;
};

/* A profile's `verdicts`. */
struct verdicts {
    ARRAY(struct verdict) windows; /* one for each of cpu_profile's; by profile_advance */

    /* Filled by profile_update. */
    struct verdict run;                 /* of the windows with the bound that held longest */
    double shares[BOUND_COUNT];         /* of the time in normal frames */
    char advice[VERDICT_EVIDENCE_SIZE]; /* where to start, or "" */
    enum pass_bound pass_bound;         /* of the costliest pass, if the GPU is the limit */
    struct slowdown slowdowns[SLOWDOWN_CAUSE_COUNT];

    ARRAY(struct window_path) paths; /* of the first windows; finished once they have settled */
    size_t settled;                  /* windows that no later record can change */
    struct window_summary settled_sums[BOUND_COUNT], open_sums[BOUND_COUNT];
};

/* Walks the windows whose frames have settled. It has to keep up with the records. */
void verdicts_walk_settled(struct verdicts *verdicts, const struct model *model);

void verdicts_advance(struct verdicts *verdicts, const struct model *model);
void verdicts_update(struct verdicts *verdicts, const struct model *model);
void verdicts_finish(struct verdicts *verdicts);
