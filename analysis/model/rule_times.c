#include "analysis/model/rule_times.h"

#include <string.h>

#include "common/util/checked_alloc.h"
#include "common/util/search.h"

enum {
    BUCKET_US = 100000,
    MAX_BUCKETS_PER_SAMPLE = 32,
    MAX_LATENESS_BUCKETS = 64,
};

#define BUCKET_NS ((uint64_t)BUCKET_US * NS_PER_US)

void rule_times_finish(struct rule_times *times)
{
    ARRAY_FOR_EACH (series, &times->series)
        ARRAY_FINISH(series);
    ARRAY_FINISH(&times->series);
    map_finish(&times->series_by_key);
}

static uint64_t key_of(uint32_t tid, uint32_t stage)
{
    return (uint64_t)tid << 32 | stage;
}

/* A thread's samples come nearly in order. A very late one counts for a later bucket. */
static size_t find_or_add_bucket(rule_series *series, uint64_t number)
{
    size_t index = series->count;
    for (; index > 0 && series->items[index - 1].number >= number; index--) {
        if (series->items[index - 1].number == number ||
            series->count - index == MAX_LATENESS_BUCKETS)
            return index - 1;
    }
    CHECK_ALLOC(ARRAY_RESERVE(series, series->count + 1));
    memmove(series->items + index + 1, series->items + index,
            (series->count - index) * sizeof *series->items);
    series->count++;
    series->items[index] = (struct rule_bucket){number};
    return index;
}

void rule_times_add(struct rule_times *times, uint32_t tid, uint32_t stage,
                    const struct sample *sample)
{
    rule_series *series =
        FIND_OR_ADD(&times->series_by_key, key_of(tid, stage), &times->series, (rule_series){0});

    uint64_t start_us = subtract_or_zero(sample->time_us, sample->weight_us);
    for (int i = 1; start_us < sample->time_us; i++) {
        uint64_t us = sample->time_us - start_us;
        if (i < MAX_BUCKETS_PER_SAMPLE)
            us = MIN(us, BUCKET_US - start_us % BUCKET_US);
        size_t index = find_or_add_bucket(series, start_us / BUCKET_US);
        series->items[index].us += us;
        start_us += us;
    }
}

/* A bucket's time is taken to be spread evenly over it. */
uint64_t rule_times_ns(const struct rule_times *times, uint32_t tid, uint32_t stage,
                       const struct time_range *range)
{
    const uint64_t *index = map_find(&times->series_by_key, key_of(tid, stage));
    if (!index)
        return 0;
    const rule_series *series = &times->series.items[*index - 1];
    struct time_span extent = time_range_extent(range);
    size_t first = subtract_or_zero(SEARCH_COUNT_UP_TO(series, extent.start_ns / BUCKET_NS), 1);
    size_t end = SEARCH_COUNT_UP_TO(series, extent.end_ns / BUCKET_NS);
    uint64_t ns = 0;
    for (size_t i = first; i < end; i++) {
        const struct rule_bucket *bucket = &series->items[i];
        uint64_t start_ns = bucket->number * BUCKET_NS;
        ns += bucket->us * time_range_overlap_ns(range, start_ns, start_ns + BUCKET_NS) / BUCKET_US;
    }
    return ns;
}
