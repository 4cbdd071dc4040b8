#include "analysis/diagnosis/bottleneck.h"

#include "analysis/diagnosis/time_breakdown.h"

/* Shares of a frame. */
#define SATURATED 0.88
#define EXPLAINED 0.8
#define MOSTLY 0.7
#define SPARE 0.03
#define NOTABLE 0.2

#define STEADY_FRAMES 0.6
#define SHORTEST_PACED_MS 1.9

enum {
    FRAMES_FOR_A_RATE = 10
};

struct bottleneck_search {
    const struct model *model;
    const struct window_summary *summary;
    struct time_breakdown breakdown;
    struct bottleneck *result;
};

static double share(const struct bottleneck_search *search, double ms)
{
    return ms / search->breakdown.frame_ms;
}

static double work_share(const struct bottleneck_search *search,
                         const struct thread_breakdown *thread)
{
    return share(search, thread_breakdown_work_ms(thread));
}

static const char *label_of(const struct bottleneck_search *search,
                            const struct thread_breakdown *thread)
{
    return thread_label(search->model->labels, thread->tid, thread->name);
}

static bool is_steady(const struct window_summary *summary)
{
    return summary->frame.count >= FRAMES_FOR_A_RATE && summary->steady_share >= STEADY_FRAMES &&
           summary->frame.ms >= SHORTEST_PACED_MS;
}

static bool has_rate(const struct window_summary *summary, const double *rates, size_t count,
                     double tolerance)
{
    for (size_t i = 0; i < count; i++) {
        if (fabs(summary->frame.ms * rates[i] / 1000 - 1) <= tolerance ||
            fabs(summary->median_ms * rates[i] / 1000 - 1) <= tolerance)
            return is_steady(summary);
    }
    return false;
}

static bool has_display_rate(const struct window_summary *summary)
{
    static const double rates[] = {30, 50, 60, 72, 75, 90, 100, 120, 144, 165, 240, 360};
    return has_rate(summary, rates, COUNT_OF(rates), 0.01);
}

/* Work hardly ever takes just this long by chance. 60.0988 is the NES and SNES. */
static bool has_exact_rate(const struct window_summary *summary)
{
    static const double rates[] = {29.97, 30, 59.94, 60, 60.0988, 120, 144};
    return has_rate(summary, rates, COUNT_OF(rates), 0.001);
}

static void decide(struct bottleneck_search *search, enum bound bound,
                   enum bottleneck_reason reason, const struct thread_breakdown *thread)
{
    const struct time_breakdown *breakdown = &search->breakdown;
    struct bottleneck *result = search->result;
    result->bound = bound;
    result->reason = reason;
    result->thread.name = label_of(search, thread);
    result->thread.tid = thread->tid;
    result->thread.app_ms = thread->app_ms;
    result->thread.driver_ms = thread->driver_ms;
    result->thread.running_ms = thread->average ? thread->average->running_ms : NAN;
    result->thread.runnable_ms = thread->runnable_ms;
    result->cores_overloaded = share(search, thread->runnable_ms) >= NOTABLE;

    double busiest = work_share(search, &breakdown->busiest);
    if (!result->software_gpu || thread == &breakdown->non_api)
        busiest = fmax(busiest, work_share(search, &breakdown->non_api));
    result->cpu_headroom = fmax(1 - busiest, 0);
    if (!isnan(breakdown->gpu_ms))
        result->gpu_headroom = fmax(1 - share(search, breakdown->gpu_ms), 0);
}

/* With the call in which the thread most likely waits. */
static struct bottleneck_wait wait_in_call(const struct bottleneck_search *search,
                                           const struct thread_breakdown *thread)
{
    double ms = thread->gpu_wait_ms + thread->api_idle_ms;
    const double *stage_ms = thread->average->stage_ms;
    enum stage stage = stage_ms[STAGE_WAIT] > stage_ms[STAGE_PRESENT] ? STAGE_WAIT : STAGE_PRESENT;
    if (2 * stage_ms[stage] < ms)
        stage = longest_api_stage(stage_ms, true);
    const char *command = cpu_costliest_command(search->model->cpu, stage);
    return (struct bottleneck_wait){label_of(search, thread), command, .ms = ms};
}

static struct bottleneck_wait wait_outside_api(const struct bottleneck_search *search,
                                               const struct thread_breakdown *thread)
{
    return (struct bottleneck_wait){label_of(search, thread), .ms = thread->app_idle_ms};
}

/* Where the time that is not work goes. */
static struct bottleneck_wait find_idle_time(const struct bottleneck_search *search)
{
    const struct time_breakdown *breakdown = &search->breakdown;
    const struct thread_breakdown *sleeper =
        breakdown->sleeper.name ? &breakdown->sleeper : &breakdown->non_api;
    if (share(search, breakdown->waiter.api_idle_ms) >= NOTABLE &&
        breakdown->waiter.api_idle_ms > breakdown->sleeper.asleep_ms)
        return wait_in_call(search, &breakdown->waiter);
    if (share(search, sleeper->asleep_ms) >= SPARE)
        return (struct bottleneck_wait){label_of(search, sleeper), .is_sleep = true,
                                        .ms = sleeper->asleep_ms};
    return wait_outside_api(search, &breakdown->busiest);
}

static void decide_paced(struct bottleneck_search *search)
{
    search->result->wait = find_idle_time(search);
    decide(search, BOUND_PACED, REASON_LIMITER, &search->breakdown.busiest);
}

static void decide_gpu(struct bottleneck_search *search)
{
    if (share(search, search->breakdown.waiter.gpu_wait_ms) >= SPARE)
        search->result->wait = wait_in_call(search, &search->breakdown.waiter);
    decide(search, BOUND_GPU, REASON_GPU_BUSY, &search->breakdown.busiest);
}

static void decide_cpu(struct bottleneck_search *search)
{
    const struct thread_breakdown *thread = &search->breakdown.busiest;
    enum bound bound = thread->driver_ms > thread->app_ms ? BOUND_CPU_DRIVER : BOUND_CPU_APP;
    if (work_share(search, thread) < MOSTLY &&
        2 * thread->runnable_ms > thread_breakdown_work_ms(thread) &&
        share(search, thread->runnable_ms) >= NOTABLE)
        decide(search, BOUND_UNKNOWN, REASON_THREAD_PREEMPTED, thread);
    else
        decide(search, bound, REASON_THREAD_BUSY, thread);
}

/* It is the driver's thread if the others wait for it inside calls, and else the program's. */
static bool try_non_api_thread(struct bottleneck_search *search)
{
    const struct thread_breakdown *caller = &search->breakdown.busiest;
    bool in_driver = caller->gpu_wait_ms + caller->api_idle_ms > caller->app_idle_ms;
    if (in_driver && isnan(search->breakdown.gpu_ms) && search->result->software_gpu)
        return false;
    search->result->wait =
        in_driver ? wait_in_call(search, caller) : wait_outside_api(search, caller);
    decide(search, in_driver ? BOUND_CPU_DRIVER : BOUND_CPU_APP, REASON_NON_API_THREAD_BUSY,
           &search->breakdown.non_api);
    return true;
}

static bool try_idle(struct bottleneck_search *search)
{
    const struct window_summary *summary = search->summary;
    bool holds = 2 * summary->gaps_ms + summary->idle_end_ms >= summary->frame.ms;
    if (holds)
        decide(search, BOUND_IDLE, REASON_DRAWS_ON_CHANGE, &search->breakdown.busiest);
    return holds;
}

/* A limiter that sleeps, or a display's rate with time to spare. */
static bool try_plainly_paced(struct bottleneck_search *search)
{
    const struct time_breakdown *breakdown = &search->breakdown;
    double most = fmax(work_share(search, &breakdown->busiest), share(search, breakdown->gpu_ms));
    bool sleeps = share(search, breakdown->sleeper.asleep_ms) >= NOTABLE &&
                  fmax(most, work_share(search, &breakdown->non_api)) < SATURATED;
    bool has_time =
        has_display_rate(search->summary) &&
        fmax(work_share(search, &breakdown->fullest) +
                 share(search, breakdown->fullest.gpu_wait_ms),
             most) < (has_exact_rate(search->summary) ? 1 - SPARE : EXPLAINED) &&
        (has_exact_rate(search->summary) || work_share(search, &breakdown->non_api) < SATURATED);
    if (!sleeps && !has_time)
        return false;
    decide_paced(search);
    return true;
}

static bool try_saturated_gpu(struct bottleneck_search *search)
{
    bool holds = share(search, search->breakdown.gpu_ms) >= SATURATED &&
                 work_share(search, &search->breakdown.busiest) < SATURATED;
    if (holds)
        decide_gpu(search);
    return holds;
}

static bool try_saturated_thread(struct bottleneck_search *search)
{
    if (work_share(search, &search->breakdown.busiest) < SATURATED)
        return false;
    if (has_exact_rate(search->summary))
        decide(search, BOUND_PACED, REASON_SPINNING_LIMITER, &search->breakdown.busiest);
    else
        decide_cpu(search);
    return true;
}

/* One thread works and then waits for the GPU, so the frame is the sum of the two. */
static bool try_cpu_then_gpu(struct bottleneck_search *search)
{
    const struct thread_breakdown *thread = &search->breakdown.fullest;
    if (work_share(search, thread) + share(search, thread->gpu_wait_ms) < EXPLAINED)
        return false;
    if (thread->gpu_wait_ms > thread_breakdown_work_ms(&search->breakdown.busiest))
        decide_gpu(search);
    else
        decide_cpu(search);
    search->result->cpu_and_gpu_take_turns = search->result->bound != BOUND_UNKNOWN &&
                                             share(search, thread->gpu_wait_ms) >= NOTABLE &&
                                             work_share(search, thread) >= NOTABLE;
    return true;
}

static bool try_saturated_non_api_thread(struct bottleneck_search *search)
{
    return work_share(search, &search->breakdown.non_api) >= SATURATED &&
           try_non_api_thread(search);
}

static double sum_of_parts_ms(const struct bottleneck_search *search)
{
    const struct time_breakdown *breakdown = &search->breakdown;
    /* A software driver's threads are the GPU. */
    double others_ms = search->result->software_gpu
                           ? fmax(breakdown->non_api.app_ms, breakdown->gpu_ms)
                           : breakdown->non_api.app_ms + fmax(breakdown->gpu_ms, 0);
    return breakdown->app_ms + breakdown->driver_ms + others_ms;
}

/* Even frames at any rate, with a wait that nothing measured explains. */
static bool try_steadily_idle(struct bottleneck_search *search)
{
    const struct time_breakdown *breakdown = &search->breakdown;
    bool sleeps = share(search, breakdown->non_api.asleep_ms) >= NOTABLE &&
                  breakdown->non_api.app_ms >= thread_breakdown_work_ms(&breakdown->busiest);
    bool waits_for_display = !isnan(breakdown->gpu_ms) &&
                             share(search, breakdown->waiter.api_idle_ms) >= 1 - EXPLAINED &&
                             share(search, sum_of_parts_ms(search)) < EXPLAINED;
    bool holds = sleeps || (is_steady(search->summary) && waits_for_display) ||
                 has_display_rate(search->summary);
    if (holds)
        decide_paced(search);
    return holds;
}

static bool try_turns(struct bottleneck_search *search)
{
    const struct time_breakdown *breakdown = &search->breakdown;
    if (share(search, sum_of_parts_ms(search)) < EXPLAINED)
        return false;
    double work_ms = thread_breakdown_work_ms(&breakdown->busiest);
    bool non_api_is_gpu =
        search->result->software_gpu && 2 * breakdown->gpu_ms > breakdown->non_api.app_ms;
    if (!non_api_is_gpu && breakdown->non_api.app_ms > fmax(work_ms, breakdown->gpu_ms)) {
        if (!try_non_api_thread(search))
            return false;
    } else if (breakdown->gpu_ms > work_ms) {
        decide_gpu(search);
    } else {
        decide_cpu(search);
    }
    search->result->all_parts_take_turns = search->result->bound != BOUND_UNKNOWN;
    return true;
}

static void decide_unknown(struct bottleneck_search *search)
{
    const struct time_breakdown *breakdown = &search->breakdown;
    enum bottleneck_reason reason = breakdown->has_samples ? REASON_UNEXPLAINED : REASON_NO_SAMPLES;
    if (isnan(breakdown->gpu_ms) && share(search, breakdown->waiter.api_idle_ms) >= NOTABLE)
        reason = REASON_NO_GPU_TIMES;
    search->result->wait = find_idle_time(search);
    decide(search, BOUND_UNKNOWN, reason, &breakdown->busiest);
}

static void apply_rules(struct bottleneck_search *search)
{
    static bool (*const rules[])(struct bottleneck_search *) = {
        try_idle,          try_plainly_paced,
        try_saturated_gpu, try_saturated_thread,
        try_cpu_then_gpu,  try_saturated_non_api_thread,
        try_steadily_idle, try_turns,
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i](search))
            return;
    }
    decide_unknown(search);
}

struct bottleneck bottleneck_find(const struct model *model, const struct window_summary *summary)
{
    struct time_breakdown breakdown = time_breakdown_of(model, summary);
    struct bottleneck result = {.frame_ms = breakdown.frame_ms,
                                .median_ms = summary->median_ms,
                                .gpu_ms = breakdown.gpu_ms,
                                .software_gpu = gpu_is_software(model->gpu),
                                .cpu_headroom = NAN,
                                .gpu_headroom = NAN};
    if (summary->rhythm_share >= NOTABLE) {
        result.rhythm = summary->rhythm;
        result.rhythm_share = summary->rhythm_share;
    }
    if (!(breakdown.frame_ms > 0) && summary->rest_ms + summary->idle_end_ms > 0) {
        result.bound = BOUND_IDLE;
        result.reason =
            2 * summary->paused_ms > summary->rest_ms ? REASON_PAUSED : REASON_NOTHING_TO_DRAW;
    } else if (!(breakdown.frame_ms > 0)) {
        result.reason = model->frames->all.count ? REASON_NO_NORMAL_FRAMES : REASON_NO_FRAMES;
    } else if (!breakdown.busiest.name) {
        result.reason = REASON_NO_THREAD_TIMES;
    } else {
        apply_rules(&(struct bottleneck_search){model, summary, breakdown, &result});
    }
    return result;
}
