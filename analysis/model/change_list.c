#include "analysis/model/change_list.h"

#include "common/util/checked_alloc.h"

void change_list_add(struct change_list *list, size_t place)
{
    if (place < list->is_listed.count && list->is_listed.items[place])
        return;
    *CHECK_ALLOC(ARRAY_AT(&list->is_listed, place)) = true;
    CHECK_ALLOC(ARRAY_PUSH(&list->places, (uint32_t)place));
}

void change_list_clear(struct change_list *list)
{
    ARRAY_FOR_EACH (place, &list->places)
        list->is_listed.items[*place] = false;
    list->places.count = 0;
}

void change_list_finish(struct change_list *list)
{
    ARRAY_FINISH(&list->places);
    ARRAY_FINISH(&list->is_listed);
}
