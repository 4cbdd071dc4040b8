#include "analysis/model/stack_cache.h"

#include "common/os/memory.h"
#include "common/util/checked_alloc.h"
#include "common/util/hash.h"

enum {
    FIRST_CAPACITY = 4 * SAMPLE_BATCH_SIZE,
    MAX_CAPACITY = 1 << 20,
};

struct stack_cache_key {
    uint32_t caller;
    uint32_t leaf; /* doubled, plus one if the stack is whole; 0 in a free entry */
    uint32_t thread;
};

struct stack_cache_entry {
    struct stack_cache_key key;
    struct decoded_stack stack;
};

static struct stack_cache_key key_of(const struct sample *sample)
{
    return (struct stack_cache_key){
        sample->caller, sample->leaf * 2 + (sample->end == STACK_END_ROOT), sample->thread};
}

static size_t home_of(const struct stack_cache *cache, struct stack_cache_key key)
{
    uint64_t combined =
        key.caller * UINT64_C(0x100000001b3) + key.leaf + ((uint64_t)key.thread << 48);
    return hash_spread(combined) & (cache->capacity - 1);
}

/* The entry that holds the key, or the free one where it belongs. */
static inline struct stack_cache_entry *probe(const struct stack_cache *cache,
                                              struct stack_cache_key key)
{
    for (size_t i = home_of(cache, key);; i = (i + 1) & (cache->capacity - 1)) {
        const struct stack_cache_key *held = &cache->entries[i].key;
        if ((held->leaf == key.leaf && held->caller == key.caller && held->thread == key.thread) ||
            !held->leaf)
            return &cache->entries[i];
    }
}

/* Keeps it at most half full. At its largest it starts again. */
static void make_room_for_batch(struct stack_cache *cache)
{
    if (2 * (cache->count + SAMPLE_BATCH_SIZE) <= cache->capacity)
        return;
    if (cache->capacity == MAX_CAPACITY)
        stack_cache_finish(cache);
    size_t capacity = MAX(4 * cache->capacity, FIRST_CAPACITY);
    /* In small pages nearly every look-up would also miss the TLB. */
    struct stack_cache_entry *entries =
        CHECK_ALLOC(os_memory_reserve_dense(capacity * sizeof *entries));
    struct stack_cache larger = {entries, capacity, cache->count};
    for (size_t i = 0; i < cache->capacity; i++) {
        if (cache->entries[i].key.leaf)
            *probe(&larger, cache->entries[i].key) = cache->entries[i];
    }
    stack_cache_finish(cache);
    *cache = larger;
}

static struct decoded_stack decode(struct stack_cache *cache, struct stack_decoder *decoder,
                                   const struct sample *sample)
{
    if (!sample->leaf || sample->leaf >= SAMPLE_ID_LIMIT)
        return (struct decoded_stack){stack_decoder_node(decoder, sample)};
    struct stack_cache_entry *entry = probe(cache, key_of(sample));
    if (entry->key.leaf)
        return entry->stack;

    uint32_t node = stack_decoder_node(decoder, sample);
    if (!node)
        return (struct decoded_stack){0};
    const struct code_address *leaf = stack_decoder_leaf(decoder, sample);
    struct decoded_stack stack = {node, leaf ? (uint32_t)(leaf - decoder->addresses.items) + 1 : 0};
    if (!decoder->depends_on_time) {
        *entry = (struct stack_cache_entry){key_of(sample), stack};
        cache->count++;
    }
    return stack;
}

void stack_cache_decode(struct stack_cache *cache, struct stack_decoder *decoder,
                        const struct samples_record *batch, struct decoded_stack *stacks)
{
    make_room_for_batch(cache);
    for (uint32_t i = 0; i < batch->count; i++)
        __builtin_prefetch(&cache->entries[home_of(cache, key_of(&batch->samples[i]))]);

    /* The cache misses of new stacks overlap too, if they are asked for before any is decoded. */
    for (uint32_t i = 0; i < batch->count; i++) {
        const struct sample *sample = &batch->samples[i];
        bool has_key = sample->weight_us && sample->leaf && sample->leaf < SAMPLE_ID_LIMIT;
        stacks[i] = has_key ? probe(cache, key_of(sample))->stack : (struct decoded_stack){0};
        if (!stacks[i].node)
            stack_decoder_prefetch(decoder, sample);
    }

    for (uint32_t i = 0; i < batch->count; i++) {
        if (!stacks[i].node && batch->samples[i].weight_us)
            stacks[i] = decode(cache, decoder, &batch->samples[i]);
        __builtin_prefetch(&decoder->tree->nodes.items[stacks[i].node].thread);
        __builtin_prefetch(&decoder->tree->nodes.items[stacks[i].node].all);
        if (stacks[i].address)
            __builtin_prefetch(&decoder->addresses.items[stacks[i].address - 1].running_us);
    }
}

void stack_cache_finish(struct stack_cache *cache)
{
    os_memory_release(cache->entries, cache->capacity * sizeof *cache->entries);
    *cache = (struct stack_cache){0};
}
