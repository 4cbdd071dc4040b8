/*
 * The memory and the work that a capture may cost, in proportion to its size. Whatever can cost
 * much more than the bytes that ask for it is charged here. All zero is a fresh one.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct resource_budget {
    uint64_t file_bytes; /* read so far */
    uint64_t memory_bytes;
    uint64_t steps;      /* of a few nanoseconds: a look at one item of an array */
    const char *refusal; /* once it is spent: why, in words that follow "it" */
};

enum {
    LOOK_UP_STEPS = 8,    /* in a map */
    MAP_ENTRY_BYTES = 64, /* with its share of the free ones */
};

/* Both return false once the budget is spent. The caller then leaves out what it can. */
bool budget_take_memory(struct resource_budget *budget, uint64_t bytes);
bool budget_take_steps(struct resource_budget *budget, uint64_t steps);
