/* Stage rules that match no sampled function, and the functions that they may have meant. */
#pragma once

#include "common/stacks/call_tree.h"

struct unmatched_rule {
    const struct stage_rule *rule;
    uint32_t nearest;    /* a function, or 0 */
    bool is_whole_stage; /* none of its stage's rules claims a function */
};

typedef ARRAY(struct unmatched_rule) unmatched_rules;

/*
 * For each stage without a function, its pattern that comes nearest to one. Of other stages, only
 * the patterns that miss a function by their spelling: the rest may be for code that did not run.
 * The caller finishes the array.
 */
unmatched_rules unmatched_rules_find(const struct call_tree *tree);

/* A bit for each stage that some function is in, stage 1 lowest. */
uint64_t matched_stages(const struct call_tree *tree);

static inline bool stages_have(uint64_t stages, uint32_t stage)
{
    return stages >> (stage - 1) & 1;
}
