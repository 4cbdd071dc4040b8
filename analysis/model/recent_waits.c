#include "analysis/model/recent_waits.h"

#include <string.h>

#include "common/util/checked_alloc.h"
#include "common/util/search.h"

#define REMEMBERED_NS (25 * NS_PER_S)

enum {
    MAX_DISORDER = 256, /* how many later items one may arrive behind */
    FEW_THREADS = 256,
    MAX_PREEMPTED_US = (1 << 30) - 1,
};

static uint64_t end_at(const char *items, size_t index, size_t size)
{
    uint64_t end_ns;
    memcpy(&end_ns, items + index * size, sizeof end_ns);
    return end_ns;
}

/* Returns the new count. The list has room for one more. Its older half goes once it is stale. */
static size_t insert(const struct recent_waits *waits, void *list, size_t count, const void *item,
                     size_t size)
{
    char *items = list;
    uint64_t end_ns = end_at(item, 0, size);
    if (count > 1 && end_ns > waits->gap_end_ns + NS_PER_S &&
        end_at(items, count / 2, size) + REMEMBERED_NS < end_ns) {
        memmove(items, items + count / 2 * size, (count - count / 2) * size);
        count -= count / 2;
    }
    size_t index = count;
    for (; index > 0 && end_at(items, index - 1, size) > end_ns; index--) {
        if (count - index == MAX_DISORDER)
            return count;
    }
    memmove(items + (index + 1) * size, items + index * size, (count - index) * size);
    memcpy(items + index * size, item, size);
    return count + 1;
}

#define INSERT(waits, list, item)                                                           \
    do {                                                                                    \
        CHECK_ALLOC(ARRAY_RESERVE(list, (list)->count + 1));                                \
        (list)->count = insert(waits, (list)->items, (list)->count, &(item), sizeof(item)); \
    } while (0)

#define LAST_END_NS(list) ((list)->count ? (list)->items[(list)->count - 1].end_ns : 0)

static uint64_t last_end_ns(const struct recent_thread *thread)
{
    uint64_t calls_ns = MAX(LAST_END_NS(&thread->slow_calls), LAST_END_NS(&thread->short_calls));
    uint64_t waits_ns = MAX(LAST_END_NS(&thread->switches), LAST_END_NS(&thread->owners));
    return MAX(calls_ns, waits_ns);
}

static void finish_thread(struct recent_thread *thread)
{
    ARRAY_FINISH(&thread->slow_calls);
    ARRAY_FINISH(&thread->short_calls);
    ARRAY_FINISH(&thread->switches);
    ARRAY_FINISH(&thread->owners);
}

/* A thread's lists grow stale only as it adds to them, which a dead one never does. */
static void forget_silent_threads(struct recent_waits *waits, uint64_t now_ns)
{
    if (waits->threads.count < 2 * waits->threads_kept + FEW_THREADS ||
        now_ns <= waits->gap_end_ns + NS_PER_S)
        return;
    size_t kept = 0;
    map_clear(&waits->threads_by_tid);
    ARRAY_FOR_EACH (thread, &waits->threads) {
        if (last_end_ns(thread) + REMEMBERED_NS < now_ns) {
            finish_thread(thread);
            continue;
        }
        *CHECK_ALLOC(map_insert(&waits->threads_by_tid, thread->tid)) = kept + 1;
        waits->threads.items[kept++] = *thread;
    }
    waits->threads.count = waits->threads_kept = kept;
}

static struct recent_thread *thread_of(struct recent_waits *waits,
                                       const struct collector_context *context, uint32_t tid)
{
    /* Each of its lists begins with room for several items. */
    if (!map_find(&waits->threads_by_tid, tid))
        budget_take_memory(context->budget, 8 * sizeof(struct recent_thread));
    return FIND_OR_ADD(&waits->threads_by_tid, tid, &waits->threads, (struct recent_thread){tid});
}

/* NULL if the capture does not define it. */
static struct recent_thread *caller_of(struct recent_waits *waits, const struct cpu_profile *cpu,
                                       const struct collector_context *context, uint32_t id)
{
    const uint64_t *index = map_find(&cpu->threads_by_id, id);
    return index ? thread_of(waits, context, cpu->threads.items[*index - 1].tid) : NULL;
}

static bool is_command(const struct cpu_profile *cpu, uint32_t command)
{
    return command < cpu->commands.count && cpu->commands.items[command].name;
}

static void add_slow_call(struct recent_waits *waits, const struct cpu_profile *cpu,
                          const struct collector_context *context, const struct record *record)
{
    struct slow_call_record slow;
    if (!record_decode(record, slow_call_record_code, &slow) || !is_command(cpu, slow.command))
        return;
    struct recent_thread *thread = caller_of(waits, cpu, context, slow.thread);
    struct recent_call call = {slow.start_ns + slow.duration_ns, slow.start_ns, slow.command};
    if (thread)
        INSERT(waits, &thread->slow_calls, call);
}

static bool add_short_calls(struct recent_waits *waits, const struct cpu_profile *cpu,
                            const struct collector_context *context, const struct record *record)
{
    struct short_calls_record batch;
    if (!record_decode(record, short_calls_record_code, &batch))
        return false;
    struct recent_thread *thread = caller_of(waits, cpu, context, batch.thread);
    for (uint32_t i = 0; thread && i < batch.count; i++) {
        const struct short_call *listed = &batch.calls[i];
        struct recent_call call = {(listed->start_us + listed->duration_us) * NS_PER_US,
                                   listed->start_us * NS_PER_US, listed->command};
        if (is_command(cpu, call.command))
            INSERT(waits, &thread->short_calls, call);
    }
    return true;
}

static bool add_switches(struct recent_waits *waits, const struct collector_context *context,
                         const struct record *record)
{
    struct switches_record batch;
    if (!record_decode(record, switches_record_code, &batch))
        return false;
    struct recent_thread *thread = thread_of(waits, context, batch.tid);
    uint64_t end_us = batch.start_us;
    for (uint32_t i = 0; i < batch.count; i++) {
        const struct core_interval *interval = &batch.intervals[i];
        uint32_t preempted_us =
            interval->state == CORE_PREEMPTED ? interval->duration_us : interval->preempted_us;
        uint32_t blocked_us =
            interval->state == CORE_BLOCKED ? interval->duration_us : interval->blocked_us;
        end_us += interval->duration_us;
        struct recent_switch kept = {end_us * NS_PER_US, interval->duration_us, blocked_us,
                                     MIN(preempted_us, MAX_PREEMPTED_US), interval->state};
        INSERT(waits, &thread->switches, kept);
    }
    return true;
}

static bool add_owner(struct recent_waits *waits, const struct collector_context *context,
                      const struct record *record)
{
    struct mutex_wait_record wait;
    if (!record_decode(record, mutex_wait_record_code, &wait))
        return false;
    struct recent_thread *thread = thread_of(waits, context, wait.tid);
    struct recent_owner owner = {wait.time_us * NS_PER_US, wait.owner_tid};
    INSERT(waits, &thread->owners, owner);
    return true;
}

void recent_waits_add_spans(struct recent_waits *waits, const struct gpu_spans_record *work)
{
    for (uint32_t i = 0; i < work->span_count;) {
        uint64_t start_ns = work->spans[i].start_ns;
        struct gpu_batch batch = {start_ns, start_ns, work->submit_ns, work->frame, work->queue};
        for (; i < work->span_count && work->spans[i].start_ns <= batch.end_ns + GPU_BATCH_GAP_NS;
             i++) {
            batch.start_ns = MIN(batch.start_ns, work->spans[i].start_ns);
            batch.end_ns = MAX(batch.end_ns, work->spans[i].start_ns + work->spans[i].duration_ns);
        }
        INSERT(waits, &waits->batches, batch);
    }
}

static void show(struct recent_waits *waits, const struct cpu_profile *cpu, struct display display)
{
    struct display last = recent_waits_display(waits, UINT64_MAX);
    display.since_ns = cpu->slice_start_ns;
    if (display.mode != last.mode || display.period_ns != last.period_ns)
        CHECK_ALLOC(ARRAY_PUSH(&waits->displays, display));
}

static bool add_display(struct recent_waits *waits, const struct cpu_profile *cpu,
                        const struct record *record)
{
    struct display_record mode;
    if (!record_decode(record, display_record_code, &mode))
        return false;
    struct display display = {.mode = mode.mode};
    if (mode.mode == PRESENT_MODE_FIFO && mode.refresh_ns <= NS_PER_S)
        display.period_ns = mode.refresh_ns * MAX(mode.interval, 1);
    *FIND_OR_ADD(&waits->surfaces_by_id, mode.surface, &waits->surfaces, display) = display;
    if (!waits->main_surface || waits->main_surface == mode.surface + UINT64_C(1))
        show(waits, cpu, display);
    return true;
}

static void add_surface(struct recent_waits *waits, const struct cpu_profile *cpu,
                        const struct record *record)
{
    struct surface_record surface;
    if (!record_decode(record, surface_record_code, &surface) || surface.frames == 0)
        return;
    waits->main_surface = surface.id + UINT64_C(1);
    const uint64_t *index = map_find(&waits->surfaces_by_id, surface.id);
    show(waits, cpu, index ? waits->surfaces.items[*index - 1] : (struct display){0});
}

bool recent_waits_add(struct recent_waits *waits, const struct cpu_profile *cpu,
                      const struct collector_context *context, const struct record *record)
{
    switch (record->kind) {
    case RECORD_SHORT_CALLS:
        return add_short_calls(waits, cpu, context, record);
    case RECORD_SWITCHES:
        return add_switches(waits, context, record);
    case RECORD_MUTEX_WAIT:
        return add_owner(waits, context, record);
    case RECORD_DISPLAY:
        return add_display(waits, cpu, record);
    case RECORD_SLOW_CALL:
        add_slow_call(waits, cpu, context, record);
        return true;
    case RECORD_SLICE:
        forget_silent_threads(waits, cpu->slice_start_ns);
        return true;
    case RECORD_SURFACE:
        add_surface(waits, cpu, record);
        return true;
    default:
        return true;
    }
}

const struct recent_thread *recent_waits_thread(const struct recent_waits *waits, uint32_t tid)
{
    const uint64_t *index = map_find(&waits->threads_by_tid, tid);
    return index ? &waits->threads.items[*index - 1] : NULL;
}

struct display recent_waits_display(const struct recent_waits *waits, uint64_t time_ns)
{
    size_t count = SEARCH_COUNT_UP_TO(&waits->displays, time_ns);
    return count ? waits->displays.items[count - 1] : (struct display){0};
}

void recent_waits_finish(struct recent_waits *waits)
{
    ARRAY_FOR_EACH (thread, &waits->threads)
        finish_thread(thread);
    ARRAY_FINISH(&waits->threads);
    map_finish(&waits->threads_by_tid);
    ARRAY_FINISH(&waits->batches);
    ARRAY_FINISH(&waits->displays);
    ARRAY_FINISH(&waits->surfaces);
    map_finish(&waits->surfaces_by_id);
}
