#include "analysis/diagnosis/timeline.h"

#include "common/util/search.h"

static int compare_starts(const void *a, const void *b)
{
    const struct thread_wait *first = a, *second = b;
    return first->start_ns != second->start_ns ? COMPARE(first->start_ns, second->start_ns)
                                               : COMPARE(second->end_ns, first->end_ns);
}

void thread_waits_tidy(thread_waits *waits)
{
    ARRAY_SORT(waits, compare_starts);
    size_t kept = 0;
    ARRAY_FOR_EACH (wait, waits) {
        struct thread_wait *last = kept ? &waits->items[kept - 1] : NULL;
        /* Of two that overlap, the one whose edges are known better keeps them. */
        if (last && last->blur_ns > wait->blur_ns && last->start_ns < wait->start_ns &&
            last->end_ns < wait->end_ns)
            last->end_ns = MIN(last->end_ns, wait->start_ns);
        wait->start_ns = last ? MAX(wait->start_ns, last->end_ns) : wait->start_ns;
        if (wait->start_ns < wait->end_ns)
            waits->items[kept++] = *wait;
    }
    waits->count = kept;
}

const struct thread_wait *timeline_wait_before(const struct timeline *timeline, uint64_t time_ns)
{
    const struct thread_wait *waits = timeline->waits.items;
    size_t ended = SEARCH_COUNT_UP_TO(&timeline->waits, time_ns);
    if (ended < timeline->waits.count && waits[ended].start_ns < time_ns)
        return &waits[ended];
    return ended ? &waits[ended - 1] : NULL;
}
