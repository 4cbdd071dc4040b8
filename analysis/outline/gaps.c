#include "analysis/outline/gaps.h"

#include "common/util/checked_alloc.h"
#include "common/util/search.h"

void gaps_add(struct gaps *gaps, struct gap gap)
{
    struct gap *last = gaps->all.count ? &gaps->all.items[gaps->all.count - 1] : NULL;
    if (last && last->end_ns == gap.start_ns && last->reason == gap.reason)
        last->end_ns = gap.end_ns;
    else // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an array with items has memory
        CHECK_ALLOC(ARRAY_PUSH(&gaps->all, gap));
    time_range_add(&gaps->time, gap.start_ns, gap.end_ns);
}

void gaps_add_second(struct gaps *gaps, const struct second_record *second)
{
    size_t count = gaps->seconds.count;
    if (second->duration_ns > 0 &&
        second->end_ns > (count ? gaps->seconds.items[count - 1].end_ns : 0))
        CHECK_ALLOC(ARRAY_PUSH(&gaps->seconds, *second));
}

void gaps_finish(struct gaps *gaps)
{
    ARRAY_FINISH(&gaps->all);
    time_range_finish(&gaps->time);
    ARRAY_FINISH(&gaps->seconds);
}

const struct gap *gaps_find(const struct gaps *gaps, uint64_t time_ns)
{
    size_t count = SEARCH_COUNT_UP_TO(&gaps->all, time_ns);
    const struct gap *last = count ? &gaps->all.items[count - 1] : NULL;
    return last && time_ns < last->end_ns ? last : NULL;
}

struct time_span gaps_recorded_part(const struct gaps *gaps, uint64_t time_ns)
{
    const struct time_range_part *parts = gaps->time.parts.items;
    size_t ended = SEARCH_COUNT_UP_TO(&gaps->time.parts, time_ns);
    ended -= ended > 0 && time_ns < parts[ended - 1].end_ns;
    return (struct time_span){ended ? parts[ended - 1].end_ns : 0,
                              ended < gaps->time.parts.count ? parts[ended].start_ns : UINT64_MAX};
}

uint64_t gaps_add_recorded_ns(const struct gaps *gaps, uint64_t start_ns, uint64_t recorded_ns)
{
    uint64_t end_ns = start_ns + recorded_ns;
    ARRAY_FOR_EACH (gap, &gaps->all) {
        if (gap->start_ns >= start_ns && gap->start_ns < end_ns)
            end_ns += gap->end_ns - gap->start_ns;
    }
    return end_ns;
}

bool gaps_need_second(const struct gaps *gaps, const struct second_record *second)
{
    const struct gap *gap = gaps_find(gaps, time_span_middle_ns(second_span(second)));
    return gap && gap->reason == GAP_NOT_KEPT;
}

struct gap_summary gaps_summarise(const struct gaps *gaps, enum gap_reason reason,
                                  struct time_span span)
{
    struct gap_summary summary = {0};
    ARRAY_FOR_EACH (gap, &gaps->all) {
        uint64_t ns =
            subtract_or_zero(MIN(gap->end_ns, span.end_ns), MAX(gap->start_ns, span.start_ns));
        if (gap->reason == reason && ns > 0)
            summary = (struct gap_summary){summary.count + 1, summary.ns + ns};
    }
    return summary;
}

const char *gap_reason_name(enum gap_reason reason)
{
    return reason == GAP_PAUSED ? "paused" : "not-kept";
}
