/* The page's tables: the same rows, over the same time, as those of the text report. */
#include <stdlib.h>

#include "analysis/wording/rule_text.h"
#include "cli/report/html/page_data.h"
#include "cli/tables/counter_rows.h"
#include "cli/tables/draw_rows.h"
#include "cli/tables/ranking.h"
#include "cli/tables/shader_rows.h"
#include "cli/tables/stage_rows.h"

enum {
    TABLE_ROWS = 1000,
};

typedef void row_filler(json_t *row, const struct period *period, const struct cost_row *cost);

static json_t *table_json(const struct period *period, json_t *rows, size_t count)
{
    return json_pack("{so so sb}", "rows", rows, "count", json_count(count), "with_startup",
                     period_includes_startup(period));
}

static json_t *costs_json(const struct period *period, enum series_kind kind, row_filler *fill)
{
    cost_rows costs = cost_rows_of(period, kind);
    cost_rows_sort(costs.items, costs.count);
    json_t *rows = json_array();
    for (size_t i = 0; i < MIN(costs.count, TABLE_ROWS); i++) {
        const struct cost_row *cost = &costs.items[i];
        json_t *row =
            json_pack("{so sb so so so so}", "name", page_name(cost->name), "sampled",
                      cost->sampled, "ms_per_second", json_figure(cost->ms_per_second),
                      "ms_per_frame", json_figure(cost->ms_per_frame), "per_second",
                      json_figure(cost->count_per_second), "us_each", json_figure(cost->us_each));
        fill(row, period, cost);
        json_push(rows, row);
    }
    json_t *table = table_json(period, rows, costs.count);
    ARRAY_FINISH(&costs);
    return table;
}

static void fill_pass(json_t *row, const struct period *period, const struct cost_row *cost)
{
    const struct profile *profile = period->profile;
    const struct gpu_pass *pass = &profile->gpu.passes.items[cost->index];
    const struct spread *ms = &pass->sums[period->scope].ms;
    json_put(row, "kind", json_string(gpu_span_kind_name(pass->kind)));
    json_put(row, "max_ms", json_figure(ms->count ? ms->max : NAN));

    /* Counters are recorded by slice, so they are brought to this period by the pass's count. */
    const struct counter_table *statistics = &profile->counters.tables[SOURCE_STATISTICS];
    const struct counter_sums *sums =
        counters_of_pass(statistics, pass->label, period_of_steady_slices(profile).scope);
    double fragments = statistic_value(statistics, sums, STATISTIC_FRAGMENT_INVOCATIONS);
    if (!sums || isnan(fragments))
        return;
    json_put(row, "fragments_per_second",
             json_figure(fragments / sums->passes * cost->count_per_second));
    json_put(row, "overdraw", json_figure(statistic_ratios_of(statistics, sums).overdraw));
}

static void fill_pipeline(json_t *row, const struct period *period, const struct cost_row *cost)
{
    (void)period;
    json_put(row, "hash", json_string(format_hash(cost->hash).text));
}

static void fill_call(json_t *row, const struct period *period, const struct cost_row *cost)
{
    enum stage stage = period->profile->cpu.commands.items[cost->index].stage;
    json_put(row, "stage", json_string(stage_name(stage)));
}

static void fill_zone(json_t *row, const struct period *period, const struct cost_row *cost)
{
    const struct zone_profile *zones = &period->profile->zones;
    char *path = zones_path(zones, (uint32_t)cost->index);
    json_put(row, "name", json_string(path));
    free(path);
    uint64_t total_ns = zones->nodes.items[cost->index].sums[period->scope].total_ns;
    json_put(row, "total_ms_per_second", json_figure(1000 * period_share(period, total_ns)));
}

static json_t *threads_json(const struct period *period)
{
    const struct profile *profile = period->profile;
    ranking order = rank_threads(&profile->cpu, period->scope);
    json_t *rows = json_array();
    for (size_t i = 0; i < MIN(order.count, TABLE_ROWS); i++) {
        size_t index = order.items[i].index;
        struct thread_times times = thread_times_of(period, index);
        struct thread_stages stages = thread_stages_of(period, &times);
        json_push(rows, json_pack("{so so so so so}", "name",
                                  page_name(profile_thread_label(profile, index)), "tid",
                                  json_count(profile->cpu.threads.items[index].tid), "running",
                                  json_figure(1000 * stages.running_share), "runnable",
                                  json_figure(1000 * stages.runnable_share), "blocked",
                                  json_figure(1000 * stages.blocked_share)));
    }
    json_t *table = table_json(period, rows, order.count);
    ARRAY_FINISH(&order);
    return table;
}

static json_t *draw_cost_json(const struct draw_cost *cost)
{
    return json_pack("{ss sb so so so}", "stage", stage_name(cost->stage), "sampled", cost->sampled,
                     "us", json_figure(cost->us), "calls", json_figure(cost->calls), "lead_in_us",
                     json_figure(cost->lead_in_us));
}

static json_t *draws_json(const struct profile *profile)
{
    struct period period = period_of_draws(profile);
    struct draw_rows costs = draw_rows_of(&period);
    json_t *rows = json_array();
    ARRAY_FOR_EACH (cost, &costs)
        json_push(rows, draw_cost_json(cost));
    struct draw_rule_rows rules = draw_rule_rows_of(&period, costs.draws);
    ARRAY_FOR_EACH (rule, &rules)
        json_push(rows,
                  json_pack("{so sb so sn sn}", "stage", json_sprintf("app: %s", rule->name),
                            "sampled", true, "us", json_figure(rule->us), "calls", "lead_in_us"));
    char bytes[512];
    struct text preset = TEXT_IN(bytes);
    say_chosen_preset(&preset, profile->samples);
    json_t *table = table_json(&period, rows, costs.count + rules.count);
    json_put(table, "preset", page_name(bytes));
    json_put(table, "whole", draw_cost_json(&costs.whole));
    return table;
}

static void add_counter_rows(json_t *array, const struct period *period, const char *pass,
                             const struct counter_sums *sums)
{
    struct counter_rows rows = counter_rows_of(period, SOURCE_HARDWARE, sums);
    for (size_t i = 0; sums && sums->passes > 0 && i < rows.count; i++) {
        const struct counter_row *row = &rows.items[i];
        const char *unit = row->counter.unit;
        bool is_estimate = counter_row_is_estimate(row), is_level = row->counter.is_level;
        json_push(
            array,
            json_pack("{so so so ss ss ss}", "pass", page_name(pass), "name",
                      page_name(row->counter.name), "meaning", page_name(row->counter.meaning),
                      "mean", is_level ? format_in_unit(row->value, unit, is_estimate).text : "",
                      "per_second",
                      is_level ? "" : format_in_unit(row->per_second, unit, is_estimate).text,
                      "per_frame",
                      is_level ? "" : format_in_unit(row->per_frame, unit, is_estimate).text));
    }
}

static json_t *counters_json(const struct period *period)
{
    const struct counter_table *table = &period->profile->counters.tables[SOURCE_HARDWARE];
    json_t *rows = json_array();
    add_counter_rows(rows, period, "all passes", &table->all.sums[period->scope]);
    cost_rows passes = cost_rows_of(period, SERIES_PASS);
    for (size_t i = 0; i < passes.count && json_array_size(rows) < TABLE_ROWS; i++) {
        uint32_t label = period->profile->gpu.passes.items[passes.items[i].index].label;
        add_counter_rows(rows, period, passes.items[i].name,
                         counters_of_pass(table, label, period->scope));
    }
    ARRAY_FINISH(&passes);
    return table_json(period, rows, json_array_size(rows));
}

static json_t *sensors_json(const struct period *run)
{
    json_t *array = json_array();
    struct sensor_rows rows = sensor_rows_of(run);
    for (const struct sensor_row *row = rows.items; row < rows.items + rows.count; row++) {
        const char *unit = row->sensor.unit;
        json_push(array, json_pack("{so so ss ss ss}", "name", page_name(row->sensor.name),
                                   "meaning", page_name(row->sensor.meaning), "min",
                                   format_in_unit(row->readings.min, unit, false).text, "mean",
                                   format_in_unit(spread_mean(&row->readings), unit, false).text,
                                   "max", format_in_unit(row->readings.max, unit, false).text));
    }
    return json_pack("{so so}", "rows", array, "count", json_count(rows.count));
}

static json_t *shaders_json(const struct profile *profile)
{
    const struct shaders *shaders = &profile->detail.shaders;
    json_t *array = json_array();
    shader_rows rows = shader_rows_of(profile);
    for (size_t i = 0; i < MIN(rows.count, TABLE_ROWS); i++) {
        const struct shader_row *row = &rows.items[i];
        char bytes[1024];
        struct text files = TEXT_IN(bytes);
        if (shaders->folder)
            shader_row_append_files(&files, shaders, row);
        json_push(array,
                  json_pack("{ss so so ss so so so so}", "hash", format_hash(row->hash).text,
                            "name", page_name(row->label), "compile_ms",
                            json_figure(row->compile_ms), "cache", pipeline_cache_name(row->cache),
                            "registers", json_figure(row->figures.registers), "spills",
                            json_figure(row->figures.spills), "occupancy",
                            json_figure(row->figures.occupancy), "files", page_name(bytes)));
    }
    json_t *table = json_pack("{so so}", "rows", array, "count", json_count(rows.count));
    ARRAY_FINISH(&rows);
    return table;
}

json_t *page_tables(const struct profile *profile)
{
    struct period frames = period_of_steady_frames(profile);
    struct period slices = period_of_steady_slices(profile);
    struct period run = period_of_run(profile);
    return json_pack("{so so so so so so so so so}", "counters", counters_json(&slices), "sensors",
                     sensors_json(&run), "shaders", shaders_json(profile), "draws",
                     draws_json(profile), "passes", costs_json(&frames, SERIES_PASS, fill_pass),
                     "pipelines", costs_json(&slices, SERIES_PIPELINE, fill_pipeline), "calls",
                     costs_json(&slices, SERIES_CALL, fill_call), "threads", threads_json(&frames),
                     "zones", costs_json(&frames, SERIES_ZONE, fill_zone));
}
