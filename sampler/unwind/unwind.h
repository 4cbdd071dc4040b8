/* Turns registers and a stack's memory into a list of frames. For the thread that owns the map. */
#pragma once

#include "common/capture/records_sample.h"
#include "sampler/unwind/module_map.h"
#include "sampler/unwind/stack_memory.h"

struct stack_frame {
    const struct module *module;
    uintptr_t offset;          /* in a caller, within the call instruction */
    uintptr_t function_offset; /* by the unwind table, or 0 */
    uintptr_t bias;
};

struct stack {
    uint16_t depth;
    uint8_t end; /* enum stack_end */
    bool guessed;
    struct stack_frame frames[SAMPLE_MAX_DEPTH]; /* innermost first */
};

/* Needs the pc and the stack pointer; other registers help. Gives at least one frame. */
void unwind(struct module_map *map, const struct registers *registers, struct stack_memory *memory,
            struct stack *stack);
