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

/*
 * The rules' rows, which are at most `limit_ns` together. Their time is taken off `app`, which
 * loses its time by frame, since that would still include theirs.
 */
static struct stage_rows split_off_rules(const struct period *period, uint32_t thread,
                                         uint64_t limit_ns, struct cost_row *app)
{
    const struct profile *profile = period->profile;
    struct rule_stage_time claims[STAGE_RULES_MAX_STAGES];
    struct stage_rows rules = {0};
    rules.count = samples_rule_stages(profile->samples, profile->cpu.threads.items[thread].tid,
                                      PERIOD_RANGE(period), limit_ns, claims);
    uint64_t claimed_ns = 0;
    for (size_t i = 0; i < rules.count; i++) {
        rules.items[i] = part_of_app(period, claims[i].name, ms_of(claims[i].ns));
        claimed_ns += claims[i].ns;
    }
    if (rules.count > 0)
        *app = part_of_app(period, app->name, MAX(app->ms - ms_of(claimed_ns), 0));
    return rules;
}

struct thread_stages thread_stages_of(const struct period *period, const struct thread_times *times)
{
    const struct thread_sum *sum = &times->sum;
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
        if (row->index != STAGE_APP)
            continue;
        table.rules = split_off_rules(&life, sum->thread, sum->stages[STAGE_APP].self_ns, row);
        double waiting_ms = ms_of(times->app_waiting_ns) - ms_of(times->rules_blocked_ns);
        row->waiting_ms = isnan(waiting_ms) ? NAN : fmin(fmax(waiting_ms, 0), row->ms);
    }
    struct cost_row unlimited = {0};
    table.has_rules = split_off_rules(&life, sum->thread, UINT64_MAX, &unlimited).count > 0;
    return table;
}

static struct cost_row share_of(const struct cost_row *app, const char *name, double ms)
{
    double share = app->ms > 0 ? ms / app->ms : 0;
    return (struct cost_row){name,
                             STAGE_APP,
                             NAN,
                             ms,
                             app->sampled,
                             app->ms_per_second * share,
                             app->ms_per_frame * share,
                             NAN,
                             NAN};
}

struct app_rows app_rows_of(const struct cost_row *app)
{
    if (app->index != STAGE_APP || isnan(app->waiting_ms))
        return (struct app_rows){{*app}, 1};
    return (struct app_rows){{share_of(app, "app running", app->ms - app->waiting_ms),
                              share_of(app, "app waiting", app->waiting_ms)},
                             2};
}
