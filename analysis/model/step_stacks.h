/* Samples by step, each with its stack of addresses. All zero, with `sums` set, is empty. */
#pragma once

#include "analysis/model/address_stacks.h"
#include "analysis/model/step_sums.h"

/* Bits of a row of SUM_STACK. Above them is the index of its stack. */
enum {
    STACK_BLOCKED = 1,
    STACK_IN_STALL = 2,
    STACK_ROWS = 4,
};

struct step_stacks {
    struct step_sums *sums;
    struct address_stacks addresses;
    ARRAY(uint32_t) recent_rows; /* a ring beside that of recent_samples */
    uint64_t count;
};

/* Takes every sample that recent_samples does. */
void step_stacks_add(struct step_stacks *stacks, struct stack_decoder *decoder, uint32_t tree_node,
                     const struct sample *sample);
void step_stacks_finish(struct step_stacks *stacks);

/* For the number of a recent sample that has any time. */
uint32_t step_stacks_recent_row(const struct step_stacks *stacks, uint64_t number);
