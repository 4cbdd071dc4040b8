#include "cli/top/tail_period.h"

#include <stdlib.h>

#include "common/util/checked_alloc.h"

static void sum_deltas(struct period *period, const struct capture_tail *tail, size_t window)
{
    const struct interval_deltas *deltas = period->deltas;
    period->amounts = CHECK_ALLOC(calloc(deltas->series.count + 1, sizeof *period->amounts));
    if (window == WHOLE_RUN) {
        for (size_t i = 0; i < deltas->series.count; i++)
            period->amounts[i] = (struct amount){(double)deltas->series.items[i].count,
                                                 ms_of(deltas->series.items[i].ns)};
        return;
    }
    const struct window_end *end = &tail->window_ends.items[window];
    struct window_end start = window ? end[-1] : (struct window_end){0};
    uint64_t sampled_ns = subtract_or_zero(end->sampled_until_ns,
                                           MAX(start.sampled_until_ns, deltas->sampled_from_ns));
    double sample_scale = sampled_ns ? period->seconds * NS_PER_S / (double)sampled_ns : 1;
    for (size_t i = start.deltas; i < end->deltas; i++) {
        const struct delta *delta = &deltas->deltas.items[i];
        bool is_function = deltas->series.items[delta->series].kind == SERIES_FUNCTION;
        period->amounts[delta->series].count += delta->count;
        period->amounts[delta->series].ms += delta->ms * (is_function ? sample_scale : 1);
    }
}

struct period tail_period(const struct capture_tail *tail, size_t window)
{
    const struct cpu_profile *cpu = &tail->profile.cpu;
    struct period period = window == WHOLE_RUN
                               ? period_of_windows(&tail->profile, tail->window_ends.count)
                               : period_of_window(&tail->profile, window);
    period.deltas = &tail->deltas;
    sum_deltas(&period, tail, window);
    period.is_light = CHECK_ALLOC(calloc(cpu->threads.count + 1, sizeof *period.is_light));
    for (size_t i = period.first_thread; i < period.threads_end; i++) {
        const struct thread_sum *sum = &cpu->window_threads.items[i];
        period.is_light[sum->thread] |= sum->time.light;
    }
    return period;
}

void tail_period_finish(struct period *period)
{
    free(period->amounts);
    free(period->is_light);
}
