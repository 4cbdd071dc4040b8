/* The memory that a queue's results are copied to. It is given back in the order it was taken. */
#pragma once

#include "layer/objects/host_buffer.h"

#define NO_ROOM UINT32_MAX

/* All zero is empty. Sizes and indices count 64-bit words; `taken` and `freed` never wrap. */
struct result_ring {
    struct host_buffer buffer;
    uint32_t size;
    uint64_t taken;
    uint64_t freed;
    uint32_t marks;
};

/* Returns the index of that many words in a row, or NO_ROOM. */
uint32_t result_ring_take(struct result_ring *ring, struct device *device, uint32_t words);

/*
 * A word that the ring does not hold yet, with equal halves, as vkCmdFillBuffer writes it. So the
 * CPU need not clear the mark: a capture layer would write that whole page back over new results.
 */
uint64_t result_ring_new_mark(struct result_ring *ring);

/* Whether so much is taken that it is worth some effort to free it. */
bool result_ring_is_filling(const struct result_ring *ring);
