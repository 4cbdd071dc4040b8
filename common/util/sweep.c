#include "common/util/sweep.h"

#include <string.h>

static void visit_first(struct sweep *sweep, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sweep->visit(sweep->context, &sweep->pending[i]);
    sweep->count -= count;
    memmove(sweep->pending, sweep->pending + count, sweep->count * sizeof *sweep->pending);
}

void sweep_add(struct sweep *sweep, struct interval interval)
{
    if (sweep->count == sweep->capacity)
        visit_first(sweep, sweep->capacity / 2);

    /* Nearly all intervals belong at or near the end, where insertion beats sorting. */
    size_t index = sweep->count++;
    for (; index > 0 && sweep->pending[index - 1].start > interval.start; index--)
        sweep->pending[index] = sweep->pending[index - 1];
    sweep->pending[index] = interval;
}

void sweep_flush(struct sweep *sweep)
{
    visit_first(sweep, sweep->count);
}
