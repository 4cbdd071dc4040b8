#include "tests/fuzz/name_file_checks.h"

#include <string.h>

#include "tests/fuzz/fuzz.h"

enum {
    PIECES = 3
};

static const struct code_block *find_slowly(const struct code_blocks *blocks, uint64_t address)
{
    for (size_t i = blocks->all.count; i-- > 0;) {
        if (address - blocks->all.items[i].start < blocks->all.items[i].size)
            return &blocks->all.items[i];
    }
    return NULL;
}

static void check_look_up(const struct code_blocks *blocks, uint64_t address, uint64_t time_ns)
{
    const struct code_block *newest = find_slowly(blocks, address);
    REQUIRE(code_blocks_newest(blocks, address, blocks->all.count) == newest);
    struct code_name name;
    code_blocks_name(blocks, &(struct code_query){address, time_ns}, &name);
    REQUIRE(!newest == !*name.text && name.from_ns <= time_ns && time_ns < name.until_ns);
}

static void check_look_ups(const struct code_blocks *blocks)
{
    size_t step = blocks->all.count / 64 + 1;
    for (size_t i = 0; i < blocks->all.count; i += step) {
        const struct code_block *block = &blocks->all.items[i];
        uint64_t end = block->start + block->size;
        uint64_t addresses[] = {block->start - 1, block->start, end - block->size / 2, end - 1,
                                end};
        for (size_t k = 0; k < sizeof addresses / sizeof *addresses; k++)
            check_look_up(blocks, addresses[k], block->time.earliest_ns);
    }
}

static void check_equal(const struct code_blocks *first, const struct code_blocks *second)
{
    REQUIRE(first->all.count == second->all.count);
    for (size_t i = 0; i < first->all.count; i++) {
        const struct code_block *a = &first->all.items[i], *b = &second->all.items[i];
        const char *name = code_block_name(first, a);
        REQUIRE(a->start == b->start && a->size == b->size);
        REQUIRE(name[0] && strcmp(name, code_block_name(second, b)) == 0);
    }
}

void check_name_file(const uint8_t *bytes, size_t size, name_file_reader *read, void *following,
                     void *at_once)
{
    struct code_blocks followed = {0}, whole = {0};
    const char *path = fuzz_empty_file();
    for (size_t piece = 0, done = 0; piece < PIECES; piece++) {
        size_t end = size * (piece + 1) / PIECES;
        fuzz_append(path, bytes + done, end - done);
        read(following, path, &(struct name_file_look){0, 1000 * piece, 1000 * piece + 1000},
             &followed);
        done = end;
    }
    read(at_once, path, &(struct name_file_look){0, 0, 1000}, &whole);

    check_equal(&whole, &followed);
    check_look_ups(&followed);
    code_blocks_finish(&followed);
    code_blocks_finish(&whole);
}
