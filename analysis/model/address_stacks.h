/*
 * Sampled time by stack of addresses. The call tree has only functions, and so cannot say from
 * which line a call was made. This costs more, and is kept only when lines are asked for.
 */
#pragma once

#include "common/stacks/stack_decoder.h"

/* A node comes after its parent. They count from 1, and 0 means none. */
struct address_node {
    uint32_t parent;
    uint32_t address; /* in the decoder's `addresses` */
};

struct address_stack {
    uint32_t tree_node, address_node; /* where it ends in each tree */
    struct sampled_time time;
};

/* All zero is empty, and keeps nothing. */
struct address_stacks {
    uint64_t from_us, to_us;
    ARRAY(struct address_node) nodes;
    ARRAY(struct address_stack) stacks;
    struct map children, nodes_by_call, stacks_by_nodes;
};

/*
 * Adds the part of a sample that lies in the span, and returns the index of its stack if there is
 * such a part. The decoder has found `tree_node` for it.
 */
uint32_t address_stacks_add(struct address_stacks *kept, struct stack_decoder *decoder,
                            uint32_t tree_node, const struct sample *sample);

/* Call it when the capture gives a number a new meaning. */
void address_stacks_forget_numbers(struct address_stacks *kept);
void address_stacks_finish(struct address_stacks *kept);
