#include "common/util/map.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/hash.h"

enum {
    FIRST_CAPACITY = 16
};

/* The entry that holds the key, or the free one where it belongs. */
static struct map_entry *probe(const struct map *map, uint64_t key)
{
    size_t mask = map->capacity - 1;
    size_t index = hash_spread(key) & mask;
    while (map->entries[index].used && map->entries[index].key != key)
        index = (index + 1) & mask;
    return &map->entries[index];
}

static bool grow(struct map *map)
{
    struct map larger = {.capacity = map->capacity ? map->capacity * 2 : FIRST_CAPACITY,
                         .count = map->count};
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries)
        return false;
    MAP_FOR_EACH (entry, map)
        *probe(&larger, entry->key) = *entry;
    free(map->entries);
    *map = larger;
    return true;
}

uint64_t *map_find(const struct map *map, uint64_t key)
{
    if (map->count == 0)
        return NULL;
    struct map_entry *entry = probe(map, key);
    return entry->used ? &entry->value : NULL;
}

uint64_t *map_insert(struct map *map, uint64_t key)
{
    uint64_t *value = map_find(map, key);
    if (value)
        return value;
    if (map->count >= map->capacity / 4 * 3 && !grow(map))
        return NULL;
    struct map_entry *entry = probe(map, key);
    *entry = (struct map_entry){.key = key, .used = true};
    map->count++;
    return &entry->value;
}

void map_remove(struct map *map, uint64_t key)
{
    if (!map_find(map, key))
        return;
    struct map_entry *hole = probe(map, key);
    hole->used = false;
    map->count--;

    /* Entries that probed past the hole would be lost behind it, so they are placed again. */
    size_t mask = map->capacity - 1;
    for (size_t index = (size_t)(hole - map->entries + 1) & mask; map->entries[index].used;
         index = (index + 1) & mask) {
        struct map_entry moved = map->entries[index];
        map->entries[index].used = false;
        *probe(map, moved.key) = moved;
    }
}

void map_clear(struct map *map)
{
    if (map->count)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void map_finish(struct map *map)
{
    free(map->entries);
    *map = (struct map){0};
}

struct map_entry *map_next(const struct map *map, const struct map_entry *after)
{
    for (size_t index = after ? (size_t)(after - map->entries) + 1 : 0; index < map->capacity;
         index++) {
        if (map->entries[index].used)
            return &map->entries[index];
    }
    return NULL;
}
