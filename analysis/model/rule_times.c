#include "analysis/model/rule_times.h"

#include <string.h>

#include "common/util/checked_alloc.h"
#include "common/util/search.h"

enum {
    BUCKET_US = 100000,
    MAX_BUCKETS_PER_SAMPLE = 32,
    MAX_LATENESS_BUCKETS = 64,
};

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

static void cut_at_edges(struct rule_bucket *bucket, const struct time_range *range,
                         uint64_t time_us)
{
    size_t count = SEARCH_COUNT_UP_TO(&range->parts, (time_us + 1) * NS_PER_US - 1);
    if (count < range->parts.count)
        bucket->end_us = MIN(bucket->end_us, range->parts.items[count].start_ns / NS_PER_US);
    if (count > 0) {
        const struct time_range_part *part = &range->parts.items[count - 1];
        uint64_t end_us = part->end_ns / NS_PER_US;
        bool is_inside = time_us < end_us;
        bucket->start_us = MAX(bucket->start_us, is_inside ? part->start_ns / NS_PER_US : end_us);
        bucket->end_us = is_inside ? MIN(bucket->end_us, end_us) : bucket->end_us;
    }
}

/* So that what a hitch, start-up or the exit cost stays out of the frames beside it. */
static struct rule_bucket bucket_around(const struct scopes *scopes, uint64_t time_us)
{
    uint64_t tenth_us = time_us - time_us % BUCKET_US;
    struct rule_bucket tenth = {tenth_us, tenth_us + BUCKET_US}, bucket = tenth;
    if (!scopes)
        return tenth;
    cut_at_edges(&bucket, &scopes->ordinary, time_us);
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        cut_at_edges(&bucket, &scopes->ranges[scope], time_us);
    return bucket.start_us <= time_us && time_us < bucket.end_us ? bucket : tenth;
}

/* A thread's samples come nearly in order. A very late one counts for a later bucket. */
static size_t find_or_add_bucket(rule_series *series, struct rule_bucket wanted)
{
    size_t index = series->count;
    for (; index > 0 && series->items[index - 1].start_us >= wanted.start_us; index--) {
        struct rule_bucket *bucket = &series->items[index - 1];
        if (bucket->start_us == wanted.start_us || series->count - index == MAX_LATENESS_BUCKETS) {
            bucket->end_us = MAX(bucket->end_us, wanted.end_us); /* a live range grows */
            return index - 1;
        }
    }
    CHECK_ALLOC(ARRAY_RESERVE(series, series->count + 1));
    memmove(series->items + index + 1, series->items + index,
            (series->count - index) * sizeof *series->items);
    series->count++;
    series->items[index] = wanted;
    return index;
}

uint32_t rule_times_add(struct rule_times *times, uint32_t tid, uint32_t stage,
                        const struct sample *sample)
{
    rule_series *series =
        FIND_OR_ADD(&times->series_by_key, key_of(tid, stage), &times->series, (rule_series){0});

    uint64_t start_us = subtract_or_zero(sample->time_us, sample->weight_us);
    for (int i = 1; start_us < sample->time_us; i++) {
        struct rule_bucket bucket = bucket_around(times->scopes, start_us);
        uint64_t us = sample->time_us - start_us;
        if (i < MAX_BUCKETS_PER_SAMPLE)
            us = MIN(us, bucket.end_us - start_us);
        size_t index = find_or_add_bucket(series, bucket);
        series->items[index].us += us;
        start_us += us;
    }
    return (uint32_t)(series - times->series.items);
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
    size_t first =
        SEARCH_COUNT_UP_TO(series, subtract_or_zero(extent.start_ns / NS_PER_US, BUCKET_US));
    first = subtract_or_zero(first, 1);
    size_t end = SEARCH_COUNT_UP_TO(series, extent.end_ns / NS_PER_US);
    uint64_t ns = 0;
    for (size_t i = first; i < end; i++) {
        const struct rule_bucket *bucket = &series->items[i];
        uint64_t overlap_ns =
            time_range_overlap_ns(range, bucket->start_us * NS_PER_US, bucket->end_us * NS_PER_US);
        ns += bucket->us * overlap_ns / (bucket->end_us - bucket->start_us);
    }
    return ns;
}
