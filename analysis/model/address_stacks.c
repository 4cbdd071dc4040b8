#include "analysis/model/address_stacks.h"

#include "common/util/checked_alloc.h"

/* 0 when there is no room. */
static uint32_t find_child(struct address_stacks *kept, struct stack_decoder *decoder,
                           uint32_t parent, uint32_t location)
{
    const struct code_address *address =
        stack_decoder_leaf(decoder, &(struct sample){.leaf = location});
    if (!address)
        return 0;
    struct address_node node = {parent, (uint32_t)(address - decoder->addresses.items)};
    uint64_t key = (uint64_t)parent << 32 | node.address;
    if (kept->nodes.count >= decoder->tree->node_limit && !map_find(&kept->children, key))
        return 0;
    return (uint32_t)INDEX_OF(&kept->children, key, &kept->nodes, node) + 1;
}

static uint32_t find_stack(struct address_stacks *kept, struct stack_decoder *decoder,
                           const struct sample *sample)
{
    uint32_t unknown[SAMPLE_MAX_DEPTH], node = 0;
    size_t count = 0;
    for (uint32_t call = sample->caller; call; call = decoder->calls.items[call - 1].call.caller) {
        const uint64_t *known = map_find(&kept->nodes_by_call, call);
        if (known) {
            node = (uint32_t)*known;
            break;
        }
        if (count == SAMPLE_MAX_DEPTH)
            return 0;
        unknown[count++] = call;
    }
    while (count) {
        uint32_t call = unknown[--count];
        node = find_child(kept, decoder, node, decoder->calls.items[call - 1].call.location);
        if (!node)
            return 0;
        *CHECK_ALLOC(map_insert(&kept->nodes_by_call, call)) = node;
    }
    return find_child(kept, decoder, node, sample->leaf);
}

uint32_t address_stacks_add(struct address_stacks *kept, struct stack_decoder *decoder,
                            uint32_t tree_node, const struct sample *sample)
{
    struct sample part = *sample;
    uint64_t start_us = MAX(subtract_or_zero(sample->time_us, sample->weight_us), kept->from_us);
    part.weight_us = (uint32_t)subtract_or_zero(MIN(sample->time_us, kept->to_us), start_us);
    if (part.weight_us == 0)
        return 0;

    /* Without room the time still counts, but has no line. */
    bool has_room = kept->stacks.count < decoder->tree->node_limit;
    uint32_t node = sample->leaf && has_room ? find_stack(kept, decoder, sample) : 0;
    struct address_stack *stack =
        FIND_OR_ADD(&kept->stacks_by_nodes, (uint64_t)tree_node << 32 | node, &kept->stacks,
                    (struct address_stack){tree_node, node});
    sampled_time_add(&stack->time, sample_time(&part));
    return (uint32_t)(stack - kept->stacks.items);
}

void address_stacks_forget_numbers(struct address_stacks *kept)
{
    map_finish(&kept->nodes_by_call);
}

void address_stacks_finish(struct address_stacks *kept)
{
    ARRAY_FINISH(&kept->nodes);
    ARRAY_FINISH(&kept->stacks);
    map_finish(&kept->children);
    map_finish(&kept->nodes_by_call);
    map_finish(&kept->stacks_by_nodes);
}
