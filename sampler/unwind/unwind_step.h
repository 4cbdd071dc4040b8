/* Applies one unwind rule. */
#pragma once

#include "sampler/unwind/safe_read.h"
#include "sampler/unwind/unwind_table.h"

enum step_result {
    STEP_DONE,
    STEP_NEEDS_MEMORY,
    STEP_NEEDS_REGISTER,
    STEP_BAD_RULE,
};

/* Turns a function's registers into its caller's. Leaves them alone unless it returns STEP_DONE. */
enum step_result unwind_step(const struct unwind_rule *rule, struct registers *registers,
                             struct stack_memory *memory);
