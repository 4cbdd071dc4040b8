#include "cli/top/function_cursor.h"

#include <string.h>

#include "cli/top/display.h"
#include "common/util/checked_alloc.h"

static void open_chosen(struct function_cursor *cursor)
{
    if (cursor->depth == CURSOR_DEPTH)
        memmove(cursor->opened, cursor->opened + 1, --cursor->depth * sizeof *cursor->opened);
    cursor->opened[cursor->depth++] = cursor->key;
    cursor->key = 0;
}

bool function_cursor_press(struct function_cursor *cursor, int key, int page)
{
    if (key == PRESS_UP || key == 'k' || key == PRESS_PAGE_UP)
        cursor->steps -= key == PRESS_PAGE_UP ? page : 1;
    else if (key == PRESS_DOWN || key == 'j' || key == PRESS_PAGE_DOWN)
        cursor->steps += key == PRESS_PAGE_DOWN ? page : 1;
    else if (key == PRESS_ENTER && cursor->key)
        open_chosen(cursor);
    else if (key == PRESS_BACKSPACE && cursor->depth > 0)
        cursor->key = cursor->opened[--cursor->depth];
    else
        return false;
    return true;
}

void function_cursor_place(struct function_cursor *cursor, struct listing *listing,
                           size_t row_limit)
{
    ARRAY(struct row *) rows = {0};
    long index = -1;
    ARRAY_FOR_EACH (section, &listing->sections) {
        for (size_t i = 0; i < MIN(section->rows.count, row_limit); i++) {
            struct row *row = &section->rows.items[i];
            /* In recursion a function is both a caller and a callee. */
            if (!row->key || (row->key == cursor->key && index >= 0))
                continue;
            index = row->key == cursor->key ? (long)rows.count : index;
            CHECK_ALLOC(ARRAY_PUSH(&rows, row));
        }
    }
    cursor->key = 0;
    if (rows.count > 0) {
        index = MIN(MAX(MAX(index, 0) + cursor->steps, 0), (long)rows.count - 1);
        rows.items[index]->is_chosen = true;
        cursor->key = rows.items[index]->key;
    }
    cursor->steps = 0;
    ARRAY_FINISH(&rows);
}
