#include "analysis/diagnosis/time_breakdown.h"

#include <math.h>

#include "analysis/profile.h"
#include "common/util/checked_alloc.h"

static struct thread_breakdown divide_thread(const struct frame_average *frame,
                                             const struct thread_average *mix)
{
    double waiting_ms = mix->stage_ms[STAGE_WAIT] + mix->stage_ms[STAGE_PRESENT];
    double app_ms = mix->stage_ms[STAGE_APP];
    double api_ms = fmax(frame->ms - waiting_ms - app_ms, 0);
    double runnable_ms = fmax(mix->runnable_ms, 0);

    /*
     * The scheduler does not say in which stage a thread was blocked or kept from a core. Waiting
     * for a core fills the gaps outside waits first; what is left falls to readbacks, and then to
     * the longer side.
     */
    double gap_ms = fmax(app_ms + api_ms - mix->working_ms, 0);
    double blocked_ms = fmax(gap_ms - runnable_ms, 0);
    double api_blocked_ms = api_ms > app_ms ? fmin(blocked_ms, api_ms)
                                            : fmax(fmin(blocked_ms, mix->stage_ms[STAGE_READBACK]),
                                                   blocked_ms - app_ms);

    double idle_ms = waiting_ms + api_blocked_ms;
    double gpu_wait_ms = isnan(frame->gpu_ms) ? 0 : fmin(idle_ms, frame->gpu_ms);
    /* Drivers do work of their own inside presents. */
    double awake_ms = fmax(mix->running_ms - mix->working_ms, 0) + fmax(runnable_ms - gap_ms, 0);
    double presenting_ms =
        fmin(fmin(awake_ms, mix->stage_ms[STAGE_PRESENT]), idle_ms - gpu_wait_ms);
    return (struct thread_breakdown){
        .mix = mix,
        .app_ms = fmax(app_ms - (blocked_ms - api_blocked_ms), 0),
        .driver_ms = api_ms - api_blocked_ms + presenting_ms,
        .runnable_ms = runnable_ms,
        .gpu_wait_ms = gpu_wait_ms,
        .api_idle_ms = idle_ms - gpu_wait_ms - presenting_ms,
        .app_idle_ms = blocked_ms - api_blocked_ms,
    };
}

static const struct thread_activity *activity_of(const struct profile *profile,
                                                 const struct sampled_load *sampled)
{
    return &profile->activity.threads.items[sampled->thread];
}

/* From the tid of each thread that calls the API to the nanoseconds that it sleeps. */
static struct map find_callers(const struct profile *profile, const struct window_summary *load)
{
    struct map callers = {0};
    ARRAY_FOR_EACH (mix, &load->mix.threads)
        CHECK_ALLOC(map_insert(&callers, profile->cpu.threads.items[mix->thread].tid));
    ARRAY_FOR_EACH (sampled, &load->sampled) {
        uint64_t *asleep_ns = map_find(&callers, activity_of(profile, sampled)->tid);
        if (asleep_ns)
            *asleep_ns += whole_number_of(sampled->sum.asleep_ms * NS_PER_MS);
    }
    return callers;
}

static void add_caller(struct time_breakdown *demand, const struct thread_breakdown *thread)
{
    double work_ms = thread_breakdown_work_ms(thread);
    demand->app_ms += thread->app_ms;
    demand->driver_ms += thread->driver_ms;

    if (!demand->busiest.name || work_ms > thread_breakdown_work_ms(&demand->busiest))
        demand->busiest = *thread;
    if (!demand->fullest.name ||
        work_ms + thread->gpu_wait_ms >
            thread_breakdown_work_ms(&demand->fullest) + demand->fullest.gpu_wait_ms)
        demand->fullest = *thread;
    if (!demand->waiter.name || thread->gpu_wait_ms + thread->api_idle_ms >
                                    demand->waiter.gpu_wait_ms + demand->waiter.api_idle_ms)
        demand->waiter = *thread;
    if (thread->asleep_ms > demand->sleeper.asleep_ms &&
        (thread->mix->draws > 0 || thread->mix->stage_ms[STAGE_PRESENT] > 0))
        demand->sleeper = *thread;
}

static void find_outsider(struct time_breakdown *demand, const struct profile *profile,
                          const struct window_summary *load, const struct map *callers)
{
    /* A thread without samples is taken to wait for a core as much as the others do. */
    const struct thread_average *known = demand->busiest.mix;
    double stretch =
        known && known->running_ms > 0 ? 1 + demand->busiest.runnable_ms / known->running_ms : 1;
    ARRAY_FOR_EACH (sampled, &load->sampled) {
        const struct thread_activity *thread = activity_of(profile, sampled);
        double work_ms =
            fmin(sampled->sum.awake_ms * (thread->is_sampled ? 1 : stretch), demand->frame_ms);
        /* Of those that are awake throughout, the one that gets most of a core. */
        bool leads =
            work_ms == demand->outsider.app_ms
                ? work_ms > 0 && work_ms - sampled->sum.running_ms < demand->outsider.runnable_ms
                : work_ms > demand->outsider.app_ms;
        if (leads && !map_find(callers, thread->tid))
            demand->outsider = (struct thread_breakdown){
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
static void discount_gaps(struct time_breakdown *demand, const struct profile *profile)
{
    double work_ms = thread_breakdown_work_ms(&demand->busiest);
    double wait_ms = demand->waiter.gpu_wait_ms;
    if (!profile->uses_api[API_VULKAN] && !isnan(demand->gpu_ms) &&
        (2 * wait_ms < demand->gpu_ms - work_ms ||
         (gpu_is_software(&profile->gpu) && wait_ms < work_ms)))
        demand->gpu_ms = wait_ms;
}

struct time_breakdown time_breakdown_of(const struct profile *profile,
                                        const struct window_summary *load)
{
    struct time_breakdown demand = {load->mix.ms, load->mix.gpu_ms,
                                    .knows_outsiders = load->sampled.count > 0};
    struct map callers = find_callers(profile, load);
    ARRAY_FOR_EACH (mix, &load->mix.threads) {
        if (isnan(mix->working_ms))
            continue;
        struct thread_breakdown thread = divide_thread(&load->mix, mix);
        thread.name = profile->cpu.threads.items[mix->thread].name;
        thread.tid = profile->cpu.threads.items[mix->thread].tid;
        thread.asleep_ms = ms_of(*map_find(&callers, thread.tid));
        add_caller(&demand, &thread);
    }
    find_outsider(&demand, profile, load, &callers);
    map_finish(&callers);
    discount_gaps(&demand, profile);
    return demand;
}
