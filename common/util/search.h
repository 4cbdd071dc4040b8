/* Binary search among structs that begin with a uint64_t, in whose order they stand. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* How many items of an ARRAY begin with `key` or less. */
#define SEARCH_COUNT_UP_TO(array, key) \
    search_count_up_to((array)->items, (array)->count, sizeof *(array)->items, key)

static inline size_t search_count_up_to(const void *items, size_t count, size_t item_size,
                                        uint64_t key)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (*(const uint64_t *)((const char *)items + middle * item_size) <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
