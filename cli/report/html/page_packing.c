#include "cli/report/html/page_packing.h"

#include <math.h>
#include <string.h>

#include "common/capture/format.h"
#include "common/util/checked_alloc.h"
#include "common/util/hash.h"
#include "common/util/text.h"

enum {
    BASE = 45 /* digits from BASE on are followed by higher ones */
};

/* The characters from '#' on, without the two that a script's JSON would have to escape. */
static char character_of(unsigned digit)
{
    unsigned code = '#' + digit;
    code += code >= '<';
    return (char)(code + (code >= '\\'));
}

void pack(packing *packed, uint64_t number)
{
    for (; number >= BASE; number /= BASE)
        CHECK_ALLOC(ARRAY_PUSH(packed, character_of(BASE + number % BASE)));
    CHECK_ALLOC(ARRAY_PUSH(packed, character_of((unsigned)number)));
}

void pack_signed(packing *packed, int64_t number)
{
    pack(packed, number < 0 ? ~(2 * (uint64_t)number) : 2 * (uint64_t)number);
}

void pack_measured(packing *packed, uint64_t number)
{
    pack(packed, number == NOT_MEASURED ? 0 : number + 1);
}

json_t *packed_json(packing *packed)
{
    json_t *string = json_stringn_nocheck(packed->count ? packed->items : "", packed->count);
    ARRAY_FINISH(packed);
    return string;
}

json_t *page_name(const char *name)
{
    size_t length = strnlen(name, PAGE_LONGEST_NAME);
    if (!name[length])
        return json_string(name);
    while ((name[length] & 0xc0) == 0x80)
        length--;
    return json_sprintf("%.*s...%s", (int)length, name, text_address_ending(name));
}

json_t *page_figure(double value)
{
    return value == 0 ? json_integer(0) : json_figure(round(value * 1000) / 1000);
}

void page_list_add(struct page_list *list, uint64_t key, json_t *item)
{
    json_push(list->items, item);
    *CHECK_ALLOC(map_insert(&list->numbers_by_key, key)) = json_array_size(list->items);
}

uint32_t page_list_name(struct page_list *list, const char *name)
{
    return PAGE_LIST_INDEX(list, hash_bytes(HASH_SEED, name, strnlen(name, PAGE_LONGEST_NAME + 1)),
                           page_name(name));
}

json_t *page_list_finish(struct page_list *list)
{
    map_finish(&list->numbers_by_key);
    return list->items;
}
