#include "analysis/diagnosis/hitch_cause.h"

#define NOTABLE_WORK_MS 4.0
#define LEAST_SLOWDOWN 4.0
#define FUNCTION_WORTH_NAMING 0.1 /* of the growth of the first */
#define NOTABLE_DRAWS 10
#define NOTABLE_UPLOAD_BYTES 1e6
#define SLOWEST_UPLOAD_BYTES_PER_MS 2e5 /* decoding and copying on the way */

/* Shares of the excess. */
#define ENOUGH 0.3
#define ENOUGH_IF_SPECIFIC 0.4

/* What one thread spent beyond the normal. Work includes the wait for a core that goes with it. */
struct stage_growth {
    double busy_ms[STAGE_COUNT], idle_ms[STAGE_COUNT];
    double preempted_ms;
    double slowdown; /* by how much waiting for a core may lengthen work */
};

/* The same by cause. */
struct cause_times {
    uint32_t thread;
    double usual_work_ms;
    double slowdown;
    double ms[CAUSE_COUNT];
    double gpu_wait_ms;    /* whichever cause it stands for */
    double app_blocked_ms; /* the part of `blocked` that is outside the API */
};

/* 0 if either is NAN. */
static double increase(double now, double usual)
{
    return fmax(now - usual, 0);
}

/* An estimated amount may hold that of the frames which were recorded ahead. */
static double telling_growth(const struct frame_comparison *comparison)
{
    return comparison->now.work_is_estimated ? SHOWN_WORK_MOST_AHEAD + 1.5 : 2;
}

bool frame_draws_grew(const struct frame_comparison *comparison)
{
    return comparison->usual.count > 0 &&
           comparison->now.draws >=
               telling_growth(comparison) * comparison->usual.draws + NOTABLE_DRAWS;
}

bool frame_upload_grew(const struct frame_comparison *comparison)
{
    double now = comparison->now.upload_bytes, usual = comparison->usual.upload_bytes;
    return now >= telling_growth(comparison) * usual && now - usual >= NOTABLE_UPLOAD_BYTES;
}

bool frame_readback_grew(const struct frame_comparison *comparison)
{
    return comparison->now.readback_bytes >
           telling_growth(comparison) * comparison->usual.readback_bytes;
}

/* The scheduler does not say in which stage a thread ran. Those that grew most come first. */
static void assign_work(struct stage_growth *growth, double work_ms, bool in_waits)
{
    while (work_ms > 0) {
        int longest = -1;
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            if (stage_is_waiting(stage) == in_waits &&
                growth->idle_ms[stage] > (longest < 0 ? 0 : growth->idle_ms[longest]))
                longest = stage;
        }
        if (longest < 0)
            return;
        growth->busy_ms[longest] = fmin(growth->idle_ms[longest], work_ms);
        growth->idle_ms[longest] -= growth->busy_ms[longest];
        work_ms -= growth->busy_ms[longest];
    }
}

static struct stage_growth measure_growth(const struct thread_average *now,
                                          const struct thread_average *usual)
{
    struct stage_growth growth = {
        .slowdown = fmax(LEAST_SLOWDOWN, 2 * usual->runnable_ms / fmax(usual->running_ms, 1))};
    double work_ms = increase(now->working_ms, usual->working_ms);
    double spin_ms =
        increase(now->running_ms - now->working_ms, usual->running_ms - usual->working_ms);
    double running_ms = work_ms + spin_ms,
           runnable_ms = increase(now->runnable_ms, usual->runnable_ms);

    /* On a busy machine, more work brings more waiting for a core, and is still the cause. */
    double caused_ms =
        running_ms >= NOTABLE_WORK_MS ? fmin(runnable_ms, growth.slowdown * running_ms) : 0;
    double total_ms = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        growth.idle_ms[stage] = increase(now->stage_ms[stage], usual->stage_ms[stage]);
        total_ms += growth.idle_ms[stage];
    }
    growth.preempted_ms = fmin(runnable_ms - caused_ms, total_ms);
    for (int stage = 0; stage < STAGE_COUNT && total_ms > 0; stage++)
        growth.idle_ms[stage] *= 1 - growth.preempted_ms / total_ms;

    double scale = running_ms > 0 ? 1 + caused_ms / running_ms : 1;
    assign_work(&growth, isnan(now->working_ms) ? total_ms : work_ms * scale, false);
    assign_work(&growth, spin_ms * scale, true);
    return growth;
}

static bool has_compiled(const struct frame_comparison *comparison, const struct frame_gpu *work)
{
    const struct frame_samples *samples = &comparison->samples;
    if (samples->compiler_growth_ms >= NOTABLE_WORK_MS ||
        samples->generated_growth_ms >= NOTABLE_WORK_MS)
        return 2 * samples->compiler_growth_ms >= samples->generated_growth_ms;
    return work->pipelines_first_used > 0;
}

/* What the GPU's extra time stands for. A software driver compiles in it. */
static enum cause cause_on_gpu(const struct model *model, const struct frame_comparison *comparison)
{
    double transfers_ms = 0, others_ms = 0;
    ARRAY_FOR_EACH (pass, &comparison->awaited.passes) {
        if (pass->kind == GPU_SPAN_TRANSFER)
            transfers_ms += increase(pass->ms, pass->usual_ms);
        else
            others_ms += increase(pass->ms, pass->usual_ms);
    }
    if (transfers_ms > others_ms) {
        if (frame_upload_grew(comparison))
            return CAUSE_UPLOAD;
        return frame_readback_grew(comparison) ? CAUSE_READBACK : CAUSE_GPU;
    }
    bool compiled = gpu_is_software(model->gpu) && has_compiled(comparison, &comparison->awaited);
    return compiled ? CAUSE_COMPILE : CAUSE_GPU;
}

static enum cause cause_of_stage(const struct frame_comparison *comparison, enum stage stage,
                                 bool busy)
{
    if (stage == STAGE_APP)
        return busy ? CAUSE_APP : CAUSE_BLOCKED;
    if (stage == STAGE_COMPILE)
        return CAUSE_COMPILE;
    if (stage == STAGE_UPLOAD)
        return CAUSE_UPLOAD;
    if (stage == STAGE_READBACK || (stage == STAGE_WAIT && frame_readback_grew(comparison)))
        return CAUSE_READBACK;
    if (stage == STAGE_RESOURCES || stage == STAGE_COPY)
        return frame_upload_grew(comparison) ? CAUSE_UPLOAD : CAUSE_DRIVER;
    if (has_compiled(comparison, &comparison->gpu) &&
        (busy || !stage_is_waiting(stage) ||
         comparison->samples.compiler_growth_ms >= NOTABLE_WORK_MS))
        return CAUSE_COMPILE;
    if (stage == STAGE_WAIT && isnan(comparison->usual.gpu_ms))
        return CAUSE_GPU;
    return busy || !stage_is_waiting(stage) ? CAUSE_DRIVER : CAUSE_BLOCKED;
}

/* Any call may wait for the GPU, and waits may spin. A new readback is the cause of its own wait.
 */
static void charge_gpu(struct cause_times *times, struct stage_growth *growth,
                       const struct model *model, const struct frame_comparison *comparison)
{
    double left_ms = increase(comparison->awaited.ms, comparison->usual.gpu_ms);
    for (int stage = STAGE_COUNT - 1; stage > STAGE_APP; stage--) {
        if (stage == STAGE_COMPILE ||
            (stage == STAGE_READBACK && frame_readback_grew(comparison)) ||
            (stage == STAGE_UPLOAD && frame_upload_grew(comparison)))
            continue;
        double idle_ms = fmin(growth->idle_ms[stage], left_ms);
        double spin_ms =
            stage_is_waiting(stage) ? fmin(growth->busy_ms[stage], left_ms - idle_ms) : 0;
        growth->idle_ms[stage] -= idle_ms;
        growth->busy_ms[stage] -= spin_ms;
        left_ms -= idle_ms + spin_ms;
        times->gpu_wait_ms += idle_ms + spin_ms;
        if (idle_ms + spin_ms > 0)
            times->ms[cause_on_gpu(model, comparison)] += idle_ms + spin_ms;
    }
}

static void move_time(struct cause_times *times, enum cause from, enum cause to, double at_most_ms)
{
    double ms = fmin(times->ms[from], at_most_ms);
    times->ms[from] -= ms;
    times->ms[to] += ms;
}

static struct cause_times divide_by_cause(const struct model *model,
                                          const struct frame_comparison *comparison,
                                          const struct thread_average *now)
{
    struct thread_average usual = frame_average_thread(&comparison->usual, now->thread);
    struct stage_growth growth = measure_growth(now, &usual);
    struct cause_times times = {now->thread, usual.working_ms, growth.slowdown,
                                .app_blocked_ms = growth.idle_ms[STAGE_APP]};
    times.ms[CAUSE_PREEMPTED] = growth.preempted_ms;
    charge_gpu(&times, &growth, model, comparison);
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        times.ms[cause_of_stage(comparison, stage, true)] += growth.busy_ms[stage];
        times.ms[cause_of_stage(comparison, stage, false)] += growth.idle_ms[stage];
    }

    /* The program translates shaders and decodes textures before the calls that take them. */
    if (comparison->gpu.pipelines_created || comparison->gpu.pipelines_first_used)
        move_time(&times, CAUSE_APP, CAUSE_COMPILE, 3 * times.ms[CAUSE_COMPILE]);
    if (frame_upload_grew(comparison))
        move_time(&times, CAUSE_APP, CAUSE_UPLOAD,
                  increase(now->upload_bytes, usual.upload_bytes) / SLOWEST_UPLOAD_BYTES_PER_MS *
                      (1 + fmax(now->runnable_ms, 0) / fmax(now->running_ms, 1)));
    return times;
}

/* Unless samples show a sleep or a system call, a blocked thread may be waiting for another. */
static bool may_wait_for_thread(const struct frame_comparison *comparison, uint32_t tid)
{
    const uint64_t *wait = map_find(&comparison->samples.waits_by_tid, tid);
    return !wait || *wait == WAIT_THREAD || *wait == WAIT_LOCK;
}

static const struct frame_thread_samples *
find_non_api_thread(const struct frame_comparison *comparison)
{
    const struct frame_thread_samples *busiest = NULL;
    ARRAY_FOR_EACH (thread, &comparison->samples.threads) {
        if (!thread->calls_api &&
            thread->running_growth_ms > (busiest ? busiest->running_growth_ms : NOTABLE_WORK_MS))
            busiest = thread;
    }
    return busiest;
}

static double active_ms(const struct cause_times *times)
{
    double ms = -times->app_blocked_ms;
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        ms += times->ms[cause];
    return ms;
}

static bool is_specific(enum cause cause)
{
    return cause >= CAUSE_COMPILE && cause <= CAUSE_GPU;
}

struct cause_candidate {
    struct hitch_cause found;
    double weight;
};

/* A thread that spins or idles while it waits for the slow one grows as much as that does. */
static void consider(struct cause_candidate *best, const struct cause_times *times,
                     struct hitch_cause found, double ms, double excess_ms)
{
    if (ms < ENOUGH * excess_ms)
        return;
    double weight = fmin(ms / excess_ms, 1);
    if (is_specific(found.cause) && weight >= ENOUGH_IF_SPECIFIC)
        weight += 1;
    /* Of threads that were all blocked, the one that usually works is the one that matters. */
    if (found.cause == CAUSE_BLOCKED)
        weight *= 0.9 + 0.1 * times->usual_work_ms / (times->usual_work_ms + 1);
    if (weight > best->weight)
        *best = (struct cause_candidate){found, weight};
}

static void consider_thread(struct cause_candidate *best, const struct model *model,
                            const struct frame_comparison *comparison, struct cause_times times,
                            double others_ms, const struct frame_thread_samples *non_api_thread)
{
    double excess_ms = comparison->ms - comparison->usual_ms;
    struct hitch_cause found = {.thread = times.thread,
                                .has_thread = true,
                                .waited_for_gpu = times.gpu_wait_ms >= ENOUGH * excess_ms};
    double explained_ms = fmin(times.app_blocked_ms, others_ms);
    times.ms[CAUSE_BLOCKED] -= explained_ms;
    times.app_blocked_ms -= explained_ms;

    if (non_api_thread &&
        may_wait_for_thread(comparison, model->cpu->threads.items[times.thread].tid)) {
        double ms =
            fmin(times.ms[CAUSE_BLOCKED], non_api_thread->running_growth_ms * times.slowdown);
        struct hitch_cause waited = found;
        waited.cause =
            2 * times.app_blocked_ms > times.ms[CAUSE_BLOCKED] ? CAUSE_APP : CAUSE_DRIVER;
        waited.non_api_thread = non_api_thread;
        consider(best, &times, waited, ms, excess_ms);
        times.ms[CAUSE_BLOCKED] -= ms;
    }
    for (found.cause = CAUSE_UNKNOWN + 1; found.cause < CAUSE_COUNT; found.cause++)
        consider(best, &times, found, times.ms[found.cause], excess_ms);
}

/* As a toolbar's does: it draws and presents all through the frame, so nothing held it up. */
static bool keeps_its_own_pace(const struct frame_comparison *comparison,
                               const struct thread_average *now)
{
    struct thread_average usual = frame_average_thread(&comparison->usual, now->thread);
    return now->thread != comparison->frame.presenter && usual.stage_ms[STAGE_PRESENT] > 0 &&
           usual.draws > 0 &&
           now->draws * comparison->usual_ms > 0.75 * usual.draws * comparison->ms;
}

struct hitch_cause hitch_cause_find(const struct model *model,
                                    const struct frame_comparison *comparison)
{
    double stopped_ms = ms_of(run_info_stopped_ns(model->run, frame_start_ns(&comparison->frame),
                                                  comparison->frame.end_ns));
    if (stopped_ms > 0 && 2 * stopped_ms >= comparison->ms - comparison->usual_ms)
        return (struct hitch_cause){CAUSE_STOPPED, .stopped_ms = stopped_ms};

    double most_ms = 0, second_ms = 0;
    ARRAY_FOR_EACH (thread, &comparison->now.threads) {
        struct cause_times times = divide_by_cause(model, comparison, thread);
        second_ms = fmax(second_ms, fmin(most_ms, active_ms(&times)));
        most_ms = fmax(most_ms, active_ms(&times));
    }

    struct cause_candidate best = {0};
    const struct frame_thread_samples *non_api_thread = find_non_api_thread(comparison);
    ARRAY_FOR_EACH (thread, &comparison->now.threads) {
        if (keeps_its_own_pace(comparison, thread))
            continue;
        struct cause_times times = divide_by_cause(model, comparison, thread);
        consider_thread(&best, model, comparison, times,
                        active_ms(&times) >= most_ms ? second_ms : most_ms, non_api_thread);
    }
    return best.found;
}

/* Every thread that waits for the slow one is blocked for longer, which says nothing. */
static bool is_idle(const struct frame_function *function, const struct hitch_cause *found,
                    uint32_t tid)
{
    if (!function->blocked || !found->has_thread)
        return false;
    return function->tid != tid ||
           (!function->in_api && found->cause != CAUSE_BLOCKED && !found->non_api_thread);
}

uint32_t hitch_cause_functions(const struct model *model, const struct frame_comparison *comparison,
                               const struct hitch_cause *found,
                               struct hitch_function functions[HITCH_FUNCTIONS])
{
    if (found->cause == CAUSE_STOPPED)
        return 0;
    uint32_t count = 0;
    uint32_t tid = found->has_thread ? model->cpu->threads.items[found->thread].tid : 0;
    uint32_t first_tid = found->non_api_thread ? found->non_api_thread->tid : tid;
    double least_ms = 1;
    for (int others = 0; others < 2; others++) {
        ARRAY_FOR_EACH (function, &comparison->samples.functions) {
            double growth_ms = frame_function_growth_ms(function);
            if (growth_ms < least_ms || count == HITCH_FUNCTIONS)
                break;
            if ((function->tid != first_tid) != others || is_idle(function, found, tid))
                continue;
            functions[count++] = (struct hitch_function){
                function->name,    function->callee, function->thread, (float)growth_ms,
                function->blocked, function->tid,    function->node};
            least_ms = MAX(least_ms, FUNCTION_WORTH_NAMING * growth_ms);
        }
    }
    return count;
}
