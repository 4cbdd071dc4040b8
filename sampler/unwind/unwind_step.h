/* Applies one unwind rule. */
#pragma once

#include "sampler/unwind/stack_memory.h"
#include "sampler/unwind/unwind_rule.h"

/* Turns a function's registers into its caller's. Leaves them alone unless it returns STEP_DONE. */
enum step_result unwind_step(const struct unwind_rule *rule, struct registers *registers,
                             struct stack_memory *memory);
