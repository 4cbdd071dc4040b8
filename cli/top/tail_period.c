#include "cli/top/tail_period.h"

#include <stdlib.h>

#include "common/util/checked_alloc.h"

static void spread_join(struct spread *sum, const struct spread *part)
{
    if (part->count == 0)
        return;
    *sum =
        (struct spread){sum->count + part->count, sum->count ? MIN(sum->min, part->min) : part->min,
                        MAX(sum->max, part->max), sum->sum + part->sum};
}

static void sum_accounts(struct period *period, const struct capture_tail *tail, size_t window)
{
    const struct interval_deltas *ledger = &tail->ledger;
    period->amounts = CHECK_ALLOC(calloc(ledger->series.count + 1, sizeof *period->amounts));
    if (window == WHOLE_RUN) {
        for (size_t i = 0; i < ledger->series.count; i++)
            period->amounts[i] = (struct amount){(double)ledger->series.items[i].count,
                                                 ms_of(ledger->series.items[i].ns)};
        return;
    }
    const struct window_end *end = &tail->window_ends.items[window];
    struct window_end start = window ? end[-1] : (struct window_end){0};
    uint64_t sampled_ns = subtract_or_zero(end->sampled_until_ns,
                                           MAX(start.sampled_until_ns, ledger->sampled_from_ns));
    double sample_scale = sampled_ns ? period->seconds * NS_PER_S / (double)sampled_ns : 1;
    for (size_t i = start.deltas; i < end->deltas; i++) {
        const struct delta *gain = &ledger->deltas.items[i];
        period->amounts[gain->account].count += gain->count;
        period->amounts[gain->account].ms +=
            gain->ms *
            (ledger->series.items[gain->account].kind == SERIES_FUNCTION ? sample_scale : 1);
    }
}

void period_init(struct period *period, const struct capture_tail *tail, size_t window)
{
    bool is_whole = window == WHOLE_RUN;
    *period = (struct period){&tail->profile, &tail->ledger, is_whole, is_whole ? 0 : window,
                              is_whole ? tail->window_ends.count : 1};
    const struct window *windows = tail->profile.cpu.windows.items + period->first_window;
    period->start_ns = windows->start_ns;
    for (const struct window *each = windows; each < windows + period->window_count; each++) {
        period->end_ns = each->end_ns;
        period->frame_count += each->frame_count;
        period->frames_end = each->first_frame + each->frame_count;
        spread_join(&period->frame_ms, &each->frame_ms);
        spread_join(&period->cpu_ms, &each->cpu_ms);
        spread_join(&period->gpu_ms, &each->gpu_ms);
    }
    period->seconds = (double)(period->end_ns - period->start_ns) / NS_PER_S;
    sum_accounts(period, tail, window);
}

void period_finish(struct period *period)
{
    free(period->amounts);
}
