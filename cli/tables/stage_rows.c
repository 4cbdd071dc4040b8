#include "cli/tables/stage_rows.h"

struct stage_rows stage_rows_of(const struct period *period, const struct call_sum *stages,
                                const struct spread *frame_ms)
{
    struct stage_rows rows = {0};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        const struct call_sum *sum = &stages[stage];
        if (stage != STAGE_APP && sum->count == 0 && sum->self_ns == 0)
            continue;
        struct amount amount = {(double)sum->count, ms_of(sum->self_ns)};
        struct cost_row row = cost_row_of(period, stage_name(stage), stage, amount);
        row.sampled = sum->sampled;
        row.frame_ms = frame_ms ? &frame_ms[stage] : NULL;
        rows.items[rows.count++] = row;
    }
    cost_rows_sort(rows.items, rows.count);
    return rows;
}

static struct cost_row part_of_app(const struct period *period, const char *name, double ms)
{
    struct cost_row row = cost_row_of(period, name, STAGE_APP, (struct amount){NAN, ms});
    row.sampled = true;
    return row;
}

/* A split `app` loses its time by frame, which would still include the rules' stages. */
struct stage_rows stage_rows_split_app(const struct period *period, uint32_t thread,
                                       uint64_t limit_ns, struct cost_row *app)
{
    const struct profile *profile = period->profile;
    struct rule_stage_time claims[STAGE_RULES_MAX_STAGES];
    struct stage_rows rules = {0};
    rules.count = samples_rule_stages(profile->samples, profile->cpu.threads.items[thread].tid,
                                      period->start_ns, period->end_ns, limit_ns, claims);
    uint64_t claimed_ns = 0;
    for (size_t i = 0; i < rules.count; i++) {
        rules.items[i] = part_of_app(period, claims[i].name, ms_of(claims[i].ns));
        claimed_ns += claims[i].ns;
    }
    if (rules.count > 0)
        *app = part_of_app(period, app->name, MAX(app->ms - ms_of(claimed_ns), 0));
    return rules;
}

struct thread_stages thread_stages_of(const struct period *period, const struct thread_sum *sum)
{
    const struct cpu_thread *thread = &period->profile->cpu.threads.items[sum->thread];
    struct period life = period_of_thread(period, sum);
    double wall_ms = ms_of(sum->time.wall_ns);
    struct thread_stages table = {
        .stages = stage_rows_of(&life, sum->stages, period->is_whole ? thread->frame_ms : NULL),
        .running_share = ms_of(sum->time.running_ns) / wall_ms,
        .runnable_share = ms_of(sum->time.runnable_ns) / wall_ms,
        .blocked_share = ms_of(thread_time_blocked_ns(&sum->time)) / wall_ms,
    };
    ARRAY_FOR_EACH (row, &table.stages) {
        if (row->index == STAGE_APP)
            table.rules =
                stage_rows_split_app(&life, sum->thread, sum->stages[STAGE_APP].self_ns, row);
    }
    struct cost_row unlimited = {0};
    table.has_rules = stage_rows_split_app(&life, sum->thread, UINT64_MAX, &unlimited).count > 0;
    return table;
}

static struct amount find_amount(const struct period *period, enum series_kind kind, size_t index,
                                 uint32_t thread, struct amount if_missing)
{
    const struct series *series = interval_deltas_find(period->deltas, kind, index, thread);
    return series ? period->amounts[series - period->deltas->series.items] : if_missing;
}

struct thread_stages thread_stages_of_deltas(const struct period *period, uint32_t thread)
{
    const struct call_sum *totals = period->profile->cpu.threads.items[thread].total.stages;
    struct thread_stages table = {.runnable_share = NAN, .blocked_share = NAN};
    double wall_ms = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        struct amount amount = find_amount(period, SERIES_STAGE, stage, thread, (struct amount){0});
        if (stage == STAGE_APP)
            amount.count = NAN;
        struct cost_row row = cost_row_of(period, stage_name(stage), stage, amount);
        row.sampled = stage_is_sampled(stage, period->is_light[thread]);
        if (stage == STAGE_APP || totals[stage].count || amount.ms > 0)
            table.stages.items[table.stages.count++] = row;
        wall_ms += amount.ms;
    }
    if (wall_ms == 0)
        return (struct thread_stages){0};
    struct amount running = find_amount(period, SERIES_RUNNING, 0, thread, (struct amount){0, NAN});
    table.running_share = running.ms / wall_ms;
    struct cost_row *app = &table.stages.items[0];
    table.rules = stage_rows_split_app(period, thread, whole_number_of(app->ms * NS_PER_MS), app);
    return table;
}

/* Sampled calls have no lead-in. If most calls were exact, theirs stands for all. */
struct per_draw per_draw_of(const struct call_sum *stages, enum stage stage)
{
    const struct call_sum *sum = &stages[stage];
    double draws = (double)stages[STAGE_DRAW].count;
    struct per_draw figures = {(double)sum->count / draws, ms_of(sum->self_ns) * 1000 / draws, NAN};
    figures.exact_lead_in_us = ms_of(call_sum_lead_in_ns(sum)) * 1000 / draws;
    if (sum->lead_in_count * 2 >= sum->count) {
        double scale = ratio_of((double)sum->count, (double)sum->lead_in_count);
        figures.lead_in_us = ms_of(sum->lead_in_ns) * scale * 1000 / draws;
        figures.lead_in_is_estimate = sum->lead_in_count < sum->count;
    }
    return figures;
}
