/* The choice among the functions that top lists, and the way of those that were opened. */
#pragma once

#include "cli/top/listing.h"

enum {
    CURSOR_DEPTH = 64
};

/* It holds the keys of rows, which stay the same while rows change places. All zero is none. */
struct function_cursor {
    uint64_t key;
    int steps; /* that keys have asked for since it was placed */
    uint64_t opened[CURSOR_DEPTH];
    size_t depth;
};

/* False if the key is not one of its own. */
bool function_cursor_press(struct function_cursor *cursor, int key, int page);

/* Takes its steps among the rows that are drawn, and marks the one that it then is on. */
void function_cursor_place(struct function_cursor *cursor, struct listing *listing,
                           size_t row_limit);

/* The function whose callers and callees are shown, or 0. */
static inline uint64_t function_cursor_opened(const struct function_cursor *cursor)
{
    return cursor->depth ? cursor->opened[cursor->depth - 1] : 0;
}
