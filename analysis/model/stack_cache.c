#include "analysis/model/stack_cache.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "common/util/checked_alloc.h"
#include "common/util/hash.h"

enum {
    FIRST_CAPACITY = 4 * SAMPLE_BATCH_SIZE,
    MAX_CAPACITY = 1 << 20,
    HUGE_PAGE_SIZE = 2 << 20,
};

struct memo_key {
    uint32_t caller;
    uint32_t leaf; /* doubled, plus one if the stack is whole; 0 in a free entry */
    uint32_t thread;
};

struct memo_entry {
    struct memo_key key;
    struct decoded_stack stack;
};

static struct memo_key key_of(const struct sample *sample)
{
    return (struct memo_key){sample->caller, sample->leaf * 2 + (sample->end == STACK_END_ROOT),
                             sample->thread};
}

static size_t home_of(const struct stack_memo *memo, struct memo_key key)
{
    uint64_t mixed = key.caller * UINT64_C(0x100000001b3) + key.leaf + ((uint64_t)key.thread << 48);
    return hash_spread(mixed) & (memo->capacity - 1);
}

/* The entry that holds the key, or the free one where it belongs. */
static inline struct memo_entry *probe(const struct stack_memo *memo, struct memo_key key)
{
    for (size_t i = home_of(memo, key);; i = (i + 1) & (memo->capacity - 1)) {
        const struct memo_key *held = &memo->entries[i].key;
        if ((held->leaf == key.leaf && held->caller == key.caller && held->thread == key.thread) ||
            !held->leaf)
            return &memo->entries[i];
    }
}

/* In small pages nearly every look-up would also miss the TLB. */
static struct memo_entry *allocate(size_t capacity)
{
    size_t size = capacity * sizeof(struct memo_entry);
    void *entries;
    CHECK_ALLOC(posix_memalign(&entries, size < HUGE_PAGE_SIZE ? sizeof entries : HUGE_PAGE_SIZE,
                               size) == 0);
    if (size >= HUGE_PAGE_SIZE)
        madvise(entries, size, MADV_HUGEPAGE);
    return memset(entries, 0, size);
}

/* Keeps it at most half full. At its largest it starts again. */
static void make_room_for_batch(struct stack_memo *memo)
{
    if (2 * (memo->count + SAMPLE_BATCH_SIZE) <= memo->capacity)
        return;
    if (memo->capacity == MAX_CAPACITY)
        stack_memo_finish(memo);
    size_t capacity = MAX(4 * memo->capacity, FIRST_CAPACITY);
    struct stack_memo larger = {allocate(capacity), capacity, memo->count};
    for (size_t i = 0; i < memo->capacity; i++) {
        if (memo->entries[i].key.leaf)
            *probe(&larger, memo->entries[i].key) = memo->entries[i];
    }
    free(memo->entries);
    *memo = larger;
}

static struct decoded_stack decode(struct stack_memo *memo, struct stack_decoder *decoder,
                                   const struct sample *sample)
{
    if (!sample->leaf || sample->leaf >= SAMPLE_ID_LIMIT)
        return (struct decoded_stack){stack_decoder_node(decoder, sample)};
    struct memo_entry *entry = probe(memo, key_of(sample));
    if (entry->key.leaf)
        return entry->stack;

    uint32_t node = stack_decoder_node(decoder, sample);
    if (!node)
        return (struct decoded_stack){0};
    const struct place *place = stack_decoder_leaf(decoder, sample);
    *entry = (struct memo_entry){key_of(sample),
                                 {node, place ? (uint32_t)(place - decoder->places.items) + 1 : 0}};
    memo->count++;
    return entry->stack;
}

void stack_memo_decode(struct stack_memo *memo, struct stack_decoder *decoder,
                       const struct samples_record *batch, struct decoded_stack *stacks)
{
    make_room_for_batch(memo);
    for (uint32_t i = 0; i < batch->count; i++)
        __builtin_prefetch(&memo->entries[home_of(memo, key_of(&batch->samples[i]))]);

    /* The cache misses of new stacks overlap too, if they are asked for before any is decoded. */
    for (uint32_t i = 0; i < batch->count; i++) {
        const struct sample *sample = &batch->samples[i];
        bool has_key = sample->weight_us && sample->leaf && sample->leaf < SAMPLE_ID_LIMIT;
        stacks[i] = has_key ? probe(memo, key_of(sample))->stack : (struct decoded_stack){0};
        if (!stacks[i].node)
            stack_decoder_prefetch(decoder, sample);
    }

    for (uint32_t i = 0; i < batch->count; i++) {
        if (!stacks[i].node && batch->samples[i].weight_us)
            stacks[i] = decode(memo, decoder, &batch->samples[i]);
        __builtin_prefetch(&decoder->tree->nodes.items[stacks[i].node].thread);
        __builtin_prefetch(&decoder->tree->nodes.items[stacks[i].node].all);
        if (stacks[i].place)
            __builtin_prefetch(&decoder->places.items[stacks[i].place - 1].running_us);
    }
}

void stack_memo_finish(struct stack_memo *memo)
{
    free(memo->entries);
    *memo = (struct stack_memo){0};
}
