/* A hash map from any 64-bit key to a 64-bit value. All zero is empty. Not thread-safe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_entry {
    uint64_t key;
    uint64_t value;
    bool used;
};

struct map {
    struct map_entry *entries;
    size_t capacity;
    size_t count;
};

/* Declares `entry`, a pointer to each entry in turn, in no order. */
// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is a declarator
#define MAP_FOR_EACH(entry, map) \
    for (struct map_entry *entry = map_next(map, NULL); entry; entry = map_next(map, entry))
// NOLINTEND(bugprone-macro-parentheses)

/* The key's value, or NULL. The pointer holds until the next insertion or removal. */
uint64_t *map_find(const struct map *map, uint64_t key);

/* Like map_find, but adds a missing key with the value 0. NULL when out of memory. */
uint64_t *map_insert(struct map *map, uint64_t key);

void map_remove(struct map *map, uint64_t key);
void map_clear(struct map *map);
void map_finish(struct map *map);
struct map_entry *map_next(const struct map *map, const struct map_entry *after);
