/*
 * Remembers which node a sample's numbers stand for. Decoding one takes half a dozen dependent
 * cache misses; here it takes one, and those of a batch overlap.
 */
#pragma once

#include "common/stacks/stack_decoder.h"

struct decoded_stack {
    uint32_t node;    /* as from stack_decoder_node */
    uint32_t address; /* of its leaf, in the decoder's `addresses`, plus one; or 0 */
};

/* All zero is empty. */
struct stack_cache {
    struct stack_cache_entry *entries;
    size_t capacity, count;
};

/* Gives each sample with a weight its stack, and starts to fetch that node and address. */
void stack_cache_decode(struct stack_cache *cache, struct stack_decoder *decoder,
                        const struct samples_record *batch, struct decoded_stack *stacks);

/* Leaves it empty. Call it when the capture gives a number a new meaning. */
void stack_cache_finish(struct stack_cache *cache);
