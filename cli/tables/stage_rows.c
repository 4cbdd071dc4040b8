#include "cli/tables/stage_rows.h"

#include "common/util/checked_alloc.h"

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

static struct stage_rows rows_of_claims(const struct period *period,
                                        const struct rule_claims *claims)
{
    struct stage_rows rules = {0};
    ARRAY_FOR_EACH (claim, claims) {
        struct cost_row row = part_of_app(period, claim->name, ms_of(claim->ns));
        row.waiting_ms = row.ms - ms_of(claim->running_ns);
        rules.items[rules.count++] = row;
    }
    return rules;
}

/* Their time is taken off `app`, which loses its time by frame, since that would include theirs. */
static struct stage_rows split_off_rules(const struct period *period,
                                         const struct thread_times *times, struct cost_row *app)
{
    struct rule_claims claims = rule_claims_of(period, times);
    struct stage_rows rules = rows_of_claims(period, &claims);
    double claimed_ms = 0;
    ARRAY_FOR_EACH (rule, &rules)
        claimed_ms += rule->ms;
    if (rules.count > 0) {
        *app = part_of_app(period, app->name, MAX(app->ms - claimed_ms, 0));
        app->waiting_ms = MAX(app->ms - ms_of(claims.rest_running_ns), 0);
    }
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
        double waiting_ms = ms_of(times->app_waiting_ns);
        row->waiting_ms = isnan(waiting_ms) ? NAN : fmin(waiting_ms, row->ms);
        table.whole_app = *row;
        table.rules = split_off_rules(&life, times, row);
    }
    return table;
}

struct stage_rows other_thread_rules(const struct period *period, size_t sampled_thread)
{
    const struct samples *samples = period->profile->samples;
    uint32_t tid = samples_tree(samples)->threads.items[sampled_thread].tid;
    struct rule_claims claims = samples_rule_claims(samples, tid, PERIOD_RANGE(period), UINT64_MAX);
    return rows_of_claims(period, &claims);
}

ranking rank_other_threads(const struct period *period)
{
    const struct call_tree *tree = samples_tree(period->profile->samples);
    struct map seen_tids = {0};
    ARRAY_FOR_EACH (thread, &period->profile->cpu.threads)
        CHECK_ALLOC(map_insert(&seen_tids, thread->tid));

    ranking order = {0};
    for (size_t i = 1; i < tree->threads.count; i++) {
        if (map_find(&seen_tids, tree->threads.items[i].tid))
            continue;
        CHECK_ALLOC(map_insert(&seen_tids, tree->threads.items[i].tid));
        struct stage_rows rules = other_thread_rules(period, i);
        double running_ms = 0;
        ARRAY_FOR_EACH (rule, &rules)
            running_ms += rule->ms - rule->waiting_ms;
        if (running_ms > 0)
            ranking_add(&order, i, running_ms);
    }
    map_finish(&seen_tids);
    ranking_sort(&order);
    return order;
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
