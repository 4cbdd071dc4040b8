#include "analysis/outline/time_range.h"

#include "common/util/checked_alloc.h"
#include "common/util/search.h"

void time_range_add(struct time_range *range, uint64_t start_ns, uint64_t end_ns)
{
    uint64_t last_ns = time_range_extent(range).end_ns;
    start_ns = MAX(start_ns, last_ns);
    if (start_ns >= end_ns)
        return;
    struct time_range_part part = {start_ns, end_ns, time_range_length_ns(range)};
    if (range->parts.count > 0 && start_ns == last_ns)
        range->parts.items[range->parts.count - 1].end_ns = end_ns;
    else
        CHECK_ALLOC(ARRAY_PUSH(&range->parts, part));
}

void time_range_finish(struct time_range *range)
{
    ARRAY_FINISH(&range->parts);
}

static uint64_t length_until_ns(const struct time_range *range, uint64_t time_ns)
{
    size_t count = SEARCH_COUNT_UP_TO(&range->parts, time_ns);
    if (count == 0)
        return 0;
    const struct time_range_part *part = &range->parts.items[count - 1];
    return part->before_ns + (MIN(time_ns, part->end_ns) - part->start_ns);
}

uint64_t time_range_length_ns(const struct time_range *range)
{
    return length_until_ns(range, UINT64_MAX);
}

uint64_t time_range_search_overlap_ns(const struct time_range *range, uint64_t start_ns,
                                      uint64_t end_ns)
{
    /* Most intervals end before the next part begins, and need only one search. */
    size_t count = SEARCH_COUNT_UP_TO(&range->parts, start_ns);
    if (count == range->parts.count || end_ns <= range->parts.items[count].start_ns)
        return count ? subtract_or_zero(MIN(end_ns, range->parts.items[count - 1].end_ns), start_ns)
                     : 0;
    return subtract_or_zero(length_until_ns(range, end_ns), length_until_ns(range, start_ns));
}

struct time_span time_range_part_at(const struct time_range *range, uint64_t time_ns)
{
    size_t count = SEARCH_COUNT_UP_TO(&range->parts, time_ns);
    const struct time_range_part *part = count ? &range->parts.items[count - 1] : NULL;
    return part && time_ns < part->end_ns ? (struct time_span){part->start_ns, part->end_ns}
                                          : (struct time_span){0};
}

struct time_span time_range_extent(const struct time_range *range)
{
    const struct time_range_part *parts = range->parts.items;
    size_t count = range->parts.count;
    return count ? (struct time_span){parts[0].start_ns, parts[count - 1].end_ns}
                 : (struct time_span){0};
}
