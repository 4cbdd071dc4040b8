#include "analysis/diagnosis/time_breakdown.h"

#include "common/util/checked_alloc.h"

static struct thread_breakdown break_down_thread(const struct frame_average *frame,
                                                 const struct thread_average *average)
{
    double waiting_ms = average->stage_ms[STAGE_WAIT] + average->stage_ms[STAGE_PRESENT];
    double app_ms = average->stage_ms[STAGE_APP];
    double api_ms = fmax(frame->ms - waiting_ms - app_ms, 0);
    double runnable_ms = fmax(average->runnable_ms, 0);

    /*
     * The scheduler does not say in which stage a thread was blocked or kept from a core. Waiting
     * for a core fills the gaps outside waits first; what is left falls to readbacks, and then to
     * the longer side.
     */
    double gap_ms = fmax(app_ms + api_ms - average->working_ms, 0);
    double blocked_ms = fmax(gap_ms - runnable_ms, 0);
    double api_blocked_ms =
        api_ms > app_ms
            ? fmin(blocked_ms, api_ms)
            : fmax(fmin(blocked_ms, average->stage_ms[STAGE_READBACK]), blocked_ms - app_ms);

    double idle_ms = waiting_ms + api_blocked_ms;
    double gpu_wait_ms = isnan(frame->gpu_ms) ? 0 : fmin(idle_ms, frame->gpu_ms);
    /* Drivers do work of their own inside presents. */
    double awake_ms =
        fmax(average->running_ms - average->working_ms, 0) + fmax(runnable_ms - gap_ms, 0);
    double presenting_ms =
        fmin(fmin(awake_ms, average->stage_ms[STAGE_PRESENT]), idle_ms - gpu_wait_ms);
    return (struct thread_breakdown){
        .average = average,
        .app_ms = fmax(app_ms - (blocked_ms - api_blocked_ms), 0),
        .driver_ms = api_ms - api_blocked_ms + presenting_ms,
        .runnable_ms = runnable_ms,
        .gpu_wait_ms = gpu_wait_ms,
        .api_idle_ms = idle_ms - gpu_wait_ms - presenting_ms,
        .app_idle_ms = blocked_ms - api_blocked_ms,
    };
}

static const struct activity_thread *activity_of(const struct model *model,
                                                 const struct thread_activity_sum *sampled)
{
    return &model->activity->threads.items[sampled->thread];
}

/* From the tid of each thread that calls the API to the nanoseconds that it sleeps. */
static struct map find_callers(const struct model *model, const struct window_summary *summary)
{
    struct map callers = {0};
    ARRAY_FOR_EACH (average, &summary->frame.threads)
        CHECK_ALLOC(map_insert(&callers, model->cpu->threads.items[average->thread].tid));
    ARRAY_FOR_EACH (sampled, &summary->sampled) {
        uint64_t *asleep_ns = map_find(&callers, activity_of(model, sampled)->tid);
        if (asleep_ns)
            *asleep_ns += whole_number_of(sampled->sum.asleep_ms * NS_PER_MS);
    }
    return callers;
}

static void add_caller(struct time_breakdown *breakdown, const struct thread_breakdown *thread)
{
    double work_ms = thread_breakdown_work_ms(thread);
    breakdown->app_ms += thread->app_ms;
    breakdown->driver_ms += thread->driver_ms;

    if (!breakdown->busiest.name || work_ms > thread_breakdown_work_ms(&breakdown->busiest))
        breakdown->busiest = *thread;
    if (!breakdown->fullest.name ||
        work_ms + thread->gpu_wait_ms >
            thread_breakdown_work_ms(&breakdown->fullest) + breakdown->fullest.gpu_wait_ms)
        breakdown->fullest = *thread;
    if (!breakdown->waiter.name ||
        thread->gpu_wait_ms + thread->api_idle_ms >
            breakdown->waiter.gpu_wait_ms + breakdown->waiter.api_idle_ms)
        breakdown->waiter = *thread;
    if (thread->asleep_ms > breakdown->sleeper.asleep_ms &&
        (thread->average->draws > 0 || thread->average->stage_ms[STAGE_PRESENT] > 0))
        breakdown->sleeper = *thread;
}

static void find_non_api_thread(struct time_breakdown *breakdown, const struct model *model,
                                const struct window_summary *summary, const struct map *callers)
{
    /* A thread without samples is taken to wait for a core as much as the others do. */
    const struct thread_average *known = breakdown->busiest.average;
    double slowdown =
        known && known->running_ms > 0 ? 1 + breakdown->busiest.runnable_ms / known->running_ms : 1;
    ARRAY_FOR_EACH (sampled, &summary->sampled) {
        const struct activity_thread *thread = activity_of(model, sampled);
        double work_ms =
            fmin(sampled->sum.awake_ms * (thread->is_sampled ? 1 : slowdown), breakdown->frame_ms);
        /* Of those that are awake throughout, the one that gets most of a core. */
        bool leads =
            work_ms == breakdown->non_api.app_ms
                ? work_ms > 0 && work_ms - sampled->sum.running_ms < breakdown->non_api.runnable_ms
                : work_ms > breakdown->non_api.app_ms;
        if (leads && !map_find(callers, thread->tid))
            breakdown->non_api = (struct thread_breakdown){
                thread->name,
                thread->tid,
                .app_ms = work_ms,
                .runnable_ms = fmax(work_ms - sampled->sum.running_ms, 0),
                .asleep_ms = sampled->sum.asleep_ms,
            };
    }
}

/*
 * A GL pass lasts from its first command to its last, however long the program takes between them.
 * Its time is the GPU's only if some thread then waits for it.
 */
static void discount_gaps(struct time_breakdown *breakdown, const struct model *model)
{
    double work_ms = thread_breakdown_work_ms(&breakdown->busiest);
    double wait_ms = breakdown->waiter.gpu_wait_ms;
    if (!model->cpu->uses_api[API_VULKAN] && !isnan(breakdown->gpu_ms) &&
        (2 * wait_ms < breakdown->gpu_ms - work_ms ||
         (gpu_is_software(model->gpu) && wait_ms < work_ms)))
        breakdown->gpu_ms = wait_ms;
}

struct time_breakdown time_breakdown_of(const struct model *model,
                                        const struct window_summary *summary)
{
    struct time_breakdown breakdown = {summary->frame.ms, summary->frame.gpu_ms,
                                       .has_samples = summary->sampled.count > 0};
    struct map callers = find_callers(model, summary);
    ARRAY_FOR_EACH (average, &summary->frame.threads) {
        if (isnan(average->working_ms))
            continue;
        struct thread_breakdown thread = break_down_thread(&summary->frame, average);
        thread.name = model->cpu->threads.items[average->thread].name;
        thread.tid = model->cpu->threads.items[average->thread].tid;
        thread.asleep_ms = ms_of(*map_find(&callers, thread.tid));
        add_caller(&breakdown, &thread);
    }
    find_non_api_thread(&breakdown, model, summary, &callers);
    map_finish(&callers);
    discount_gaps(&breakdown, model);
    return breakdown;
}
