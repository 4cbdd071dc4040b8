#include "analysis/diagnosis/bottleneck.h"

/* Shares of a frame. */
#define MOSTLY 0.7
#define FULL 0.95
#define SKEWED 0.1

struct thread_work {
    const struct path_part *part; /* its longest, or NULL if no thread works on the path */
    double ms[PATH_PREEMPTED + 1];
};

static double work_ms(const struct thread_work *work)
{
    return work->ms[PATH_APP] + work->ms[PATH_DRIVER] + work->ms[PATH_PREEMPTED];
}

/* The thread with most work on a summarised path. */
static struct thread_work find_main_worker(const struct path *summary)
{
    struct thread_work most = {0};
    ARRAY_FOR_EACH (part, &summary->parts) {
        struct thread_work work = {part};
        ARRAY_FOR_EACH (other, &summary->parts) {
            if (path_kind_is_work(other->kind) && other->tid == part->tid)
                work.ms[other->kind] = other->ms;
        }
        if (path_kind_is_work(part->kind) && work_ms(&work) > work_ms(&most))
            most = work;
    }
    return most;
}

static const char *label_of(const struct model *model, const struct path_part *part)
{
    return thread_label(model->labels, part->tid, part->thread);
}

static struct bottleneck_wait describe_wait(const struct model *model, const struct path_part *part)
{
    const char *command =
        part->stage == STAGE_APP ? NULL : cpu_costliest_command(model->cpu, part->stage);
    if (run_info_is_unwrapped(model->run, part->stage))
        command = UNWRAPPED_NAME;
    return (struct bottleneck_wait){label_of(model, part), command, part->wait, part->spins,
                                    part->ms};
}

/* The path has the GPU's time, of which the thread waits only a part. */
static struct bottleneck_wait describe_wait_for_gpu(const struct model *model,
                                                    const struct window_summary *summary,
                                                    const struct path_part *part)
{
    struct bottleneck_wait wait = describe_wait(model, part);
    ARRAY_FOR_EACH (thread, &summary->frame.threads) {
        if (model->cpu->threads.items[thread->thread].tid == part->tid)
            wait.ms =
                fmin(wait.ms, thread->stage_ms[run_info_recorded_stage(model->run, part->stage)]);
    }
    return wait;
}

static void describe_worker(struct bottleneck *result, const struct model *model,
                            const struct thread_work *work)
{
    /* The wait for a core goes with the work that it held up. */
    double running_ms = work->ms[PATH_APP] + work->ms[PATH_DRIVER];
    double scale = running_ms > 0 ? work_ms(work) / running_ms : 0;
    result->thread.name = label_of(model, work->part);
    result->thread.rival = work->part->rival;
    result->thread.tid = work->part->tid;
    result->thread.calls_api = work->part->calls_api;
    result->thread.driver_ms = scale * work->ms[PATH_DRIVER];
    result->thread.app_ms = work_ms(work) - result->thread.driver_ms;
    result->thread.running_ms = running_ms;
    result->thread.runnable_ms = work->ms[PATH_PREEMPTED];
    result->cores_overloaded = work->ms[PATH_PREEMPTED] >= PATH_NOTABLE * result->frame_ms;
}

static void decide(struct bottleneck *result, enum bound bound, enum bottleneck_reason reason)
{
    result->bound = bound;
    result->reason = reason;
}

static const struct path_part *longer_of(const struct path *path, enum path_kind first,
                                         enum path_kind second)
{
    const struct path_part *a = path_longest(path, first), *b = path_longest(path, second);
    return !b || (a && a->ms >= b->ms) ? a : b;
}

static void decide_either(struct bottleneck *result, enum bottleneck_reason reason,
                          const struct path_part *part)
{
    result->thread.rival = part->rival;
    decide(result, BOUND_UNKNOWN, reason);
}

/* Work that is only thought to take turns with the main worker's: its rival would be the limit. */
static const struct path_part *find_uncertain_worker(const struct bottleneck *result,
                                                     const struct thread_work *work)
{
    if (!work->part || work->part->rival || work_ms(work) >= MOSTLY * result->frame_ms)
        return NULL;
    ARRAY_FOR_EACH (part, &result->path.parts) {
        if (part->kind == PATH_APP && part->rival && part->ms >= PATH_NOTABLE * result->frame_ms)
            return part;
    }
    return NULL;
}

/* Without wrappers and samples, the driver's time lies in `app`. */
static bool may_hide_driver(const struct bottleneck *result, const struct model *model,
                            const struct thread_work *work)
{
    return result->thread.calls_api && work->ms[PATH_DRIVER] <= work->ms[PATH_APP] &&
           !run_info_wraps(model->run, STAGE_UNWRAPPED) && !samples_recent(model->samples)->count;
}

static void decide_thread(struct bottleneck *result, const struct model *model,
                          const struct window_summary *summary, const struct thread_work *work)
{
    double runnable_ms = work->ms[PATH_PREEMPTED];
    bool is_clocked = summary->clocked_share > 0.5 && !result->misses_refresh;
    const struct path_part *other = find_uncertain_worker(result, work);
    if (is_clocked && work_ms(work) < PATH_SATURATED * result->frame_ms)
        decide(result, BOUND_PACED, REASON_LIMITER);
    else if (is_clocked && result->thread.calls_api)
        decide(result, BOUND_PACED, REASON_SPINNING_LIMITER);
    else if (runnable_ms >
             (work_ms(work) < MOSTLY * result->frame_ms ? 0.5 : MOSTLY) * work_ms(work))
        decide(result, BOUND_UNKNOWN, REASON_THREAD_PREEMPTED);
    else if (other)
        decide_either(result, REASON_THREAD_OR_OTHER, other);
    else if (may_hide_driver(result, model, work))
        decide(result, BOUND_UNKNOWN, REASON_PROGRAM_OR_DRIVER);
    else
        decide(result,
               work->ms[PATH_DRIVER] > work->ms[PATH_APP] ? BOUND_CPU_DRIVER : BOUND_CPU_APP,
               REASON_THREAD_BUSY);
}

static void decide_wait(struct bottleneck *result, const struct model *model,
                        const struct path_part *part)
{
    enum bottleneck_reason reason =
        samples_recent(model->samples)->count ? REASON_UNEXPLAINED : REASON_NO_SAMPLES;
    if (part->kind == PATH_BLOCKED)
        reason = REASON_BLOCKED;
    else if (part->stage != STAGE_APP && isnan(result->gpu_ms))
        reason = REASON_NO_GPU_TIMES;
    result->wait = describe_wait(model, part);
    if (part->rival) {
        decide_either(result, REASON_THREAD_OR_CLOCK, part);
        return;
    }
    decide(result, BOUND_UNKNOWN, reason);

    /* Neither the GPU nor a clock holds the call, which leaves a GL driver's own thread. */
    if (reason == REASON_NO_SAMPLES && part->stage != STAGE_APP && !result->software_gpu &&
        !model->cpu->uses_api[API_VULKAN]) {
        decide(result, BOUND_CPU_DRIVER, REASON_BLOCKED_IN_DRIVER);
        result->path.parts.items[part - result->path.parts.items] =
            (struct path_part){PATH_DRIVER, part->stage, .is_inferred = true, .ms = part->ms};
    }
}

/* A thread that waits this long for something unseen may have all the time it needs. */
static bool may_hide_limit(const struct bottleneck *result)
{
    const struct path_part *wait = path_longest(&result->path, PATH_UNKNOWN);
    return wait && wait->stage == STAGE_APP && wait->ms >= PATH_NOTABLE * result->frame_ms;
}

/* A wait until a time makes up for any work that is saved, so it decides even if it is short. */
static void judge_path(struct bottleneck *result, const struct model *model,
                       const struct window_summary *summary, const struct thread_work *work)
{
    const struct path *path = &result->path;
    double frame_ms = result->frame_ms, gpu_ms = path_kind_ms(path, PATH_GPU);
    double display_ms = path_kind_ms(path, PATH_DISPLAY);
    double limiter_ms = path_kind_ms(path, PATH_LIMITER);
    double waiting_ms = path_kind_ms(path, PATH_BLOCKED) + path_kind_ms(path, PATH_UNKNOWN);
    result->misses_refresh = summary->missing_share > 0.5 && limiter_ms < PATH_SPARE * frame_ms &&
                             fmax(gpu_ms, work_ms(work)) > result->refresh_ms / 2 &&
                             frame_ms - display_ms - waiting_ms > result->refresh_ms;

    if (display_ms + limiter_ms >= PATH_SPARE * frame_ms && !result->misses_refresh) {
        result->wait = describe_wait(model, longer_of(path, PATH_DISPLAY, PATH_LIMITER));
        decide(result, BOUND_PACED, REASON_LIMITER);
    } else if (waiting_ms > fmax(gpu_ms, work_ms(work)) ||
               (gpu_ms <= work_ms(work) && may_hide_limit(result))) {
        decide_wait(result, model, longer_of(path, PATH_BLOCKED, PATH_UNKNOWN));
    } else if (gpu_ms <= work_ms(work)) {
        decide_thread(result, model, summary, work);
    } else if (summary->clocked_share - summary->doubtful_share > 0.5 &&
               result->gpu_ms < FULL * frame_ms && !result->misses_refresh) {
        decide(result, BOUND_PACED, REASON_LIMITER);
    } else {
        result->wait = describe_wait_for_gpu(model, summary, path_longest(path, PATH_GPU));
        decide(result, BOUND_GPU, REASON_GPU_BUSY);
    }
    result->cpu_and_gpu_take_turns = (result->bound == BOUND_GPU || bound_is_cpu(result->bound)) &&
                                     fmin(gpu_ms, work_ms(work)) >= PATH_NOTABLE * frame_ms;
}

static void judge_frames(struct bottleneck *result, const struct model *model,
                         const struct window_summary *summary)
{
    result->path = path_summarise(&summary->path);
    budget_take_steps(model->budget, 4 * summary->path.parts.count * result->path.parts.count);
    struct thread_work work = find_main_worker(&result->path);
    if (work.part)
        describe_worker(result, model, &work);

    /* In a software driver a GL pass lasts for as long as the program takes to make it. */
    if (result->software_gpu && !model->cpu->uses_api[API_VULKAN] &&
        path_kind_ms(&result->path, PATH_GPU) < fmin(work_ms(&work), result->gpu_ms))
        result->gpu_ms = path_kind_ms(&result->path, PATH_GPU);

    if (2 * summary->gaps_ms + summary->idle_end_ms >= result->frame_ms)
        decide(result, BOUND_IDLE, REASON_DRAWS_ON_CHANGE);
    else
        judge_path(result, model, summary, &work);

    if (result->reason != REASON_SPINNING_LIMITER)
        result->cpu_headroom =
            fmax(1 - fmax(summary->path.busiest_ms, work_ms(&work)) / result->frame_ms, 0);
    if (!isnan(result->gpu_ms))
        result->gpu_headroom = fmax(1 - result->gpu_ms / result->frame_ms, 0);
}

static bool has_thread_times(const struct window_summary *summary)
{
    ARRAY_FOR_EACH (thread, &summary->frame.threads) {
        if (!isnan(thread->working_ms))
            return summary->path.ms > 0;
    }
    return false;
}

/* A limiter makes up for its errors, so its mean is exact. Vsync's median is, and a rhythm's. */
static double find_paced_ms(const struct window_summary *summary)
{
    return summary->clocked_share > 0.5 && summary->display.mode != PRESENT_MODE_FIFO &&
                   summary->rhythm_share < 0.5 &&
                   fabs(summary->frame.ms / summary->median_ms - 1) < SKEWED
               ? summary->frame.ms
               : summary->median_ms;
}

struct bottleneck bottleneck_find(const struct model *model, const struct window_summary *summary)
{
    struct bottleneck result = {.frame_ms = summary->frame.ms,
                                .paced_ms = find_paced_ms(summary),
                                .gpu_ms = summary->frame.gpu_ms,
                                .refresh_ms = ms_of(summary->display.period_ns),
                                .has_vsync = summary->display.mode == PRESENT_MODE_FIFO,
                                .software_gpu = gpu_is_software(model->gpu),
                                .has_samples =
                                    model->outline->long_frames.has_samples_of_api_threads,
                                .cpu_headroom = NAN,
                                .gpu_headroom = NAN,
                                .cpu_mhz = spread_mean(&summary->cpu_mhz),
                                .gpu_mhz = spread_mean(&summary->gpu_mhz)};
    if (summary->rhythm_share >= PATH_NOTABLE) {
        result.rhythm = summary->rhythm;
        result.rhythm_share = summary->rhythm_share;
    }
    if (!(result.frame_ms > 0) && summary->rest_ms + summary->idle_end_ms > 0) {
        result.bound = BOUND_IDLE;
        result.reason =
            2 * summary->paused_ms > summary->rest_ms ? REASON_PAUSED : REASON_NOTHING_TO_DRAW;
    } else if (!(result.frame_ms > 0)) {
        result.reason = model->frames->all.count ? REASON_NO_NORMAL_FRAMES : REASON_NO_FRAMES;
    } else if (!has_thread_times(summary)) {
        result.reason = REASON_NO_THREAD_TIMES;
    } else {
        judge_frames(&result, model, summary);
    }
    return result;
}
