#include "cli/tables/thread_times.h"

struct thread_times thread_times_of_sum(const struct period *period, const struct thread_sum *sum)
{
    const struct profile *profile = period->profile;
    struct sampled_blocks sampled = samples_blocks(
        profile->samples, profile->cpu.threads.items[sum->thread].tid, PERIOD_RANGE(period));
    struct app_time app = app_time_of(sum, sampled);
    struct thread_times times = {*sum, app, NOT_MEASURED};
    if (app.running_ns != NOT_MEASURED)
        times.app_waiting_ns = subtract_or_zero(sum->stages[STAGE_APP].self_ns, app.running_ns);
    return times;
}

struct rule_claims rule_claims_of(const struct period *period, const struct thread_times *times)
{
    const struct profile *profile = period->profile;
    return samples_rule_claims(profile->samples, profile->cpu.threads.items[times->sum.thread].tid,
                               PERIOD_RANGE(period), times->sum.stages[STAGE_APP].self_ns);
}

static uint64_t ns_of(double ms)
{
    return isnan(ms) ? NOT_MEASURED : whole_number_of(ms * NS_PER_MS);
}

struct thread_sum thread_sum_of_frame(const struct frame_thread *part)
{
    struct thread_sum sum = {part->thread,
                             {0, ns_of(part->running_ms), ns_of(part->runnable_ms), part->light},
                             ns_of(fmax(part->running_ms - part->working_ms, 0))};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        sum.stages[stage].self_ns = ns_of(part->stage_ms[stage]);
        sum.time.wall_ns += sum.stages[stage].self_ns;
    }
    return sum;
}

double frame_app_waiting_ms(const struct profile *profile, const struct frame *frame,
                            const struct frame_thread *part)
{
    struct thread_sum sum = thread_sum_of_frame(part);
    struct period period = {profile, .start_ns = frame_start_ns(frame), .end_ns = frame->end_ns};
    return ms_of(thread_times_of_sum(&period, &sum).app_waiting_ns);
}

struct thread_times thread_times_of(const struct period *period, size_t thread)
{
    const struct cpu_thread *own = &period->profile->cpu.threads.items[thread];
    struct thread_sum sum = period->threads                 ? period->threads[thread]
                            : period->is_ordinary           ? ordinary_sum_of(own)
                            : period->scope == SCOPE_STEADY ? own->steady
                                                            : own->total;
    sum.thread = (uint32_t)thread;
    struct thread_times times = thread_times_of_sum(period, &sum);
    take_sleep_off_lead_ins(&times.sum, times.app);
    return times;
}

struct thread_times thread_times_of_all(const struct period *period)
{
    struct thread_times all = {0};
    for (size_t i = 0; i < period->profile->cpu.threads.count; i++) {
        struct thread_times times = thread_times_of(period, i);
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            call_sum_add(&all.sum.stages[stage], &times.sum.stages[stage]);
        all.app_waiting_ns = add_measured(all.app_waiting_ns, times.app_waiting_ns);
    }
    return all;
}
