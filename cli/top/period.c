#include "cli/top/period.h"

#include <stdlib.h>

#include "analysis/model/checked_alloc.h"

static void spread_join(struct spread *sum, const struct spread *part)
{
    if (part->count == 0)
        return;
    *sum =
        (struct spread){sum->count + part->count, sum->count ? MIN(sum->min, part->min) : part->min,
                        MAX(sum->max, part->max), sum->sum + part->sum};
}

static void sum_accounts(struct stretch *stretch, const struct follower *follower, size_t window)
{
    const struct ledger *ledger = &follower->ledger;
    stretch->amounts = MUST(calloc(ledger->accounts.count + 1, sizeof *stretch->amounts));
    if (window == WHOLE_RUN) {
        for (size_t i = 0; i < ledger->accounts.count; i++)
            stretch->amounts[i] = (struct amount){(double)ledger->accounts.items[i].count,
                                                  ms_of(ledger->accounts.items[i].ns)};
        return;
    }
    const struct window_end *end = &follower->window_ends.items[window];
    struct window_end start = window ? end[-1] : (struct window_end){0};
    uint64_t sampled_ns = subtract_or_zero(end->sampled_until_ns,
                                           MAX(start.sampled_until_ns, ledger->sampled_from_ns));
    double sample_scale = sampled_ns ? stretch->seconds * NS_PER_S / (double)sampled_ns : 1;
    for (size_t i = start.gains; i < end->gains; i++) {
        const struct ledger_gain *gain = &ledger->gains.items[i];
        stretch->amounts[gain->account].count += gain->count;
        stretch->amounts[gain->account].ms +=
            gain->ms *
            (ledger->accounts.items[gain->account].kind == LEDGER_FUNCTION ? sample_scale : 1);
    }
}

void stretch_init(struct stretch *stretch, const struct follower *follower, size_t window)
{
    bool is_whole = window == WHOLE_RUN;
    *stretch = (struct stretch){&follower->profile, &follower->ledger, is_whole,
                                is_whole ? 0 : window, is_whole ? follower->window_ends.count : 1};
    const struct window *windows = follower->profile.cpu.windows.items + stretch->first_window;
    stretch->start_ns = windows->start_ns;
    for (const struct window *each = windows; each < windows + stretch->window_count; each++) {
        stretch->end_ns = each->end_ns;
        stretch->frame_count += each->frame_count;
        stretch->frames_end = each->first_frame + each->frame_count;
        spread_join(&stretch->frame_ms, &each->frame_ms);
        spread_join(&stretch->cpu_ms, &each->cpu_ms);
        spread_join(&stretch->gpu_ms, &each->gpu_ms);
    }
    stretch->seconds = (double)(stretch->end_ns - stretch->start_ns) / NS_PER_S;
    sum_accounts(stretch, follower, window);
}

void stretch_finish(struct stretch *stretch)
{
    free(stretch->amounts);
}
