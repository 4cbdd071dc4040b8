#include "analysis/diagnosis/hitch_cause.h"

#define NOTABLE_WORK_MS 4.0
#define LEAST_SLOWDOWN 4.0
#define NOTABLE_DRAWS 10
#define NOTABLE_UPLOAD_BYTES 1e6
#define SLOWEST_UPLOAD_BYTES_PER_MS 2e5 /* decoding and copying on the way */

#define ENOUGH 0.3 /* of the excess */

/* What the path gained, by cause. */
struct growth {
    double ms[CAUSE_COUNT];
    struct path_part largest[CAUSE_COUNT]; /* with its gain as its time */
    double gpu_ms;                         /* whichever cause it stands for */
    double display_ms;                     /* the part of `blocked` in waits and presents */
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

static void add_growth(struct growth *growth, enum cause cause, struct path_part part, double ms)
{
    growth->ms[cause] += ms;
    part.ms = ms;
    if (ms > growth->largest[cause].ms)
        growth->largest[cause] = part;
}

static const struct thread_average *find_thread(const struct model *model,
                                                const struct frame_average *frame, uint32_t tid)
{
    budget_take_steps(model->budget, frame->threads.count);
    ARRAY_FOR_EACH (thread, &frame->threads) {
        if (model->cpu->threads.items[thread->thread].tid == tid)
            return thread;
    }
    return NULL;
}

/* Work that normal frames do off their path is no growth either. */
static double gain_of(const struct model *model, const struct frame_comparison *comparison,
                      const struct path_part *part)
{
    double ms = increase(part->ms, path_part_ms(&comparison->usual_path, part));
    budget_take_steps(model->budget, comparison->usual_path.parts.count);
    const struct thread_average *now = find_thread(model, &comparison->now, part->tid);
    if (!now || part->kind != PATH_DRIVER)
        return ms;
    struct thread_average usual = frame_average_thread(&comparison->usual, now->thread);
    enum stage stage = run_info_recorded_stage(model->run, part->stage);
    return fmin(ms, increase(now->stage_ms[stage], usual.stage_ms[stage]));
}

/* A new transfer is the cause of its own wait, and so is any wait beyond the GPU's extra time. */
static void add_gpu_growth(struct growth *growth, const struct model *model,
                           const struct frame_comparison *comparison, const struct path_part *part,
                           double ms)
{
    enum cause of_call = cause_of_stage(comparison, part->stage, false);
    bool is_transfer = (part->stage == STAGE_READBACK && frame_readback_grew(comparison)) ||
                       (part->stage == STAGE_UPLOAD && frame_upload_grew(comparison));
    double extra_ms = is_transfer || part->stage == STAGE_COMPILE
                          ? 0
                          : fmin(ms, increase(comparison->awaited.ms, comparison->usual.gpu_ms));
    add_growth(growth, cause_on_gpu(model, comparison), *part, extra_ms);
    add_growth(growth, of_call == CAUSE_BLOCKED ? CAUSE_GPU : of_call, *part, ms - extra_ms);
    growth->gpu_ms += ms;
}

/* Factors for the growth of work, and for that of the wait for a core. */
struct slowdown {
    double work, preempted;
};

/* On a busy machine more work brings more waiting for a core, and is still the cause. */
static struct slowdown find_slowdown(const struct model *model,
                                     const struct frame_comparison *comparison)
{
    double gains_ms[PATH_KIND_COUNT] = {0};
    ARRAY_FOR_EACH (part, &comparison->path.parts)
        gains_ms[part->kind] += gain_of(model, comparison, part);
    double running_ms = gains_ms[PATH_APP] + gains_ms[PATH_DRIVER];
    if (running_ms < NOTABLE_WORK_MS || gains_ms[PATH_PREEMPTED] == 0)
        return (struct slowdown){1, 1};

    const struct path *usual = &comparison->usual_path;
    double usual_ms = path_kind_ms(usual, PATH_APP) + path_kind_ms(usual, PATH_DRIVER);
    double most = fmax(LEAST_SLOWDOWN, 2 * path_kind_ms(usual, PATH_PREEMPTED) / fmax(usual_ms, 1));
    double caused_ms = fmin(gains_ms[PATH_PREEMPTED], most * running_ms);
    return (struct slowdown){1 + caused_ms / running_ms, 1 - caused_ms / gains_ms[PATH_PREEMPTED]};
}

static struct growth measure_growth(const struct model *model,
                                    const struct frame_comparison *comparison)
{
    struct growth growth = {0};
    struct slowdown slowdown = find_slowdown(model, comparison);
    ARRAY_FOR_EACH (part, &comparison->path.parts) {
        double ms = gain_of(model, comparison, part);
        bool is_work = path_kind_is_work(part->kind);
        enum cause cause = cause_of_stage(comparison, part->stage, is_work);
        if (part->kind == PATH_GPU)
            add_gpu_growth(&growth, model, comparison, part, ms);
        else if (part->kind == PATH_PREEMPTED)
            add_growth(&growth, CAUSE_PREEMPTED, *part, slowdown.preempted * ms);
        else
            add_growth(&growth, cause, *part, is_work ? slowdown.work * ms : ms);
        if (part->kind == PATH_UNKNOWN && cause == CAUSE_BLOCKED && stage_is_waiting(part->stage))
            growth.display_ms += ms;
    }
    return growth;
}

static void move_time(struct growth *growth, enum cause from, enum cause to, double at_most_ms)
{
    double ms = fmin(growth->ms[from], at_most_ms);
    growth->ms[from] -= ms;
    add_growth(growth, to, growth->largest[from], ms);
}

/* The program translates shaders and decodes textures before the calls that take them. */
static void add_preparation(struct growth *growth, const struct model *model,
                            const struct frame_comparison *comparison)
{
    const struct thread_average *now =
        find_thread(model, &comparison->now, growth->largest[CAUSE_APP].tid);
    if (!now)
        return;
    struct thread_average usual = frame_average_thread(&comparison->usual, now->thread);
    if (comparison->gpu.pipelines_created || comparison->gpu.pipelines_first_used)
        move_time(growth, CAUSE_APP, CAUSE_COMPILE, 3 * growth->ms[CAUSE_COMPILE]);
    if (frame_upload_grew(comparison))
        move_time(growth, CAUSE_APP, CAUSE_UPLOAD,
                  increase(now->upload_bytes, usual.upload_bytes) / SLOWEST_UPLOAD_BYTES_PER_MS *
                      (1 + fmax(now->runnable_ms, 0) / fmax(now->running_ms, 1)));
}

/* A frame that is late for one refresh waits for the next. Returns that time. */
static double drop_missed_refresh(struct growth *growth, const struct frame_comparison *comparison)
{
    double others_ms = -growth->display_ms;
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        others_ms += growth->ms[cause];
    if (others_ms < NOTABLE_WORK_MS || growth->display_ms > comparison->usual_ms)
        return 0;
    growth->ms[CAUSE_BLOCKED] -= growth->display_ms;
    return growth->display_ms;
}

struct hitch_cause hitch_cause_find(const struct model *model,
                                    const struct frame_comparison *comparison)
{
    double excess_ms = comparison->ms - comparison->usual_ms;
    double stopped_ms = ms_of(run_info_stopped_ns(model->run, frame_start_ns(&comparison->frame),
                                                  comparison->frame.end_ns));
    if (stopped_ms > 0 && 2 * stopped_ms >= excess_ms)
        return (struct hitch_cause){CAUSE_STOPPED, .stopped_ms = stopped_ms};

    struct growth growth = measure_growth(model, comparison);
    add_preparation(&growth, model, comparison);
    double enough_ms = ENOUGH * (excess_ms - drop_missed_refresh(&growth, comparison));
    struct hitch_cause found = {.waited_for_gpu = growth.gpu_ms >= enough_ms};
    for (int cause = CAUSE_UNKNOWN + 1; cause < CAUSE_COUNT; cause++) {
        if (growth.ms[cause] >= enough_ms && growth.ms[cause] > growth.ms[found.cause])
            found.cause = cause;
    }
    if (found.cause == CAUSE_UNKNOWN)
        return found;

    const struct path_part *part = &growth.largest[found.cause];
    uint32_t tid = part->tid;
    found.part = *part;
    if (comparison->lock.ms >= enough_ms &&
        (comparison->lock.waker_tid == part->tid ||
         (comparison->lock.tid == part->tid && part->wait == WAIT_LOCK)))
        found.waited_for = comparison->lock;
    else if (comparison->handover.ms >= enough_ms)
        found.waited_for = comparison->handover;
    if (!part->calls_api) {
        tid = comparison->handover.tid;
        if (found.waited_for.waker_tid == part->tid && path_kind_is_work(part->kind))
            found.waker_work_ms = part->ms;
    }
    /* Whatever its owner did, the fault is to need that lock. */
    if (found.cause == CAUSE_APP && found.waited_for.wait == WAIT_LOCK) {
        found.cause = CAUSE_BLOCKED;
        tid = comparison->handover.tid;
    }
    const struct thread_average *thread = find_thread(model, &comparison->now, tid);
    found.thread = thread ? thread->thread : comparison->frame.presenter;
    found.has_thread = true;
    return found;
}
