#include "analysis/model/change_list.h"

#include "common/util/checked_alloc.h"

void change_list_add_new(struct change_list *list, size_t index)
{
    *CHECK_ALLOC(ARRAY_AT(&list->is_listed, index)) = true;
    CHECK_ALLOC(ARRAY_PUSH(&list->indices, (uint32_t)index));
}

void change_list_clear(struct change_list *list)
{
    ARRAY_FOR_EACH (index, &list->indices)
        list->is_listed.items[*index] = false;
    list->indices.count = 0;
}

void change_list_finish(struct change_list *list)
{
    ARRAY_FINISH(&list->indices);
    ARRAY_FINISH(&list->is_listed);
}
