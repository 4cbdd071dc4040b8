#include "common/util/array.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/macros.h"

enum {
    FIRST_CAPACITY = 8
};

bool array_grow(void *items_address, size_t *capacity, size_t total, size_t item_size)
{
    size_t larger = MAX(total, MAX(*capacity + *capacity / 2, FIRST_CAPACITY));
    char *items = reallocarray(array_items(items_address), larger, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = larger;
    return true;
}

void *array_extend(void *items_address, size_t *count, size_t *capacity, size_t index,
                   size_t item_size)
{
    if (index >= *capacity &&
        (index == SIZE_MAX || !array_grow(items_address, capacity, index + 1, item_size)))
        return NULL;

    char *items = array_items(items_address);
    memset(items + *count * item_size, 0, (index + 1 - *count) * item_size);
    *count = index + 1;
    return items + index * item_size;
}

void array_sort(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}

void array_free(void *items)
{
    free(items);
}
