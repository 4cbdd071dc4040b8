#include "analysis/rule_times.h"

enum {
    BUCKET_US = 100000,
    MAX_BUCKETS_PER_SAMPLE = 32,
};

void rule_times_finish(struct rule_times *times)
{
    ARRAY_FOR_EACH (series, &times->series) {
        ARRAY_FINISH(&series->buckets);
        ARRAY_FINISH(&series->us);
    }
    ARRAY_FINISH(&times->series);
    map_finish(&times->series_by_tid);
}

static size_t count_buckets_before(const struct rule_series *series, uint64_t bucket)
{
    size_t low = 0, high = series->buckets.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (series->buckets.items[middle] < bucket)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A thread's samples come nearly in order. A late one goes to the next bucket that there is. */
static uint32_t *find_row(struct rule_series *series, uint64_t bucket, uint32_t stage_count)
{
    size_t count = series->buckets.count;
    size_t index = count && series->buckets.items[count - 1] == bucket
                       ? count - 1
                       : count_buckets_before(series, bucket);
    if (index == count && (!ARRAY_AT(&series->us, (count + 1) * stage_count - 1) ||
                           !ARRAY_PUSH(&series->buckets, bucket)))
        return NULL;
    return series->us.items + index * stage_count;
}

void rule_times_add(struct rule_times *times, uint32_t tid, uint32_t stage,
                    const struct sample *sample)
{
    uint64_t *number = map_insert(&times->series_by_tid, tid);
    if (number && !*number && ARRAY_AT(&times->series, times->series.count))
        *number = times->series.count;
    if (!number || !*number)
        return;

    uint64_t start_us = subtract_or_zero(sample->time_us, sample->weight_us);
    for (int i = 1; start_us < sample->time_us; i++) {
        uint64_t bucket = start_us / BUCKET_US, us = sample->time_us - start_us;
        if (i < MAX_BUCKETS_PER_SAMPLE)
            us = MIN(us, BUCKET_US - start_us % BUCKET_US);
        uint32_t *row = find_row(&times->series.items[*number - 1], bucket, times->stage_count);
        if (row)
            row[stage - 1] += (uint32_t)us;
        start_us += us;
    }
}

void rule_times_sum(const struct rule_times *times, uint32_t tid, uint64_t start_ns,
                    uint64_t end_ns, uint64_t *ns)
{
    const uint64_t *number = map_find(&times->series_by_tid, tid);
    if (!number || !*number)
        return;
    const struct rule_series *series = &times->series.items[*number - 1];
    uint64_t start_us = start_ns / NS_PER_US, end_us = end_ns / NS_PER_US;
    for (size_t i = count_buckets_before(series, start_us / BUCKET_US); i < series->buckets.count;
         i++) {
        uint64_t bucket_us = series->buckets.items[i] * BUCKET_US;
        if (bucket_us >= end_us)
            break;
        uint64_t overlap_us =
            subtract_or_zero(MIN(end_us, bucket_us + BUCKET_US), MAX(start_us, bucket_us));
        for (uint32_t stage = 0; stage < times->stage_count; stage++)
            ns[stage] += series->us.items[i * times->stage_count + stage] * NS_PER_US * overlap_us /
                         BUCKET_US;
    }
}
