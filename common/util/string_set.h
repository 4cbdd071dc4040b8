/* Numbers strings from 1 and keeps one copy of each. All zero is empty. Not thread-safe. */
#pragma once

#include <stdint.h>

#include "common/util/array.h"
#include "common/util/map.h"

struct string_set {
    ARRAY(char *) strings;
    struct map ids_by_hash;
};

/* The string's number, or 0 if it is not in the set. */
uint32_t string_set_find(const struct string_set *set, const char *string);

/* The string's number, after adding it if need be. 0 when out of memory. */
uint32_t string_set_add(struct string_set *set, const char *string);

/* The set's copy, which lives as long as the set, or NULL for an unknown number. */
const char *string_set_get(const struct string_set *set, uint32_t id);

void string_set_finish(struct string_set *set);
