/*
 * Puts time in the kernel into a call tree, as a last stack frame below the code that caused it.
 *
 * A sample without a stack goes under the callers that the thread's stacks before and after it
 * share. Giving it to either of the two would blame whatever happened to run next to a system call.
 * Such a sample is held back until the stack after it has come.
 */
#pragma once

#include "common/stacks/call_tree.h"

enum {
    PLACER_THREADS = 256, /* that are followed at once */
};

struct seen_stack {
    uint64_t time_us;
    uint32_t node;
    uint8_t stage;
};

struct placer_thread {
    uint32_t root;
    ARRAY(struct seen_stack) stacks; /* in order of time, which samples do not quite keep */
    ARRAY(struct sample) held;
};

/* Start from all zero, with the first three set. */
struct kernel_placer {
    struct call_tree *tree;
    void (*count)(void *context, uint32_t node,
                  const struct sample *sample); /* one that was held */
    void *context;
    uint64_t latest_us;
    struct placer_thread threads[PLACER_THREADS];
};

/*
 * Takes every sample, with the node of its stack; or with its thread's root, if that is of no
 * interest. Returns the node to count it in, or 0 if it is held back.
 */
uint32_t kernel_placer_add(struct kernel_placer *placer, uint32_t node,
                           const struct sample *sample);

/* After each batch of samples: counts those that need be held no longer, or all. */
void kernel_placer_release(struct kernel_placer *placer, bool all);

/* Forgets what is held. It can be used again, also with a new tree in the same place. */
void kernel_placer_finish(struct kernel_placer *placer);
