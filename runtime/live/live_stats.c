#include "runtime/live/live_stats.h"

#include <stdatomic.h>
#include <string.h>

#include "common/capture/hitch_rule.h"
#include "common/os/lock.h"
#include "common/util/map.h"
#include "common/util/sweep.h"
#include "runtime/process/process.h"

enum {
    FRAME_SLOTS = RECENT_FRAMES + 1, /* one is for the frame in progress */
    PENDING_SPANS = 1024,
    MAX_RULE_TIMES = 4096, /* threads that have ended never collect theirs */
};

static void add_gpu_busy(void *context, const struct interval *span);

static os_mutex lock = OS_MUTEX_INIT;

static struct window_totals open_second;
static uint64_t latest_frames_ns[HITCH_REACH + 1]; /* the newest last */

/* The open window. */
static struct window_totals totals;
static struct interval pending_spans[PENDING_SPANS];
static struct sweep gpu_sweep = {pending_spans, PENDING_SPANS, .visit = add_gpu_busy};
static uint64_t gpu_covered_until_ns;
static struct map rule_ns_by_thread_and_stage;
static const char *rule_names[STAGE_RULES_MAX_STAGES + 1];
static struct rule_stages open_rule_stages; /* the ticker's */

/* For the panel. */
static struct recent_frame frames[FRAME_SLOTS];
static uint64_t frames_ended;
static _Atomic uint64_t vsync_period_ns;
static struct rule_stages last_rule_stages;

void live_stats_add_thread_frame(uint64_t index, const struct thread_frame_record *thread)
{
    os_mutex_lock(&lock);
    struct recent_frame *frame = &frames[index % FRAME_SLOTS];
    uint64_t calls_ns = 0, waits_ns = 0;
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++) {
        uint64_t ns = thread->stages[stage].self_ns;
        frame->stage_ns[stage] += ns;
        calls_ns += stage_is_waiting(stage) ? 0 : ns;
        waits_ns += stage_is_waiting(stage) ? ns : 0;
    }
    frame->upload_bytes += thread->stages[STAGE_UPLOAD].bytes;

    /* GL also waits in draws and clears, which shows where they outlast all running time. */
    uint64_t runnable_ns = thread->time.runnable_ns == NOT_MEASURED ? 0 : thread->time.runnable_ns;
    waits_ns += subtract_or_zero(subtract_or_zero(calls_ns, thread->working_ns), runnable_ns);
    frame->call_wait_ns = MAX(frame->call_wait_ns, waits_ns);
    if (thread->working_ns >= frame->longest_working_ns) {
        frame->longest_working_ns = thread->working_ns;
        frame->stage_ns[STAGE_APP] = thread->stages[STAGE_APP].self_ns;
        frame->busiest_calls_ns = calls_ns;
        frame->busiest_runnable_ns = runnable_ns;
    }
    frame->light |= thread->time.light;
    os_mutex_unlock(&lock);
}

static void add_gpu_busy(void *context, const struct interval *span)
{
    (void)context;
    uint64_t ns = sweep_cover(&gpu_covered_until_ns, span);
    totals.gpu_span_count++;
    totals.gpu_ns += ns;
    open_second.gpu_span_count++;
    open_second.gpu_ns += ns;
}

void live_stats_add_gpu(const struct gpu_spans_record *work)
{
    os_mutex_lock(&lock);
    struct recent_frame *frame = &frames[work->frame % FRAME_SLOTS];
    for (const struct gpu_span *span = work->spans; span < work->spans + work->span_count; span++) {
        struct interval busy = {span->start_ns, span->start_ns + span->duration_ns};
        sweep_add(&gpu_sweep, busy);
        if (frame->index == work->frame)
            frame->gpu_ns = (frame->gpu_ns == NOT_MEASURED ? 0 : frame->gpu_ns) +
                            sweep_cover(&frame->gpu_covered_until_ns, &busy);
    }
    os_mutex_unlock(&lock);
}

static void count_frame(struct window_totals *sum, const struct frame_record *frame)
{
    sum->frame_count++;
    if (frame->index > 0) {
        sum->timed_count++;
        sum->frame_ns += frame->duration_ns;
        sum->longest_frame_ns = MAX(sum->longest_frame_ns, frame->duration_ns);
    }
    if (frame->index > 0 && frame->cpu_ns != NOT_MEASURED) {
        sum->cpu_count++;
        sum->cpu_ns += frame->cpu_ns;
    }
}

static bool judge_frame_locked(const struct frame_record *frame)
{
    memmove(latest_frames_ns, latest_frames_ns + 1, HITCH_REACH * sizeof *latest_frames_ns);
    latest_frames_ns[HITCH_REACH] = frame->duration_ns;
    /* Without frame 0. */
    size_t count = MIN(frame->index, HITCH_REACH + 1);
    return count > 1 &&
           hitch_rule_is_hitch(latest_frames_ns + HITCH_REACH + 1 - count, count, count - 1,
                               (uint64_t)(process_settings()->stall_ms * NS_PER_MS));
}

void live_stats_add_frame(const struct frame_record *frame)
{
    os_mutex_lock(&lock);
    count_frame(&totals, frame);
    count_frame(&open_second, frame);
    if (process_settings()->keep_s > 0)
        open_second.hitch_count += judge_frame_locked(frame);
    frames[frame->index % FRAME_SLOTS].duration_ns = frame->duration_ns;
    frames[frame->index % FRAME_SLOTS].cpu_ns = frame->cpu_ns;
    frames_ended = frame->index + 1;
    frames[frames_ended % FRAME_SLOTS] =
        (struct recent_frame){.index = frames_ended, .gpu_ns = NOT_MEASURED};
    os_mutex_unlock(&lock);
}

void live_stats_set_refresh(uint64_t refresh_ns)
{
    atomic_store_explicit(&vsync_period_ns, refresh_ns, memory_order_relaxed);
}

static uint64_t rule_key(os_thread_id tid, uint32_t stage)
{
    return (uint64_t)tid << 32 | stage;
}

void live_stats_add_rule_time(os_thread_id tid, uint32_t stage, const char *name, uint64_t ns)
{
    os_mutex_lock(&lock);
    rule_names[stage] = name;
    if (rule_ns_by_thread_and_stage.count > MAX_RULE_TIMES)
        map_clear(&rule_ns_by_thread_and_stage);
    uint64_t *sum_ns = map_insert(&rule_ns_by_thread_and_stage, rule_key(tid, stage));
    if (sum_ns)
        *sum_ns += ns;
    os_mutex_unlock(&lock);
}

static void add_rule_stage(struct rule_stages *stages, const char *name, uint64_t ns)
{
    size_t i = 0;
    while (i < stages->count && stages->items[i].name != name)
        i++;
    if (i == LIVE_RULE_STAGES)
        return;
    stages->count = MAX(stages->count, i + 1);
    stages->items[i].name = name;
    stages->items[i].ns += ns;
}

static struct rule_stages take_rule_times(os_thread_id tid)
{
    struct rule_stages rules = {0};
    os_mutex_lock(&lock);
    for (uint32_t stage = 1; stage <= STAGE_RULES_MAX_STAGES; stage++) {
        const uint64_t *ns = map_find(&rule_ns_by_thread_and_stage, rule_key(tid, stage));
        if (ns)
            add_rule_stage(&rules, rule_names[stage], *ns);
        map_remove(&rule_ns_by_thread_and_stage, rule_key(tid, stage));
    }
    os_mutex_unlock(&lock);
    return rules;
}

bool live_stats_end_thread_window(os_thread_id tid, struct thread_window *window,
                                  struct rule_stages *rules)
{
    *rules = take_rule_times(tid);
    bool was_in_api = false;
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
        was_in_api |= window->stages[stage].count || window->stages[stage].self_ns;
    if (!was_in_api || rules->count == 0)
        return was_in_api;

    uint64_t *app_ns = &window->stages[STAGE_APP].self_ns, claimed_ns = 0;
    for (size_t i = 0; i < rules->count; i++)
        claimed_ns += rules->items[i].ns;
    for (struct rule_stage *rule = rules->items; rule < rules->items + rules->count; rule++) {
        rule->ns = scale_to_fit(rule->ns, claimed_ns, *app_ns);
        add_rule_stage(&open_rule_stages, rule->name, rule->ns);
    }
    *app_ns = subtract_or_zero(*app_ns, claimed_ns);
    add_rule_stage(&open_rule_stages, stage_name(STAGE_APP), *app_ns);
    return true;
}

struct window_totals live_stats_end_window(void)
{
    os_mutex_lock(&lock);
    sweep_flush(&gpu_sweep);
    struct window_totals ended = totals;
    totals = (struct window_totals){0};
    if (ended.frame_count > 0) {
        last_rule_stages = open_rule_stages;
        open_rule_stages = (struct rule_stages){0};
        for (size_t i = 0; i < last_rule_stages.count; i++)
            last_rule_stages.items[i].ns /= ended.frame_count;
    }
    os_mutex_unlock(&lock);
    return ended;
}

struct window_totals live_stats_end_second(void)
{
    os_mutex_lock(&lock);
    sweep_flush(&gpu_sweep);
    struct window_totals ended = open_second;
    open_second = (struct window_totals){0};
    os_mutex_unlock(&lock);
    return ended;
}

void live_stats_copy_recent(struct recent *recent)
{
    os_mutex_lock(&lock);
    recent->count = MIN(frames_ended, RECENT_FRAMES);
    for (size_t i = 0; i < recent->count; i++)
        recent->frames[i] = frames[(frames_ended - recent->count + i) % FRAME_SLOTS];
    recent->rule_stages = last_rule_stages;
    recent->refresh_ns = atomic_load_explicit(&vsync_period_ns, memory_order_relaxed);
    os_mutex_unlock(&lock);
}
