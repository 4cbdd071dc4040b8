#include "analysis/stack_memo.h"

#include <stdlib.h>

#include "analysis/must.h"
#include "util/hash.h"

enum {
    ENTRIES = 1 << 18
};

struct memo_entry {
    uint32_t caller, leaf, thread;
    uint32_t tag; /* the generation, and whether the stack is whole */
    struct decoded_stack stack;
};

static struct memo_entry *entry_of(const struct stack_memo *memo, const struct sample *sample)
{
    uint64_t key = (uint64_t)sample->caller * UINT64_C(0x100000001b3) + sample->leaf +
                   ((uint64_t)sample->thread << 48);
    return &memo->entries[hash_spread(key) % ENTRIES];
}

static struct decoded_stack decode(struct stack_memo *memo, struct stack_decoder *decoder,
                                   const struct sample *sample)
{
    if (!sample->leaf)
        return (struct decoded_stack){stack_decoder_node(decoder, sample)};
    struct memo_entry *entry = entry_of(memo, sample);
    uint32_t tag = memo->generation << 1 | (sample->end == STACK_END_ROOT);
    if (entry->stack.node && entry->caller == sample->caller && entry->leaf == sample->leaf &&
        entry->thread == sample->thread && entry->tag == tag)
        return entry->stack;

    uint32_t node = stack_decoder_node(decoder, sample);
    const struct place *place = node ? stack_decoder_leaf(decoder, sample) : NULL;
    *entry = (struct memo_entry){sample->caller,
                                 sample->leaf,
                                 sample->thread,
                                 tag,
                                 {node, place ? (uint32_t)(place - decoder->places.items) + 1 : 0}};
    return entry->stack;
}

void stack_memo_decode(struct stack_memo *memo, struct stack_decoder *decoder,
                       const struct samples_record *batch, struct decoded_stack *stacks)
{
    if (!memo->entries)
        memo->entries = MUST(calloc(ENTRIES, sizeof *memo->entries));
    for (uint32_t i = 0; i < batch->count; i++)
        __builtin_prefetch(entry_of(memo, &batch->samples[i]));
    for (uint32_t i = 0; i < batch->count; i++) {
        if (batch->samples[i].weight_us == 0)
            continue;
        stacks[i] = decode(memo, decoder, &batch->samples[i]);
        __builtin_prefetch(&decoder->tree->nodes.items[stacks[i].node].thread);
        __builtin_prefetch(&decoder->tree->nodes.items[stacks[i].node].all);
        if (stacks[i].place)
            __builtin_prefetch(&decoder->places.items[stacks[i].place - 1].running_us);
    }
}

void stack_memo_forget(struct stack_memo *memo)
{
    memo->generation++;
}

void stack_memo_finish(struct stack_memo *memo)
{
    free(memo->entries);
}
