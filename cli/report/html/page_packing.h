/* Long lists of whole numbers as short strings, and texts that the page names by number. */
#pragma once

#include "cli/ui/json.h"
#include "common/util/array.h"
#include "common/util/map.h"

enum {
    PAGE_LONGEST_NAME = 300
};

/* All zero is empty. `unpack` in common.js reads it. */
typedef ARRAY(char) packing;

void pack(packing *packed, uint64_t number);
void pack_signed(packing *packed, int64_t number);

/* As the number plus one, or 0 for NOT_MEASURED. */
void pack_measured(packing *packed, uint64_t number);

/* It finishes the packing. */
json_t *packed_json(packing *packed);

/* Cuts a long name short. */
json_t *page_name(const char *name);

/* To three decimals; null for NAN. */
json_t *page_figure(double value);

/* A list with one item for a key. All zero, with an array for `items`, is empty. */
struct page_list {
    json_t *items;
    struct map numbers_by_key;
};

/* The index of the key's item. `item` is evaluated only for a new key. */
#define PAGE_LIST_INDEX(list, key, item)                          \
    __extension__({                                               \
        uint64_t key_ = (key);                                    \
        if (!map_find(&(list)->numbers_by_key, key_))             \
            page_list_add(list, key_, item);                      \
        (uint32_t)(*map_find(&(list)->numbers_by_key, key_) - 1); \
    })

void page_list_add(struct page_list *list, uint64_t key, json_t *item);

/* The index of a name in a list of names. */
uint32_t page_list_name(struct page_list *list, const char *name);

/* Returns its items. */
json_t *page_list_finish(struct page_list *list);
