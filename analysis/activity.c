#include "analysis/activity.h"

#include <string.h>

#include "analysis/must.h"
#include "analysis/profile.h"

enum {
    BIN_US = 200000,
    UNSAMPLED_REPORT_US = 1000000, /* about how often the sampler reports such a thread */
    MAX_GAP_BINS = 18000,          /* so that a wrong time cannot ask for all memory */
    MAX_STRETCH = 16,              /* of running time, by waiting for a core */
};

enum wait_kind wait_kind_of(const struct call_tree *tree, uint32_t node)
{
    static const char *const of_threads[] = {"cond", "futex", "sem_", "mutex", "rwlock", "join"};
    enum wait_kind kind = WAIT_SYSTEM;
    for (; tree->nodes.items[node].parent; node = tree->nodes.items[node].parent) {
        const struct tree_function *function = call_tree_function_of(tree, node);
        if (!function->is_plumbing || function->is_hook)
            break;
        if (strstr(function->name, "sleep"))
            return WAIT_SLEEP;
        /* Programs reach futexes through syscall(). */
        if (function->kind == FUNCTION_MARKER || strcmp(function->name, "syscall") == 0)
            kind = WAIT_THREAD;
        for (size_t i = 0; i < COUNT_OF(of_threads); i++) {
            if (strstr(function->name, of_threads[i]))
                kind = WAIT_THREAD;
        }
    }
    return kind;
}

static bool is_asleep(struct activity *activity, const struct call_tree *tree, uint32_t node)
{
    uint8_t *kind = MUST(ARRAY_AT(&activity->wait_kinds, node));
    if (*kind == WAIT_UNKNOWN)
        *kind = wait_kind_of(tree, node);
    return *kind == WAIT_SLEEP;
}

/* NULL for a time that is long before or after all others. */
static struct activity_bin *bin_at(struct thread_activity *thread, uint64_t number)
{
    if (thread->bins.count == 0)
        thread->first_bin = subtract_or_zero(number, 1);
    uint64_t place = number - thread->first_bin;
    if (LIKELY(place < thread->bins.count))
        return &thread->bins.items[place];
    return place < thread->bins.count + MAX_GAP_BINS ? MUST(ARRAY_AT(&thread->bins, place)) : NULL;
}

/* Spreads a stretch of time over its bins. `shares` are in thousandths of it. */
static void add_time(struct thread_activity *thread, uint64_t start_us, uint64_t end_us,
                     struct activity_bin shares)
{
    while (start_us < end_us) {
        uint32_t us = (uint32_t)MIN(end_us - start_us, BIN_US - start_us % BIN_US);
        struct activity_bin *bin = bin_at(thread, start_us / BIN_US);
        if (bin) {
            bin->running_us += us * shares.running_us / 1000;
            bin->blocked_us += us * shares.blocked_us / 1000;
            bin->asleep_us += us * shares.asleep_us / 1000;
        }
        start_us += us;
    }
}

static void add_sample(struct activity *activity, const struct call_tree *tree,
                       const struct recent_sample *sample)
{
    uint32_t index = tree->nodes.items[sample->node].thread;
    uint32_t *place = index < activity->places.count ? &activity->places.items[index]
                                                     : MUST(ARRAY_AT(&activity->places, index));
    if (!*place &&
        MUST(ARRAY_PUSH(&activity->threads, (struct thread_activity){.is_sampled = true})))
        *place = (uint32_t)activity->threads.count;
    struct thread_activity *thread = &activity->threads.items[*place - 1];
    thread->tid = tree->threads.items[index].tid;
    thread->name = tree->threads.items[index].name;

    struct activity_bin shares = {.running_us = 1000};
    if (sample->blocked)
        shares = (struct activity_bin){
            0, 1000,
            sample->stage == STAGE_APP && is_asleep(activity, tree, sample->node) ? 1000 : 0};
    add_time(thread, subtract_or_zero(sample->time_us, sample->weight_us), sample->time_us, shares);
}

static void add_unsampled(struct activity *activity, const struct unsampled_thread_record *record,
                          const char *name)
{
    size_t place = PLACE_OF(&activity->unsampled_by_tid, record->tid, &activity->threads,
                            (struct thread_activity){record->tid});
    struct thread_activity *thread = &activity->threads.items[place];
    thread->name = name;

    uint64_t end_us = record->time_ns / NS_PER_US;
    uint64_t running_us = MIN(record->running_ns / NS_PER_US, UINT32_MAX);
    uint64_t start_us =
        MAX(thread->reported_us, subtract_or_zero(end_us, MAX(running_us, UNSAMPLED_REPORT_US)));
    if (start_us < end_us)
        add_time(
            thread, start_us, end_us,
            (struct activity_bin){(uint32_t)MIN(running_us * 1000 / (end_us - start_us), 1000)});
    thread->reported_us = end_us;
}

void activity_add(struct profile *profile, const struct record *record)
{
    struct activity *activity = &profile->activity;
    const struct sample_spans *spans = samples_spans(profile->samples);
    for (; activity->samples_seen < spans->recent_count; activity->samples_seen++)
        add_sample(activity, spans->tree, &spans->recent[activity->samples_seen % RECENT_SAMPLES]);

    struct unsampled_thread_record unsampled;
    if (record->kind == RECORD_UNSAMPLED_THREAD &&
        record_decode(record, unsampled_thread_record_code, &unsampled))
        add_unsampled(activity, &unsampled, run_info_keep(&profile->run, unsampled.name));
}

struct activity_sum activity_between(const struct thread_activity *thread, uint64_t start_ns,
                                     uint64_t end_ns)
{
    struct activity_sum sum = {0};
    uint64_t start_us = start_ns / NS_PER_US, end_us = end_ns / NS_PER_US;
    for (uint64_t number = MAX(start_us / BIN_US, thread->first_bin);
         number < thread->first_bin + thread->bins.count && number * BIN_US < end_us; number++) {
        const struct activity_bin *bin = &thread->bins.items[number - thread->first_bin];
        uint64_t overlap_us = MIN(end_us, (number + 1) * BIN_US) - MAX(start_us, number * BIN_US);
        double ms_per_us = (double)overlap_us / BIN_US / 1000;
        uint64_t awake_us = thread->is_sampled ? MIN(subtract_or_zero(BIN_US, bin->blocked_us),
                                                     (uint64_t)bin->running_us * MAX_STRETCH)
                                               : bin->running_us;
        sum.running_ms += ms_per_us * bin->running_us;
        sum.asleep_ms += ms_per_us * bin->asleep_us;
        sum.awake_ms += ms_per_us * (double)awake_us;
    }
    return sum;
}

void activity_finish(struct activity *activity)
{
    ARRAY_FOR_EACH (thread, &activity->threads)
        ARRAY_FINISH(&thread->bins);
    ARRAY_FINISH(&activity->threads);
    ARRAY_FINISH(&activity->places);
    ARRAY_FINISH(&activity->wait_kinds);
    map_finish(&activity->unsampled_by_tid);
}
