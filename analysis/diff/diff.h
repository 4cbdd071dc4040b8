/* What changed between two captures, and whether it stands out from their noise. */
#pragma once

#include "analysis/diff/run_costs.h"

/* Two runs of one program differ by more than either scatters within itself. */
#define DIFF_LEAST_NOISE_SHARE 0.02

enum significance {
    CHANGE_REAL,
    CHANGE_WITHIN_NOISE,
    CHANGE_NOISE_UNKNOWN, /* a run is too short to tell its noise */
};

struct change {
    struct cost_identity identity;
    bool is_rule_stage;
    struct estimate before, after; /* 0 in the run that lacks the thing */
    double ms;                     /* after minus before */
    double noise_ms;               /* or NAN */
    enum significance significance;
};

/* One of the two captures. Its costs have followed its profile, which has been updated. */
struct diff_side {
    struct profile profile;
    struct run_costs costs;
};

/* Its strings are those of the two profiles. */
struct diff {
    bool per_frame; /* else per second, since a capture has no frames */

    /* By subject; frame figures in a fixed order, and the others largest first. */
    ARRAY(struct change) changes;
    const struct change *median;  /* of the frame time, or NULL */
    const struct change *culprit; /* the stage or pass that best explains it, or NULL */
    struct string_set warnings;
};

/* Settles the costs of both sides. */
void diff_init(struct diff *diff, struct diff_side *before, struct diff_side *after);
void diff_finish(struct diff *diff);

/* The change as a share of what was before, or NAN if that was nothing. */
double change_share(const struct change *change);
