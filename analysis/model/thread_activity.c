#include "analysis/model/thread_activity.h"

#include <string.h>

#include "analysis/model/brief_threads.h"
#include "analysis/model/unwrapped_calls.h"
#include "common/util/checked_alloc.h"

enum {
    BIN_US = 200000,
    MAX_LATENESS_BINS = 64,
};

enum wait_kind wait_kind_of(const struct call_tree *tree, uint32_t node)
{
    unsigned kind = WAIT_SYSTEM;
    for (; tree->nodes.items[node].parent; node = tree->nodes.items[node].parent) {
        const struct tree_function *function = call_tree_function_of(tree, node);
        if (!function->is_system || function->is_hook)
            break;
        unsigned named = function->kind == FUNCTION_MARKER
                             ? WAIT_THREAD
                             : system_function_wait_kind(function->name);
        kind = MAX(kind, named);
    }
    return kind % WAIT_OF_WINDOWS;
}

enum wait_kind thread_activity_wait_kind(const struct thread_activity *activity, uint32_t node)
{
    return node < activity->wait_kinds.count ? activity->wait_kinds.items[node] : WAIT_UNKNOWN;
}

bool stack_is_polling(const struct call_tree *tree, uint32_t node)
{
    if (call_tree_is_kernel(tree, node))
        node = tree->nodes.items[node].parent;
    const struct tree_function *function = call_tree_function_of(tree, node);
    if (!function->module)
        return false;
    return strcmp(tree->modules.items[function->module].path, VDSO_MODULE_NAME) == 0 ||
           (function->is_system && system_function_polls(function->name));
}

_Static_assert(CAPTURE_TIME_LIMIT_NS / NS_PER_US / BIN_US <= UINT32_MAX, "a bin's number fits");

/* Links it in after the thread's bin `later`, or for 0 as its latest. */
static struct activity_bin *add_bin(struct thread_activity *activity,
                                    struct resource_budget *budget, uint32_t thread,
                                    uint32_t number, uint32_t later)
{
    uint64_t *first = CHECK_ALLOC(map_insert(&activity->bins_by_number, number));
    budget_take_memory(budget, sizeof(struct activity_bin) + (*first ? 0 : MAP_ENTRY_BYTES));

    struct activity_bin *bin = CHECK_ALLOC(ARRAY_AT(&activity->bins, activity->bins.count));
    uint32_t *link = later ? &activity->bins.items[later - 1].earlier
                           : &activity->threads.items[thread].latest_bin;
    *bin = (struct activity_bin){number, thread, *link, (uint32_t)*first};
    *link = (uint32_t)activity->bins.count;
    *first = *link;
    return bin;
}

/* NULL for a time that is long before the thread's latest. */
static struct activity_bin *bin_at(struct thread_activity *activity, struct resource_budget *budget,
                                   uint32_t thread, uint32_t number)
{
    struct activity_bin *bins = activity->bins.items;
    uint32_t later = 0, link = activity->threads.items[thread].latest_bin;
    for (int age = 0; link && bins[link - 1].number >= number; age++) {
        if (LIKELY(bins[link - 1].number == number))
            return &bins[link - 1];
        if (age == MAX_LATENESS_BINS)
            return NULL;
        later = link;
        link = bins[link - 1].earlier;
    }
    return add_bin(activity, budget, thread, number, later);
}

/*
 * Spreads an interval over its bins. The thread ran for `thousandths` of it. One longer than
 * any sample is means that the whole process stood still, and lies in no normal frame.
 */
static void add_time(struct thread_activity *activity, struct resource_budget *budget,
                     uint32_t thread, uint64_t start_us, uint64_t end_us, uint32_t thousandths)
{
    start_us = MAX(start_us, subtract_or_zero(end_us, SAMPLE_MAX_LATENESS_US));
    while (start_us < end_us) {
        uint32_t us = (uint32_t)MIN(end_us - start_us, BIN_US - start_us % BIN_US);
        struct activity_bin *bin = bin_at(activity, budget, thread, (uint32_t)(start_us / BIN_US));
        if (bin)
            bin->running_us += us * thousandths / 1000;
        start_us += us;
    }
}

static void add_wait_kind(struct thread_activity *activity, const struct call_tree *tree,
                          uint32_t node)
{
    uint8_t *kind = CHECK_ALLOC(ARRAY_AT(&activity->wait_kinds, node));
    if (*kind == WAIT_UNKNOWN)
        *kind = wait_kind_of(tree, node);
}

static void add_unsampled(struct thread_activity *activity, const struct collector_context *context,
                          struct unsampled_thread_record *record)
{
    brief_threads_fold_report(record, &activity->unsampled_by_tid);
    size_t index = INDEX_OF(&activity->unsampled_by_tid, record->tid, &activity->threads,
                            (struct activity_thread){record->tid});
    struct activity_thread *thread = &activity->threads.items[index];
    thread->name = keep_string(context->strings, record->name);

    uint64_t end_us = record->time_ns / NS_PER_US;
    uint64_t running_us = MIN(record->running_ns / NS_PER_US, UINT32_MAX);
    uint64_t start_us =
        MAX(thread->reported_us,
            subtract_or_zero(end_us, MAX(running_us, UNSAMPLED_REPORT_NS / NS_PER_US)));
    if (start_us < end_us)
        add_time(activity, context->budget, (uint32_t)index, start_us, end_us,
                 (uint32_t)MIN(running_us * 1000 / (end_us - start_us), 1000));
    thread->reported_us = end_us;
}

void thread_activity_add(struct thread_activity *activity, const struct recent_samples *recent,
                         const struct collector_context *context, const struct record *record)
{
    /* So that the cache misses of a batch overlap. */
    for (uint64_t i = activity->samples_seen; i < recent->count; i++) {
        uint32_t node = recent_samples_get(recent, i)->node;
        if (node < activity->steady_running_us.count)
            __builtin_prefetch(&activity->steady_running_us.items[node]);
    }
    for (; activity->samples_seen < recent->count; activity->samples_seen++) {
        const struct recent_sample *sample = recent_samples_get(recent, activity->samples_seen);
        if (sample->blocked && sample->stage == STAGE_APP)
            add_wait_kind(activity, recent->tree, sample->node);
        if (!sample->blocked && sample->stage != STAGE_UNWRAPPED &&
            time_range_has(&context->scopes->ranges[SCOPE_STEADY],
                           recent_sample_start_us(sample) * NS_PER_US))
            *CHECK_ALLOC(ARRAY_AT(&activity->steady_running_us, sample->node)) += sample->weight_us;
    }

    struct unsampled_thread_record unsampled;
    if (record->kind == RECORD_UNSAMPLED_THREAD &&
        record_decode(record, unsampled_thread_record_code, &unsampled))
        add_unsampled(activity, context, &unsampled);
}

void thread_activity_between(const struct thread_activity *activity, struct resource_budget *budget,
                             uint64_t start_ns, uint64_t end_ns, activity_visitor *visit,
                             void *context)
{
    uint64_t start_us = start_ns / NS_PER_US, end_us = end_ns / NS_PER_US;
    if (activity->bins.count == 0 || start_us >= end_us ||
        !budget_take_steps(budget, (end_us - start_us) / BIN_US * LOOK_UP_STEPS))
        return;

    for (uint64_t number = start_us / BIN_US; number * BIN_US < end_us; number++) {
        uint64_t overlap_us = MIN(end_us, (number + 1) * BIN_US) - MAX(start_us, number * BIN_US);
        const uint64_t *first = map_find(&activity->bins_by_number, number);
        for (uint32_t link = first ? (uint32_t)*first : 0;
             link && budget_take_steps(budget, 4 * LOOK_UP_STEPS);) {
            const struct activity_bin *bin = &activity->bins.items[link - 1];
            visit(context, bin->thread, (double)overlap_us / BIN_US / 1000 * bin->running_us);
            link = bin->beside;
        }
    }
}

void thread_activity_finish(struct thread_activity *activity)
{
    ARRAY_FINISH(&activity->bins);
    map_finish(&activity->bins_by_number);
    ARRAY_FINISH(&activity->threads);
    ARRAY_FINISH(&activity->wait_kinds);
    ARRAY_FINISH(&activity->steady_running_us);
    map_finish(&activity->unsampled_by_tid);
}
