/* Reads the input as a perf map, at once and as a file that grows, and checks the look-ups. */
#include <string.h>

#include "sampler/symbols/linux/perf_map.h"
#include "tests/fuzz/fuzz.h"

enum {
    PIECES = 3
};

static const struct perf_map_block *find_slowly(const struct perf_map *map, uint64_t address)
{
    for (size_t i = map->blocks.count; i-- > 0;) {
        if (address - map->blocks.items[i].start < map->blocks.items[i].size)
            return &map->blocks.items[i];
    }
    return NULL;
}

static void check_look_ups(const struct perf_map *map)
{
    size_t step = map->blocks.count / 64 + 1;
    for (size_t i = 0; i < map->blocks.count; i += step) {
        const struct perf_map_block *block = &map->blocks.items[i];
        uint64_t end = block->start + block->size;
        uint64_t addresses[] = {block->start - 1, block->start, end - block->size / 2, end - 1,
                                end};
        for (size_t k = 0; k < sizeof addresses / sizeof *addresses; k++)
            REQUIRE(perf_map_find(map, addresses[k]) == find_slowly(map, addresses[k]));
    }
}

static void check_equal(const struct perf_map *first, const struct perf_map *second)
{
    REQUIRE(first->bad_line_count == second->bad_line_count);
    REQUIRE(first->blocks.count == second->blocks.count);
    for (size_t i = 0; i < first->blocks.count; i++) {
        const struct perf_map_block *a = &first->blocks.items[i], *b = &second->blocks.items[i];
        const char *name = first->names.items + a->name;
        REQUIRE(a->start == b->start && a->size == b->size);
        REQUIRE(name[0] && strcmp(name, second->names.items + b->name) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct perf_map followed = {0}, whole = {0};
    const char *path = fuzz_empty_file();
    for (size_t piece = 0, done = 0; piece < PIECES; piece++) {
        size_t end = size * (piece + 1) / PIECES;
        fuzz_append(path, bytes + done, end - done);
        perf_map_update(&followed, path);
        done = end;
    }
    perf_map_update(&whole, path);

    check_equal(&whole, &followed);
    check_look_ups(&whole);
    perf_map_finish(&followed);
    perf_map_finish(&whole);
    return 0;
}
