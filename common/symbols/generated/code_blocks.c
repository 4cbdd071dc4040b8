#include "common/symbols/generated/code_blocks.h"

#include <string.h>

#include "common/util/macros.h"

enum {
    MAX_BLOCKS = 400000,
    MAX_NAMES_SIZE = 24 << 20,
    SIZE_CLASSES = 4,
    NAMES_IN_DOUBT = 2, /* that are spelt out */
};

/* A block is listed under the one or two regions it touches, of the smallest size that fits. */
static const unsigned region_bits[SIZE_CLASSES] = {10, 14, 20, 32};

static uint64_t region_key(size_t size_class, uint64_t address)
{
    return (address >> region_bits[size_class]) * SIZE_CLASSES + size_class;
}

void code_blocks_finish(struct code_blocks *blocks)
{
    ARRAY_FINISH(&blocks->all);
    ARRAY_FINISH(&blocks->names);
    ARRAY_FINISH(&blocks->links);
    map_finish(&blocks->newest_links);
    blocks->forgotten = 0;
}

void code_blocks_forget(struct code_blocks *blocks)
{
    uint64_t forgotten = blocks->forgotten + blocks->all.count;
    code_blocks_finish(blocks);
    blocks->forgotten = forgotten;
}

bool code_blocks_are_full(const struct code_blocks *blocks)
{
    return blocks->all.count == MAX_BLOCKS || blocks->names.count > MAX_NAMES_SIZE ||
           blocks->newest_links.count > MAX_BLOCKS;
}

static void link_newest_block(struct code_blocks *blocks, uint64_t key)
{
    uint64_t *newest = map_insert(&blocks->newest_links, key);
    if (newest &&
        ARRAY_PUSH(&blocks->links,
                   (struct code_block_link){(uint32_t)blocks->all.count - 1, (uint32_t)*newest}))
        *newest = blocks->links.count;
}

bool code_blocks_add(struct code_blocks *blocks, uint64_t start, uint64_t size, const char *name,
                     struct code_time time)
{
    if (size > UINT32_MAX || start + size < start || !*name)
        return false;
    if (size == 0)
        return true;

    /* The name may be that of an older block, so it is copied before anything moves. */
    char copy[CODE_NAME_SIZE];
    size_t length = strnlen(name, sizeof copy - 1);
    memcpy(copy, name, length);
    copy[length] = '\0';
    if (code_blocks_are_full(blocks))
        code_blocks_forget(blocks);
    struct code_block block = {start, (uint32_t)size, (uint32_t)blocks->names.count, time};
    if (!ARRAY_RESERVE(&blocks->names, block.name + length + 1) || !ARRAY_PUSH(&blocks->all, block))
        return true;
    memcpy(blocks->names.items + block.name, copy, length + 1);
    blocks->names.count += length + 1;

    size_t size_class = 0;
    while (size > UINT64_C(1) << region_bits[size_class])
        size_class++;
    uint64_t first = region_key(size_class, start);
    uint64_t last = region_key(size_class, start + size - 1);
    link_newest_block(blocks, first);
    if (last != first)
        link_newest_block(blocks, last);
    return true;
}

/* Goes through the blocks that cover an address, newest first. */
struct walk {
    const struct code_blocks *blocks;
    uint64_t address;
    size_t first_block;
    uint32_t links[SIZE_CLASSES]; /* plus one; a newer block has higher ones */
    uint64_t steps;
};

static struct walk walk_begin(const struct code_blocks *blocks, uint64_t address,
                              size_t first_block)
{
    struct walk walk = {blocks, address, first_block};
    for (size_t i = 0; i < SIZE_CLASSES; i++) {
        const uint64_t *newest = map_find(&blocks->newest_links, region_key(i, address));
        walk.links[i] = newest ? (uint32_t)*newest : 0;
    }
    return walk;
}

static const struct code_block *walk_next(struct walk *walk)
{
    for (;; walk->steps++) {
        uint32_t *newest = walk->links;
        for (size_t i = 1; i < SIZE_CLASSES; i++)
            newest = walk->links[i] > *newest ? &walk->links[i] : newest;
        const struct code_block_link *link =
            *newest ? &walk->blocks->links.items[*newest - 1] : NULL;
        if (!link || link->block < walk->first_block)
            return NULL;
        *newest = link->next;
        const struct code_block *block = &walk->blocks->all.items[link->block];
        if (walk->address - block->start < block->size) {
            walk->steps++;
            return block;
        }
    }
}

const struct code_block *code_blocks_newest(const struct code_blocks *blocks, uint64_t address,
                                            size_t count)
{
    struct walk walk = walk_begin(blocks, address, 0);
    const struct code_block *block = walk_next(&walk);
    while (block && block >= blocks->all.items + count)
        block = walk_next(&walk);
    return block;
}

struct candidates {
    const char *names[NAMES_IN_DOUBT + 1];
    size_t count;
    uint64_t start; /* of the first */
};

static void add_candidate(struct candidates *candidates, const char *name, uint64_t start)
{
    for (size_t i = 0; i < candidates->count; i++) {
        if (strcmp(candidates->names[i], name) == 0)
            return;
    }
    if (candidates->count == 0)
        candidates->start = start;
    candidates->names[candidates->count++] = name;
}

static void spell_out(const struct candidates *candidates, struct code_name *name)
{
    static const char between[] = " or ";
    char *end = name->text;
    for (size_t i = 0; i < candidates->count; i++) {
        const char *word = i < NAMES_IN_DOUBT ? candidates->names[i] : "others";
        size_t gap = i ? strlen(between) : 0, length = strnlen(word, CODE_NAME_SIZE - 1);
        memcpy(end, between, gap);
        memcpy(end + gap, word, length);
        end += gap + length;
    }
    *end = '\0';
    name->start = candidates->start;
}

void code_blocks_name(const struct code_blocks *blocks, const struct code_query *query,
                      struct code_name *name)
{
    struct walk walk = walk_begin(blocks, query->address, query->first_block);
    struct candidates candidates = {0};
    const struct code_block *block, *oldest = NULL;
    size_t covering = 0;
    bool is_settled = false; /* older blocks cannot change the answer */
    name->from_ns = 0;
    name->until_ns = UINT64_MAX;
    while ((block = walk_next(&walk))) {
        covering++;
        if (is_settled)
            break;
        oldest = block;
        if (query->time_ns < block->time.earliest_ns) {
            name->until_ns = MIN(name->until_ns, block->time.earliest_ns);
            continue;
        }
        add_candidate(&candidates, code_block_name(blocks, block), block->start);
        bool is_in_place = query->time_ns >= block->time.latest_ns;
        name->from_ns = MAX(name->from_ns, block->time.earliest_ns);
        if (is_in_place)
            name->from_ns = MAX(name->from_ns, block->time.latest_ns);
        else
            name->until_ns = MIN(name->until_ns, block->time.latest_ns);
        is_settled = is_in_place || candidates.count > NAMES_IN_DOUBT;
    }

    name->is_of_block = candidates.count > 0 || (oldest && !query->older_name);
    if (!is_settled && query->older_name)
        add_candidate(&candidates, query->older_name, query->address);
    else if (candidates.count == 0 && oldest)
        add_candidate(&candidates, code_block_name(blocks, oldest), oldest->start);
    if (covering == 1 && !query->older_name) {
        name->from_ns = 0;
        name->until_ns = UINT64_MAX;
    }
    name->steps = walk.steps;
    spell_out(&candidates, name);
}
