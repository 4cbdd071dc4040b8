#include "common/util/string_set.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/hash.h"

/* Strings with one hash take consecutive keys. Leaves `key` at the match or the first free key. */
static uint32_t look_up(const struct string_set *set, const char *string, uint64_t *key)
{
    for (*key = hash_bytes(HASH_SEED, string, strlen(string));; ++*key) {
        const uint64_t *id = map_find(&set->ids_by_hash, *key);
        if (!id)
            return 0;
        if (strcmp(set->strings.items[*id - 1], string) == 0)
            return (uint32_t)*id;
    }
}

uint32_t string_set_find(const struct string_set *set, const char *string)
{
    uint64_t key;
    return look_up(set, string, &key);
}

uint32_t string_set_add(struct string_set *set, const char *string)
{
    uint64_t key;
    uint32_t known = look_up(set, string, &key);
    if (known)
        return known;
    if (!ARRAY_RESERVE(&set->strings, set->strings.count + 1))
        return 0;

    char *copy = strdup(string);
    uint64_t *id = copy ? map_insert(&set->ids_by_hash, key) : NULL;
    if (!id) {
        free(copy);
        return 0;
    }
    set->strings.items[set->strings.count++] = copy;
    *id = set->strings.count;
    return (uint32_t)*id;
}

const char *string_set_get(const struct string_set *set, uint32_t id)
{
    return id >= 1 && id <= set->strings.count ? set->strings.items[id - 1] : NULL;
}

void string_set_finish(struct string_set *set)
{
    ARRAY_FOR_EACH (string, &set->strings)
        free(*string);
    ARRAY_FINISH(&set->strings);
    map_finish(&set->ids_by_hash);
}
