#include "sampler/symbols/sampled_code.h"

#include "common/util/macros.h"

enum {
    FIRST_PIECE_BITS = 4,
    MAX_PIECES = 40000,
    LACKS_NAME = 1, /* a use is its last time, doubled, plus this */
};

static uint64_t merge(uint64_t use, uint64_t other)
{
    return MAX(use, other) | ((use | other) & LACKS_NAME);
}

static void add_use(struct map *uses, uint64_t piece, uint64_t use)
{
    uint64_t *held = map_insert(uses, piece);
    if (held)
        *held = merge(*held, use);
}

static void double_pieces(struct sampled_code *code)
{
    struct map larger = {0};
    MAP_FOR_EACH (entry, &code->uses)
        add_use(&larger, entry->key >> 1, entry->value);
    map_finish(&code->uses);
    code->uses = larger;
    code->extra_bits++;
}

static uint64_t piece_of(const struct sampled_code *code, uint64_t address)
{
    return address >> (FIRST_PIECE_BITS + code->extra_bits);
}

void sampled_code_add(struct sampled_code *code, uint64_t address, uint64_t time_ns,
                      bool lacks_name)
{
    while (code->uses.count >= MAX_PIECES)
        double_pieces(code);
    add_use(&code->uses, piece_of(code, address), time_ns * 2 + (lacks_name ? LACKS_NAME : 0));
}

struct code_use sampled_code_find(const struct sampled_code *code, const struct code_block *block)
{
    uint64_t first = piece_of(code, block->start);
    uint64_t last = piece_of(code, block->start + block->size - 1);
    uint64_t use = 0, count = 0;
    if (last - first < code->uses.count) {
        for (uint64_t piece = first; piece <= last; piece++) {
            const uint64_t *held = map_find(&code->uses, piece);
            use = held ? merge(use, *held) : use;
            count += held != NULL;
        }
    } else {
        MAP_FOR_EACH (entry, &code->uses) {
            bool is_within = entry->key >= first && entry->key <= last;
            use = is_within ? merge(use, entry->value) : use;
            count += is_within;
        }
    }
    return (struct code_use){count > 0, use & LACKS_NAME, use / 2};
}

void sampled_code_finish(struct sampled_code *code)
{
    map_finish(&code->uses);
    code->extra_bits = 0;
}
