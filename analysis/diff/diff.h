/* Works out what changed between two captures. */
#pragma once

#include "analysis/diff/diff_result.h"

/* One of the two captures. Its costs have followed its profile, which has been updated. */
struct diff_side {
    struct profile profile;
    struct run_costs costs;
};

/* Settles the costs of both sides. */
void diff_init(struct diff *diff, struct diff_side *before, struct diff_side *after);
void diff_finish(struct diff *diff);

/* Such as "GPU times", with the option that gives them. */
const char *work_kind_text(enum work_kind kind);
