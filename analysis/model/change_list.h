/* Which items of an array have changed since the list was last cleared. All zero is empty. */
#pragma once

#include <stdint.h>

#include "common/util/array.h"

struct change_list {
    ARRAY(uint32_t) indices; /* each once */
    ARRAY(bool) is_listed;
};

void change_list_add_new(struct change_list *list, size_t index);
void change_list_clear(struct change_list *list);
void change_list_finish(struct change_list *list);

static inline void change_list_add(struct change_list *list, size_t index)
{
    if (index >= list->is_listed.count || !list->is_listed.items[index])
        change_list_add_new(list, index);
}
