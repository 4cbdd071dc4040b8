#include "analysis/model/app_time.h"

#include "analysis/model/units.h"

/* Lead-ins and `app` are cut at different moments, so they differ a little without any sleep. */
#define NOTABLE_EXCESS 0.05
#define HOLDS_SLEEP 0.9

/* Where no sample tells, time blocked outside waits goes to readbacks, then to the longer side. */
static double guess_blocked_in_calls(double blocked, double app, double calls, double readback)
{
    return calls > app ? fmin(blocked, calls) : fmax(fmin(blocked, readback), blocked - app);
}

struct app_time app_time_of(const struct thread_sum *sum, struct sampled_blocks sampled)
{
    uint64_t all_blocked_ns = thread_time_blocked_ns(&sum->time);
    if (all_blocked_ns == NOT_MEASURED)
        return (struct app_time){NOT_MEASURED, NOT_MEASURED};
    const struct call_sum *stages = sum->stages;
    double app = (double)stages[STAGE_APP].self_ns;
    double waits = (double)stages[STAGE_WAIT].self_ns + (double)stages[STAGE_PRESENT].self_ns;
    double calls = fmax((double)sum->time.wall_ns - waits - app, 0);
    double working = (double)subtract_or_zero(sum->time.running_ns, sum->spinning_ns);
    double off_core = fmax(app + calls - working, 0);

    double in_app = fmin((double)sampled.app_ns, app);
    double in_calls = fmin((double)sampled.calls_ns, calls);
    double unseen = fmax(off_core - (double)sum->time.runnable_ns - in_app - in_calls, 0);
    double readback = fmax((double)stages[STAGE_READBACK].self_ns - in_calls, 0);
    double guess = guess_blocked_in_calls(unseen, app - in_app, calls - in_calls, readback);
    in_calls += guess;
    in_app = fmin(fmin(in_app + unseen - guess, app), fmin(off_core, (double)all_blocked_ns));

    /* A thread is taken off its core as readily in one stage as in another. */
    double awake = app - in_app + calls - in_calls;
    double on_core_share = awake > working ? working / awake : 1;
    return (struct app_time){whole_number_of((app - in_app) * on_core_share),
                             whole_number_of(in_app)};
}

struct thread_sum ordinary_sum_of(const struct cpu_thread *thread)
{
    struct thread_sum ordinary = thread->ordinary;
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++) {
        struct call_sum *sum = &ordinary.stages[stage];
        const struct call_sum *timed = sum->lead_in_count ? sum : &thread->total.stages[stage];
        if (timed->lead_in_count == 0)
            continue;
        double each_ns = (double)timed->lead_in_ns / (double)timed->lead_in_count;
        sum->lead_in_count = ordinary.time.light ? MIN(sum->lead_in_count, sum->count) : sum->count;
        sum->lead_in_ns = whole_number_of(each_ns * (double)sum->lead_in_count);
    }
    return ordinary;
}

double call_sum_whole_lead_in_ns(const struct call_sum *sum)
{
    double scale = sum->lead_in_count ? (double)sum->count / (double)sum->lead_in_count : 0;
    return (double)sum->lead_in_ns * scale;
}

/* A limiter sleeps at one place, once a frame: before few calls, whose lead-in is little else. */
static struct call_sum *find_sleeper(struct call_sum stages[STAGE_COUNT], double sleep_ns)
{
    struct call_sum *likeliest = NULL, *longest = NULL;
    double least = INFINITY, most_ns = 0;
    for (struct call_sum *sum = stages; sum < stages + STAGE_COUNT; sum++) {
        double ns = call_sum_whole_lead_in_ns(sum);
        if (ns >= HOLDS_SLEEP * sleep_ns && ns * (double)sum->count < least) {
            least = ns * (double)sum->count;
            likeliest = sum;
        }
        if (ns > most_ns) {
            most_ns = ns;
            longest = sum;
        }
    }
    return likeliest ? likeliest : longest;
}

static void take_off(struct call_sum stages[STAGE_COUNT], double sleep_ns)
{
    for (int i = 0; i < STAGE_COUNT && sleep_ns >= 1; i++) {
        struct call_sum *sum = find_sleeper(stages, sleep_ns);
        if (!sum)
            return;
        double ns = call_sum_whole_lead_in_ns(sum), taken_ns = fmin(ns, sleep_ns);
        sum->lead_in_ns = whole_number_of((double)sum->lead_in_ns * (1 - taken_ns / ns));
        sum->slept = true;
        sleep_ns -= taken_ns;
    }
}

void take_sleep_off_lead_ins(struct thread_sum *sum, struct app_time app)
{
    double awake_ns = (double)subtract_or_zero(sum->stages[STAGE_APP].self_ns,
                                               app.blocked_ns == NOT_MEASURED ? 0 : app.blocked_ns);
    double excess_ns = -awake_ns;
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
        excess_ns += call_sum_whole_lead_in_ns(&sum->stages[stage]);
    if (excess_ns > NOTABLE_EXCESS * awake_ns)
        take_off(sum->stages, excess_ns);
}
