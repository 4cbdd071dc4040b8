/* The time of a call tree by thread, and by the module of each stack's innermost function. */
#pragma once

#include "common/stacks/call_tree.h"

/* Both are indexed as in the tree. Module 0 has the time without a stack. */
struct sample_sums {
    struct sampled_time *threads;
    struct sampled_time *modules;
};

void sample_sums_init(struct sample_sums *sums, const struct call_tree *tree);
void sample_sums_finish(struct sample_sums *sums);
