#include "analysis/diagnosis/hitch_cause.h"

#include <math.h>

#include "analysis/profile.h"

#define NOTABLE_WORK_MS 4.0
#define LEAST_STRETCH 4.0
#define NOTABLE_UPLOAD_BYTES 1e6
#define SLOWEST_UPLOAD_BYTES_PER_MS 2e5 /* decoding and copying on the way */

/* Shares of the excess. */
#define ENOUGH 0.3
#define ENOUGH_IF_SPECIFIC 0.4

/* What one thread spent beyond the normal. Work includes the wait for a core that goes with it. */
struct growth {
    double busy_ms[STAGE_COUNT], idle_ms[STAGE_COUNT];
    double preempted_ms;
    double stretch; /* by how much waiting for a core may lengthen work */
};

struct account {
    uint32_t thread;
    double usual_work_ms;
    double stretch;
    double ms[CAUSE_COUNT];
    double gpu_wait_ms;    /* whichever cause it stands for */
    double app_blocked_ms; /* the part of `blocked` that is outside the API */
};

/* 0 if either is NAN. */
static double gain(double now, double usual)
{
    return fmax(now - usual, 0);
}

bool blame_upload_grew(const struct frame_study *study)
{
    double now = frame_average_total(&study->now).upload_bytes;
    double usual = frame_average_total(&study->usual).upload_bytes;
    return now >= 2 * usual && now - usual >= NOTABLE_UPLOAD_BYTES;
}

bool blame_readback_grew(const struct frame_study *study)
{
    return frame_average_total(&study->now).readback_bytes >
           2 * frame_average_total(&study->usual).readback_bytes;
}

/* The scheduler does not say in which stage a thread ran. Those that grew most come first. */
static void assign_work(struct growth *growth, double work_ms, bool in_waits)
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

static struct growth measure_growth(const struct thread_average *now,
                                    const struct thread_average *usual)
{
    struct growth growth = {
        .stretch = fmax(LEAST_STRETCH, 2 * usual->runnable_ms / fmax(usual->running_ms, 1))};
    double work_ms = gain(now->working_ms, usual->working_ms);
    double spin_ms = gain(now->running_ms - now->working_ms, usual->running_ms - usual->working_ms);
    double running_ms = work_ms + spin_ms, runnable_ms = gain(now->runnable_ms, usual->runnable_ms);

    /* On a busy machine, more work brings more waiting for a core, and is still the cause. */
    double caused_ms =
        running_ms >= NOTABLE_WORK_MS ? fmin(runnable_ms, growth.stretch * running_ms) : 0;
    double total_ms = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        total_ms += growth.idle_ms[stage] = gain(now->stage_ms[stage], usual->stage_ms[stage]);
    growth.preempted_ms = fmin(runnable_ms - caused_ms, total_ms);
    for (int stage = 0; stage < STAGE_COUNT && total_ms > 0; stage++)
        growth.idle_ms[stage] *= 1 - growth.preempted_ms / total_ms;

    double scale = running_ms > 0 ? 1 + caused_ms / running_ms : 1;
    assign_work(&growth, isnan(now->working_ms) ? total_ms : work_ms * scale, false);
    assign_work(&growth, spin_ms * scale, true);
    return growth;
}

static bool has_compiled(const struct frame_study *study, const struct frame_gpu *work)
{
    const struct frame_samples *samples = &study->samples;
    if (samples->compiler_growth_ms >= NOTABLE_WORK_MS ||
        samples->generated_growth_ms >= NOTABLE_WORK_MS)
        return 2 * samples->compiler_growth_ms >= samples->generated_growth_ms;
    return work->pipelines_first_used > 0;
}

/* What the GPU's extra time stands for. A software driver compiles in it. */
static enum cause cause_on_gpu(const struct profile *profile, const struct frame_study *study)
{
    double transfers_ms = 0, others_ms = 0;
    ARRAY_FOR_EACH (pass, &study->awaited.passes)
        *(pass->kind == GPU_SPAN_TRANSFER ? &transfers_ms : &others_ms) +=
            gain(pass->ms, pass->usual_ms);
    if (transfers_ms > others_ms)
        return blame_upload_grew(study)     ? CAUSE_UPLOAD
               : blame_readback_grew(study) ? CAUSE_READBACK
                                            : CAUSE_GPU;
    return gpu_is_software(&profile->gpu) && has_compiled(study, &study->awaited) ? CAUSE_COMPILE
                                                                                  : CAUSE_GPU;
}

static enum cause cause_of_stage(const struct frame_study *study, enum stage stage, bool busy)
{
    if (stage == STAGE_APP)
        return busy ? CAUSE_APP : CAUSE_BLOCKED;
    if (stage == STAGE_COMPILE || stage == STAGE_UPLOAD || stage == STAGE_READBACK)
        return stage == STAGE_COMPILE  ? CAUSE_COMPILE
               : stage == STAGE_UPLOAD ? CAUSE_UPLOAD
                                       : CAUSE_READBACK;
    if (stage == STAGE_WAIT && blame_readback_grew(study))
        return CAUSE_READBACK;
    if (stage == STAGE_RESOURCES || stage == STAGE_COPY)
        return blame_upload_grew(study) ? CAUSE_UPLOAD : CAUSE_DRIVER;
    if (has_compiled(study, &study->gpu) &&
        (busy || !stage_is_waiting(stage) || study->samples.compiler_growth_ms >= NOTABLE_WORK_MS))
        return CAUSE_COMPILE;
    if (stage == STAGE_WAIT && isnan(study->usual.gpu_ms))
        return CAUSE_GPU;
    return busy || !stage_is_waiting(stage) ? CAUSE_DRIVER : CAUSE_BLOCKED;
}

/* Any call may wait for the GPU, and waits may spin. A new readback is to blame for its own wait.
 */
static void charge_gpu(struct account *account, struct growth *growth,
                       const struct profile *profile, const struct frame_study *study)
{
    double left_ms = gain(study->awaited.ms, study->usual.gpu_ms);
    for (int stage = STAGE_COUNT - 1; stage > STAGE_APP; stage--) {
        if (stage == STAGE_COMPILE || (stage == STAGE_READBACK && blame_readback_grew(study)) ||
            (stage == STAGE_UPLOAD && blame_upload_grew(study)))
            continue;
        double idle_ms = fmin(growth->idle_ms[stage], left_ms);
        double spin_ms =
            stage_is_waiting(stage) ? fmin(growth->busy_ms[stage], left_ms - idle_ms) : 0;
        growth->idle_ms[stage] -= idle_ms;
        growth->busy_ms[stage] -= spin_ms;
        left_ms -= idle_ms + spin_ms;
        account->gpu_wait_ms += idle_ms + spin_ms;
        if (idle_ms + spin_ms > 0)
            account->ms[cause_on_gpu(profile, study)] += idle_ms + spin_ms;
    }
}

static void move(struct account *account, enum cause from, enum cause to, double at_most_ms)
{
    double ms = fmin(account->ms[from], at_most_ms);
    account->ms[from] -= ms;
    account->ms[to] += ms;
}

static struct account open_account(const struct profile *profile, const struct frame_study *study,
                                   const struct thread_average *now)
{
    struct thread_average usual = frame_average_thread(&study->usual, now->thread);
    struct growth growth = measure_growth(now, &usual);
    struct account account = {now->thread, usual.working_ms, growth.stretch,
                              .app_blocked_ms = growth.idle_ms[STAGE_APP]};
    account.ms[CAUSE_PREEMPTED] = growth.preempted_ms;
    charge_gpu(&account, &growth, profile, study);
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        account.ms[cause_of_stage(study, stage, true)] += growth.busy_ms[stage];
        account.ms[cause_of_stage(study, stage, false)] += growth.idle_ms[stage];
    }

    /* The program translates shaders and decodes textures before the calls that take them. */
    if (study->gpu.pipelines_created || study->gpu.pipelines_first_used)
        move(&account, CAUSE_APP, CAUSE_COMPILE, 3 * account.ms[CAUSE_COMPILE]);
    if (blame_upload_grew(study))
        move(&account, CAUSE_APP, CAUSE_UPLOAD,
             gain(now->upload_bytes, usual.upload_bytes) / SLOWEST_UPLOAD_BYTES_PER_MS *
                 (1 + fmax(now->runnable_ms, 0) / fmax(now->running_ms, 1)));
    return account;
}

/* Unless samples show a sleep or a system call, a blocked thread may be waiting for another. */
static bool may_wait_for_thread(const struct frame_study *study, uint32_t tid)
{
    const uint64_t *wait = map_find(&study->samples.waits_by_tid, tid);
    return !wait || *wait == WAIT_THREAD;
}

static const struct frame_thread_samples *find_outsider(const struct frame_study *study)
{
    const struct frame_thread_samples *busiest = NULL;
    ARRAY_FOR_EACH (thread, &study->samples.threads) {
        if (!thread->calls_api &&
            thread->running_growth_ms > (busiest ? busiest->running_growth_ms : NOTABLE_WORK_MS))
            busiest = thread;
    }
    return busiest;
}

static double active_ms(const struct account *account)
{
    double ms = -account->app_blocked_ms;
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        ms += account->ms[cause];
    return ms;
}

static bool is_specific(enum cause cause)
{
    return cause >= CAUSE_COMPILE && cause <= CAUSE_GPU;
}

struct claim {
    struct blame blame;
    double weight;
};

/* A thread that spins or idles while it waits for the culprit grows as much as the culprit does. */
static void consider(struct claim *best, const struct account *account, struct blame blame,
                     double ms, double excess_ms)
{
    if (ms < ENOUGH * excess_ms)
        return;
    double weight = fmin(ms / excess_ms, 1);
    if (is_specific(blame.cause) && weight >= ENOUGH_IF_SPECIFIC)
        weight += 1;
    /* Of threads that were all blocked, the one that usually works is the one that matters. */
    if (blame.cause == CAUSE_BLOCKED)
        weight *= 0.9 + 0.1 * account->usual_work_ms / (account->usual_work_ms + 1);
    if (weight > best->weight)
        *best = (struct claim){blame, weight};
}

static void consider_account(struct claim *best, const struct profile *profile,
                             const struct frame_study *study, struct account account,
                             double others_ms, const struct frame_thread_samples *outsider)
{
    double excess_ms = study->ms - study->usual_ms;
    struct blame blame = {.thread = account.thread,
                          .has_thread = true,
                          .waited_for_gpu = account.gpu_wait_ms >= ENOUGH * excess_ms};
    double explained_ms = fmin(account.app_blocked_ms, others_ms);
    account.ms[CAUSE_BLOCKED] -= explained_ms;
    account.app_blocked_ms -= explained_ms;

    if (outsider && may_wait_for_thread(study, profile->cpu.threads.items[account.thread].tid)) {
        double ms = fmin(account.ms[CAUSE_BLOCKED], outsider->running_growth_ms * account.stretch);
        struct blame waited = blame;
        waited.cause =
            2 * account.app_blocked_ms > account.ms[CAUSE_BLOCKED] ? CAUSE_APP : CAUSE_DRIVER;
        waited.outsider = outsider;
        consider(best, &account, waited, ms, excess_ms);
        account.ms[CAUSE_BLOCKED] -= ms;
    }
    for (blame.cause = CAUSE_UNKNOWN + 1; blame.cause < CAUSE_COUNT; blame.cause++)
        consider(best, &account, blame, account.ms[blame.cause], excess_ms);
}

struct blame blame_frame(const struct profile *profile, const struct frame_study *study)
{
    double most_ms = 0, second_ms = 0;
    ARRAY_FOR_EACH (thread, &study->now.threads) {
        struct account account = open_account(profile, study, thread);
        second_ms = fmax(second_ms, fmin(most_ms, active_ms(&account)));
        most_ms = fmax(most_ms, active_ms(&account));
    }

    struct claim best = {0};
    const struct frame_thread_samples *outsider = find_outsider(study);
    ARRAY_FOR_EACH (thread, &study->now.threads) {
        struct account account = open_account(profile, study, thread);
        consider_account(&best, profile, study, account,
                         active_ms(&account) >= most_ms ? second_ms : most_ms, outsider);
    }
    return best.blame;
}
