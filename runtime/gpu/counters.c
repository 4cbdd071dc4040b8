#include "runtime/gpu/counters.h"

#include <math.h>

#include "common/os/lock.h"
#include "common/util/array.h"
#include "common/util/map.h"
#include "common/util/string_set.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"

static os_mutex lock = OS_MUTEX_INIT;
static struct string_set names[COUNTER_SOURCE_COUNT];
static bool is_level[COUNTER_SOURCE_COUNT][COUNTER_LIMIT];

/* Until they are sent, a counter's sum stands at its id. The map has indices, plus one. */
static ARRAY(struct counter_sums_record) labels;
static struct map labels_by_key;

uint32_t counters_define(struct counter_record counter)
{
    if (recording_has_ended())
        return NO_COUNTER;
    os_mutex_lock(&lock);
    struct string_set *known = &names[counter.source];
    uint32_t number = string_set_find(known, counter.name);
    if (!number && known->strings.count < COUNTER_LIMIT &&
        (number = string_set_add(known, counter.name))) {
        counter.id = number - 1;
        is_level[counter.source][counter.id] = counter.is_level;
        record_queue_send_once(RECORD_COUNTER, counter_record_code, &counter);
    }
    os_mutex_unlock(&lock);
    return number ? number - 1 : NO_COUNTER;
}

static struct counter_sums_record *sums_of_locked(enum counter_source source, uint32_t label)
{
    uint64_t *index = map_insert(&labels_by_key, (uint64_t)source << 32 | label);
    struct counter_sums_record *added = index && !*index ? ARRAY_AT(&labels, labels.count) : NULL;
    if (added) {
        added->source = source;
        added->label = label;
        *index = labels.count;
    }
    return index && *index ? &labels.items[*index - 1] : NULL;
}

void counters_add(enum counter_source source, struct counted_pass pass, uint32_t count,
                  const uint32_t *ids, const double *values)
{
    if (recording_has_ended())
        return;
    os_mutex_lock(&lock);
    struct counter_sums_record *sums = sums_of_locked(source, pass.label);
    self_stats_add_drops(DROP_GPU_COUNTERS, !sums);
    if (sums) {
        sums->passes++;
        sums->pixels = add_measured(sums->pixels, pass.pixels);
    }
    uint64_t ns = MAX(pass.ns, 1);
    for (uint32_t i = 0; sums && i < count; i++) {
        if (ids[i] == NO_COUNTER)
            continue;
        struct counter_sum *sum = &sums->sums[ids[i]];
        double total = sum->total + values[i] * (is_level[source][ids[i]] ? (double)ns : 1);
        if (real_is_storable(total))
            *sum = (struct counter_sum){ids[i], sum->passes + 1, sum->ns + ns, total};
    }
    os_mutex_unlock(&lock);
}

static uint32_t statistic_ids[STATISTIC_COUNT];

static void define_statistics(void)
{
    for (int i = 0; i < STATISTIC_COUNT; i++)
        statistic_ids[i] = counters_define(statistic_describe(i));
}

void counters_add_statistics(struct counted_pass pass, const uint64_t values[STATISTIC_COUNT])
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, define_statistics);
    double real[STATISTIC_COUNT];
    for (int i = 0; i < STATISTIC_COUNT; i++)
        real[i] = values[i] == NOT_MEASURED ? NAN : (double)values[i];
    counters_add(SOURCE_STATISTICS, pass, STATISTIC_COUNT, statistic_ids, real);
}

void counters_send(void)
{
    os_mutex_lock(&lock);
    ARRAY_FOR_EACH (sums, &labels) {
        for (uint32_t id = 0; id < COUNTER_LIMIT; id++) {
            if (sums->sums[id].passes)
                sums->sums[sums->count++] = sums->sums[id];
        }
        record_queue_send(RECORD_COUNTER_SUMS, counter_sums_record_code, sums);
    }
    labels.count = 0;
    map_clear(&labels_by_key);
    os_mutex_unlock(&lock);
}
