#include "cli/tables/draw_rows.h"

#include <string.h>

#include "analysis/model/app_time.h"

struct period period_of_draws(const struct profile *profile)
{
    struct period ordinary = period_of_ordinary_frames(profile);
    ARRAY_FOR_EACH (thread, &profile->cpu.threads) {
        if (thread->ordinary.stages[STAGE_DRAW].count)
            return ordinary;
    }
    return period_shown_draws(&ordinary) > 0 ? ordinary : period_of_run(profile);
}

/* Sampled calls have no lead-in. If most calls were exact, theirs stands for all. */
struct draw_cost draw_cost_of(const struct call_sum *sum, enum stage stage, double draws)
{
    bool is_known = sum->lead_in_count >= sum->count - sum->lead_in_count;
    return (struct draw_cost){
        .stage = stage,
        .calls = ratio_of((double)sum->count, draws),
        .us = ratio_of(ms_of(sum->self_ns) * 1000, draws),
        .sampled = sum->sampled,
        .lead_in_us = is_known ? ratio_of(call_sum_whole_lead_in_ns(sum) / NS_PER_US, draws) : NAN,
        .lead_in_is_estimate = sum->slept || sum->lead_in_count < sum->count,
        .all_were_timed = sum->lead_in_count == sum->count,
    };
}

static int compare_costliest_first(const void *a, const void *b)
{
    const struct draw_cost *first = a, *second = b;
    return first->us != second->us ? COMPARE(second->us, first->us)
                                   : COMPARE(first->stage, second->stage);
}

struct draw_rows draw_rows_of(const struct period *period)
{
    if (!run_info_counts_draws(&period->profile->run))
        return (struct draw_rows){.whole = {STAGE_DRAW, NAN, NAN, false, NAN}};
    struct thread_times all = thread_times_of_all(period);
    double recorded = (double)stages_draws(all.sum.stages), shown = period_shown_draws(period);
    struct draw_rows rows = {shown > 2 * recorded ? shown : recorded};
    struct call_sum whole = {0};
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT && rows.draws > 0; stage++) {
        const struct call_sum *sum = &all.sum.stages[stage];
        if (stage_is_waiting(stage) || (sum->count == 0 && sum->self_ns == 0))
            continue;
        rows.items[rows.count++] = draw_cost_of(sum, stage, rows.draws);
        call_sum_add(&whole, sum);
    }
    rows.whole = draw_cost_of(&whole, STAGE_DRAW, rows.draws);
    array_sort(rows.items, rows.count, sizeof *rows.items, compare_costliest_first);
    return rows;
}

static int compare_rules(const void *a, const void *b)
{
    const struct draw_rule_cost *first = a, *second = b;
    return first->us != second->us ? COMPARE(second->us, first->us)
                                   : strcmp(first->name, second->name);
}

/* A stage's name is one string, whichever thread it is on. */
static void add_rule_cost(struct draw_rule_rows *rows, const char *name, double us)
{
    size_t i = 0;
    while (i < rows->count && rows->items[i].name != name)
        i++;
    rows->count += i == rows->count;
    rows->items[i] = (struct draw_rule_cost){name, rows->items[i].us + us};
    rows->claimed_us += us;
}

struct draw_rule_rows draw_rule_rows_of(const struct period *period, double draws)
{
    struct draw_rule_rows rows = {0};
    for (size_t i = 0; i < period->profile->cpu.threads.count && draws > 0; i++) {
        struct thread_times times = thread_times_of(period, i);
        struct rule_claims claims = rule_claims_of(period, &times);
        ARRAY_FOR_EACH (claim, &claims) {
            if (claim->running_ns)
                add_rule_cost(&rows, claim->name, ms_of(claim->running_ns) * 1000 / draws);
        }
        if (claims.count > 0)
            rows.rest_us += ms_of(claims.rest_running_ns) * 1000 / draws;
    }
    array_sort(rows.items, rows.count, sizeof *rows.items, compare_rules);
    return rows;
}
