/*
 * The unwind rules of modules that are not Windows images. Entries are copied from the loaded
 * module as they are needed, so its file may be gone and it may be unloaded at any time.
 */
#pragma once

#include "sampler/unwind/stack_memory.h"
#include "sampler/unwind/unwind_rule.h"

struct eh_frame;

/* Where the rules lie in their module. */
struct eh_frame_extent {
    uintptr_t index_offset; /* of .eh_frame_hdr */
    size_t index_size;
};

/* NULL if there are none that can be read. */
struct eh_frame *eh_frame_open(const struct eh_frame_extent *extent, uintptr_t bias);
void eh_frame_close(struct eh_frame *table);

struct unwind_rule eh_frame_rule(struct eh_frame *table, uintptr_t offset, uintptr_t bias);

/* If a function starts exactly here, the distance to the next one; else 0. */
size_t eh_frame_function_size(const struct eh_frame *table, uintptr_t offset);

/* Applies a rule's `general` part. */
enum step_result eh_frame_step(void *general, const struct registers *callee,
                               struct registers *caller, struct stack_memory *memory);

/* If pc is at a signal's return that has no rule, moves to the code that was interrupted. */
bool eh_frame_leave_signal(struct registers *registers, struct stack_memory *memory);
