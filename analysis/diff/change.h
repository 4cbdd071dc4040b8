/* One figure of two runs, and whether the difference stands out from their noise. */
#pragma once

#include "analysis/diff/run_costs.h"

enum significance {
    CHANGE_REAL,
    CHANGE_WITHIN_NOISE,
    CHANGE_NOISE_UNKNOWN, /* a run is too short to tell its noise */
};

struct change {
    struct cost_identity identity;          /* of the later run, if it has the thing */
    const struct run_thread *before_thread; /* these are NULL in a run that lacks the thing */
    const struct run_thread *after_thread;
    bool is_sampled;
    struct estimate before, after; /* 0 in the run that lacks the thing */
    double ms;                     /* after minus before */
    double noise_ms;               /* or NAN */
    enum significance significance;
};

/* One of the two may be NULL. A change of up to `least_noise_ms` is noise, however steady. */
struct change change_of(const struct run_cost *before, const struct run_cost *after,
                        double least_noise_ms);

/* The change as a share of what was before, or NAN if that was nothing. */
double change_share(const struct change *change);

/* Between the median batches. */
double change_typical_ms(const struct change *change);

/* False for NULL. */
static inline bool change_stands_out(const struct change *change)
{
    return change && change->significance != CHANGE_WITHIN_NOISE;
}
