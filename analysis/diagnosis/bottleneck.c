#include "analysis/diagnosis/bottleneck.h"

#include <math.h>

#include "analysis/diagnosis/time_breakdown.h"
#include "analysis/profile.h"
#include "analysis/wording/phrases.h"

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

struct probe_run {
    const struct profile *profile;
    const struct window_summary *load;
    struct time_breakdown demand;
    struct verdict *verdict;
    struct text evidence;
    const struct thread_breakdown *limit; /* the thread that the evidence is about */
};

static double share(const struct probe_run *trial, double ms)
{
    return ms / trial->demand.frame_ms;
}

static double work_share(const struct probe_run *trial, const struct thread_breakdown *thread)
{
    return share(trial, thread_breakdown_work_ms(thread));
}

static bool is_steady(const struct window_summary *load)
{
    return load->mix.count >= FRAMES_FOR_A_RATE && load->steady_share >= STEADY_FRAMES &&
           load->mix.ms >= SHORTEST_PACED_MS;
}

static bool has_rate(const struct window_summary *load, const double *rates, size_t count,
                     double tolerance)
{
    for (size_t i = 0; i < count; i++) {
        if (fabs(load->mix.ms * rates[i] / 1000 - 1) <= tolerance ||
            fabs(load->median_ms * rates[i] / 1000 - 1) <= tolerance)
            return is_steady(load);
    }
    return false;
}

static bool has_display_rate(const struct window_summary *load)
{
    static const double rates[] = {30, 50, 60, 72, 75, 90, 100, 120, 144, 165, 240, 360};
    return has_rate(load, rates, COUNT_OF(rates), 0.01);
}

/* Work hardly ever takes just this long by chance. 60.0988 is the NES and SNES. */
static bool has_exact_rate(const struct window_summary *load)
{
    static const double rates[] = {29.97, 30, 59.94, 60, 60.0988, 120, 144};
    return has_rate(load, rates, COUNT_OF(rates), 0.001);
}

static bool decide(struct probe_run *trial, enum bound bound, const struct thread_breakdown *limit)
{
    trial->verdict->bound = bound;
    trial->limit = limit;
    return true;
}

/* The call in which a thread most likely waits. */
static const char *waiting_call(const struct probe_run *trial,
                                const struct thread_breakdown *thread)
{
    const double *stage_ms = thread->mix->stage_ms;
    enum stage stage = stage_ms[STAGE_WAIT] > stage_ms[STAGE_PRESENT] ? STAGE_WAIT : STAGE_PRESENT;
    if (2 * stage_ms[stage] < thread->gpu_wait_ms + thread->api_idle_ms)
        stage = longest_api_stage(stage_ms, true);
    return cpu_costliest_command(&trial->profile->cpu, stage);
}

static void say_wait(struct probe_run *trial, const struct thread_breakdown *thread)
{
    text_append(&trial->evidence, "%s waits %s ms in %s", thread->name,
                words_ms(thread->gpu_wait_ms + thread->api_idle_ms).text,
                waiting_call(trial, thread));
}

/* Where the time that is not work goes. */
static void say_idleness(struct probe_run *trial)
{
    const struct time_breakdown *demand = &trial->demand;
    const struct thread_breakdown *sleeper =
        demand->sleeper.name ? &demand->sleeper : &demand->outsider;
    text_append(&trial->evidence, "Of a %s ms frame, ", words_ms(demand->frame_ms).text);
    if (share(trial, demand->waiter.api_idle_ms) >= NOTABLE &&
        demand->waiter.api_idle_ms > demand->sleeper.asleep_ms)
        say_wait(trial, &demand->waiter);
    else if (share(trial, sleeper->asleep_ms) >= SPARE)
        text_append(&trial->evidence, "%s sleeps for %s ms", sleeper->name,
                    words_ms(sleeper->asleep_ms).text);
    else
        text_append(&trial->evidence, "%s is blocked outside the API for %s ms",
                    demand->busiest.name, words_ms(demand->busiest.app_idle_ms).text);
}

static bool decide_paced(struct probe_run *trial)
{
    text_append(&trial->evidence, "Vsync or a frame limiter holds it at %.1f fps. ",
                1000 / trial->load->median_ms);
    say_idleness(trial);
    text_append(&trial->evidence, ".");
    return decide(trial, BOUND_PACED, &trial->demand.busiest);
}

static bool decide_gpu(struct probe_run *trial)
{
    const struct time_breakdown *demand = &trial->demand;
    text_append(&trial->evidence, "GPU busy %.0f%% of the %s ms frame",
                100 * fmin(share(trial, demand->gpu_ms), 1), words_ms(demand->frame_ms).text);
    if (share(trial, demand->waiter.gpu_wait_ms) >= SPARE) {
        text_append(&trial->evidence, "; ");
        say_wait(trial, &demand->waiter);
    }
    text_append(&trial->evidence, ".");
    return decide(trial, BOUND_GPU, &demand->busiest);
}

static bool decide_cpu(struct probe_run *trial, const struct thread_breakdown *thread)
{
    if (work_share(trial, thread) < MOSTLY &&
        2 * thread->runnable_ms > thread_breakdown_work_ms(thread) &&
        share(trial, thread->runnable_ms) >= NOTABLE) {
        text_append(&trial->evidence,
                    "%s runs for only %s ms of the %s ms frame, and may not be the limit on a "
                    "quiet machine.",
                    thread->name, words_ms(thread->mix->running_ms).text,
                    words_ms(trial->demand.frame_ms).text);
        return decide(trial, BOUND_UNKNOWN, thread);
    }
    bool in_driver = thread->driver_ms > thread->app_ms;
    text_append(&trial->evidence,
                "%s is busy %.0f%% of the %s ms frame: %s ms in its own code, %s ms in API calls.",
                thread->name, 100 * fmin(work_share(trial, thread), 1),
                words_ms(trial->demand.frame_ms).text, words_ms(thread->app_ms).text,
                words_ms(thread->driver_ms).text);
    return decide(trial, in_driver ? BOUND_CPU_DRIVER : BOUND_CPU_APP, thread);
}

/* It is the driver's thread if the others wait for it inside calls, and else the program's. */
static bool decide_outsider(struct probe_run *trial)
{
    const struct time_breakdown *demand = &trial->demand;
    const struct thread_breakdown *caller = &demand->busiest;
    bool in_driver = caller->gpu_wait_ms + caller->api_idle_ms > caller->app_idle_ms;
    if (in_driver && isnan(demand->gpu_ms) && trial->verdict->software_gpu)
        return false;
    text_append(&trial->evidence,
                "%s, which makes no API calls, is busy %.0f%% of the %s ms frame; ",
                demand->outsider.name, 100 * work_share(trial, &demand->outsider),
                words_ms(demand->frame_ms).text);
    if (in_driver)
        say_wait(trial, caller);
    else
        text_append(&trial->evidence, "%s waits %s ms", caller->name,
                    words_ms(caller->app_idle_ms).text);
    text_append(&trial->evidence, ".");
    return decide(trial, in_driver ? BOUND_CPU_DRIVER : BOUND_CPU_APP, &demand->outsider);
}

/* A limiter that sleeps, or a display's rate with time to spare. */
static bool try_plainly_paced(struct probe_run *trial)
{
    const struct time_breakdown *demand = &trial->demand;
    double most = fmax(work_share(trial, &demand->busiest), share(trial, demand->gpu_ms));
    bool sleeps = share(trial, demand->sleeper.asleep_ms) >= NOTABLE &&
                  fmax(most, work_share(trial, &demand->outsider)) < SATURATED;
    bool has_time =
        has_display_rate(trial->load) &&
        fmax(work_share(trial, &demand->fullest) + share(trial, demand->fullest.gpu_wait_ms),
             most) < (has_exact_rate(trial->load) ? 1 - SPARE : EXPLAINED) &&
        (has_exact_rate(trial->load) || work_share(trial, &demand->outsider) < SATURATED);
    return (sleeps || has_time) && decide_paced(trial);
}

static bool try_saturated_gpu(struct probe_run *trial)
{
    const struct time_breakdown *demand = &trial->demand;
    return share(trial, demand->gpu_ms) >= SATURATED &&
           work_share(trial, &demand->busiest) < SATURATED && decide_gpu(trial);
}

static bool try_saturated_thread(struct probe_run *trial)
{
    const struct thread_breakdown *busiest = &trial->demand.busiest;
    if (work_share(trial, busiest) < SATURATED)
        return false;
    if (!has_exact_rate(trial->load))
        return decide_cpu(trial, busiest);
    text_append(&trial->evidence,
                "It holds exactly %.1f fps although %s hardly rests, so that thread probably spins "
                "for a limiter or vsync, and has more headroom than it seems.",
                1000 / trial->demand.frame_ms, busiest->name);
    return decide(trial, BOUND_PACED, busiest);
}

/* One thread works and then waits for the GPU, so the frame is the sum of the two. */
static bool try_cpu_then_gpu(struct probe_run *trial)
{
    const struct thread_breakdown *thread = &trial->demand.fullest;
    if (work_share(trial, thread) + share(trial, thread->gpu_wait_ms) < EXPLAINED)
        return false;
    if (thread->gpu_wait_ms > thread_breakdown_work_ms(&trial->demand.busiest))
        decide_gpu(trial);
    else
        decide_cpu(trial, &trial->demand.busiest);
    if (trial->verdict->bound != BOUND_UNKNOWN && share(trial, thread->gpu_wait_ms) >= NOTABLE &&
        work_share(trial, thread) >= NOTABLE)
        text_append(&trial->evidence, " The CPU and the GPU take turns, so both count.");
    return true;
}

static bool try_saturated_outsider(struct probe_run *trial)
{
    return work_share(trial, &trial->demand.outsider) >= SATURATED && decide_outsider(trial);
}

static double sum_of_parts_ms(const struct probe_run *trial)
{
    const struct time_breakdown *demand = &trial->demand;
    /* A software driver's threads are the GPU. */
    double others_ms = trial->verdict->software_gpu
                           ? fmax(demand->outsider.app_ms, demand->gpu_ms)
                           : demand->outsider.app_ms + fmax(demand->gpu_ms, 0);
    return demand->app_ms + demand->driver_ms + others_ms;
}

/* Even frames at any rate, with a wait that nothing measured explains. */
static bool try_steadily_idle(struct probe_run *trial)
{
    const struct time_breakdown *demand = &trial->demand;
    bool sleeps = share(trial, demand->outsider.asleep_ms) >= NOTABLE &&
                  demand->outsider.app_ms >= thread_breakdown_work_ms(&demand->busiest);
    bool waits_for_display = !isnan(demand->gpu_ms) &&
                             share(trial, demand->waiter.api_idle_ms) >= 1 - EXPLAINED &&
                             share(trial, sum_of_parts_ms(trial)) < EXPLAINED;
    return (sleeps || (is_steady(trial->load) && waits_for_display) ||
            has_display_rate(trial->load)) &&
           decide_paced(trial);
}

static bool try_turns(struct probe_run *trial)
{
    const struct time_breakdown *demand = &trial->demand;
    if (share(trial, sum_of_parts_ms(trial)) < EXPLAINED)
        return false;
    double work_ms = thread_breakdown_work_ms(&demand->busiest);
    bool outsider_is_gpu =
        trial->verdict->software_gpu && 2 * demand->gpu_ms > demand->outsider.app_ms;
    if (!outsider_is_gpu && demand->outsider.app_ms > fmax(work_ms, demand->gpu_ms)) {
        if (!decide_outsider(trial))
            return false;
    } else if (demand->gpu_ms > work_ms) {
        decide_gpu(trial);
    } else {
        decide_cpu(trial, &demand->busiest);
    }
    if (trial->verdict->bound != BOUND_UNKNOWN)
        text_append(&trial->evidence,
                    " Nothing is busy all the time: the parts wait for each other.");
    return true;
}

static void give_up(struct probe_run *trial)
{
    const struct time_breakdown *demand = &trial->demand;
    say_idleness(trial);
    text_append(&trial->evidence, ", and %s.",
                isnan(demand->gpu_ms) && share(trial, demand->waiter.api_idle_ms) >= NOTABLE
                    ? "without GPU times that may be the GPU or the display"
                : demand->knows_outsiders
                    ? "neither the GPU, another thread nor a steady rate explains it"
                    : "without samples it is not known for what");
    decide(trial, BOUND_UNKNOWN, &demand->busiest);
}

static void say_headroom(struct probe_run *trial)
{
    struct verdict *verdict = trial->verdict;
    const struct time_breakdown *demand = &trial->demand;
    double busiest = work_share(trial, &demand->busiest);
    if (!verdict->software_gpu || trial->limit == &demand->outsider)
        busiest = fmax(busiest, work_share(trial, &demand->outsider));
    verdict->cpu_headroom = fmax(1 - busiest, 0);
    verdict->gpu_headroom = isnan(demand->gpu_ms) ? NAN : fmax(1 - share(trial, demand->gpu_ms), 0);

    bool of_cpu = verdict->bound != BOUND_CPU_APP && verdict->bound != BOUND_CPU_DRIVER;
    bool of_gpu = verdict->bound != BOUND_GPU && !isnan(demand->gpu_ms);
    if (of_cpu)
        text_append(&trial->evidence, " Headroom: CPU %.0f%%", 100 * verdict->cpu_headroom);
    if (of_gpu)
        text_append(&trial->evidence, "%s GPU %.0f%%",
                    of_cpu ? "," : " Headroom:", 100 * verdict->gpu_headroom);
    text_append(&trial->evidence, of_cpu || of_gpu ? "." : " The GPU's time was not measured.");
}

static void say_caveats(struct probe_run *trial)
{
    if (trial->verdict->software_gpu)
        text_append(&trial->evidence, " The GPU is a software driver.");
    if (share(trial, trial->limit->runnable_ms) >= NOTABLE)
        text_append(&trial->evidence,
                    " The cores are overloaded: %s waits for one %.0f%% of the time.",
                    trial->limit->name, 100 * share(trial, trial->limit->runnable_ms));
}

struct verdict judge(const struct profile *profile, const struct window_summary *load)
{
    static bool (*const rules[])(struct probe_run *) = {
        try_plainly_paced, try_saturated_gpu,      try_saturated_thread,
        try_cpu_then_gpu,  try_saturated_outsider, try_steadily_idle,
        try_turns,
    };
    struct verdict verdict = {
        .cpu_headroom = NAN, .gpu_headroom = NAN, .software_gpu = gpu_is_software(&profile->gpu)};
    struct probe_run trial = {profile, load, time_breakdown_of(profile, load), &verdict,
                              TEXT_IN(verdict.evidence)};
    if (!(load->mix.ms > 0)) {
        text_append(&trial.evidence, profile->frames.all.count
                                         ? "There is no frame to judge but start-up and hitches."
                                         : "Nothing was presented, so there are no frames.");
    } else if (!trial.demand.busiest.name) {
        text_append(&trial.evidence, "The running time of the threads was not measured.");
    } else {
        size_t rule = 0;
        while (rule < COUNT_OF(rules) && !rules[rule](&trial))
            rule++;
        if (rule == COUNT_OF(rules))
            give_up(&trial);
        say_headroom(&trial);
        say_caveats(&trial);
        if (verdict.bound == BOUND_CPU_APP || verdict.bound == BOUND_CPU_DRIVER)
            verdict.tid = trial.limit->tid;
    }
    text_make_utf8(verdict.evidence);
    return verdict;
}
