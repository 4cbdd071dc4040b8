#include "cli/top/counters_view.h"

#include <string.h>

#include "cli/tables/counter_rows.h"

enum {
    COUNTER_WIDTH = 16
};

static struct section counter_section(const char *title)
{
    return (struct section){title, NULL, {"per second", "per frame"}, COUNTER_WIDTH};
}

static void add_counter(const struct period *period, const char *name, uint64_t amount,
                        struct listing *listing)
{
    double rate = period_per_second(period, amount);
    listing_add_row(listing, (struct row){name, .figures = {rate, period_per_frame(period, amount)},
                                          .rate = rate});
}

static uint64_t count_if_wrapped(const struct period *period, enum stage stage, uint64_t count)
{
    return run_info_wraps(&period->profile->run, stage) ? count : NOT_MEASURED;
}

static void add_work_counters(const struct period *period, struct listing *listing)
{
    const struct call_sum *stages = period->stages;
    uint64_t calls = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        calls += stages[stage].count;
    struct pipeline_counts pipelines = count_pipelines(period->profile, PERIOD_RANGE(period));

    listing_add_section(listing, counter_section("Work"));
    add_counter(period, "API calls",
                period->profile->run.tier.unwrapped_stages ? NOT_MEASURED : calls, listing);
    add_counter(period, "draws", count_if_wrapped(period, STAGE_DRAW, stages_draws(stages)),
                listing);
    add_counter(period, "dispatches",
                count_if_wrapped(period, STAGE_DISPATCH, stages[STAGE_DISPATCH].count), listing);
    add_counter(period, "submits", stages[STAGE_SUBMIT].count, listing);
    add_counter(period, "bytes uploaded", stages[STAGE_UPLOAD].bytes, listing);
    add_counter(period, "bytes read back", stages[STAGE_READBACK].bytes, listing);
    add_counter(period, "pipelines created", pipelines.created, listing);
    add_counter(period, "pipelines first used", pipelines.first_used, listing);
}

/* A level has one figure, which its unit follows. */
static void add_level(const struct counter_record *counter, double value, bool is_estimate,
                      struct listing *listing)
{
    static const struct {
        const char *unit, *shown;
        double scale;
    } units[] = {{"bytes", "MB", 1e-6},
                 {"bytes per second", "MB/s", 1e-6},
                 {"hertz", "megahertz", 1e-6},
                 {"ratio", NULL, 1}};
    const char *unit = counter->unit;
    double share = strcmp(unit, "percent") == 0 ? value / 100 : 0;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcmp(counter->unit, units[i].unit) == 0) {
            unit = units[i].shown;
            value *= units[i].scale;
        }
    }
    listing_add_row(listing, (struct row){counter->name, unit, .figures = {value}, .share = share,
                                          .rate = value, .sampled = is_estimate});
}

static struct section level_section(const char *title)
{
    return (struct section){title, NULL, {"mean"}, COUNTER_WIDTH, STYLE_GPU};
}

static void add_gpu_counters(const struct period *period, enum counter_source source,
                             struct section amounts, struct listing *listing)
{
    struct counter_sums sums = period_counters(period, source);
    struct counter_rows rows = counter_rows_of(period, source, &sums);
    const struct counter_row *end = rows.items + (sums.passes > 0 ? rows.count : 0);
    if (period->profile->counters.tables[source].all.sums[SCOPE_ALL].passes > 0)
        amounts.empty = sums.passes > 0 ? "Only those above." : "No pass was counted in this time.";
    counter_sums_finish(&sums);

    bool has_levels = false;
    for (const struct counter_row *row = rows.items; row < end; row++) {
        if (row->counter.is_level && !has_levels)
            listing_add_section(listing, level_section("Hardware ratios"));
        has_levels |= row->counter.is_level;
        if (row->counter.is_level)
            add_level(&row->counter, row->value, counter_row_is_estimate(row), listing);
    }
    listing_add_section(listing, amounts);
    for (const struct counter_row *row = rows.items; row < end; row++) {
        if (!row->counter.is_level)
            listing_add_row(listing, (struct row){row->counter.name,
                                                  .figures = {row->per_second, row->per_frame},
                                                  .rate = row->per_second,
                                                  .sampled = counter_row_is_estimate(row)});
    }
}

static void add_sensors(const struct period *period, struct listing *listing)
{
    struct sensor_rows rows = sensor_rows_of(period);
    if (rows.count > 0)
        listing_add_section(listing, level_section("Sensors"));
    for (const struct sensor_row *row = rows.items; row < rows.items + rows.count; row++)
        add_level(&row->sensor, spread_mean(&row->readings), false, listing);
}

void counters_view_fill(const struct period *period, struct listing *listing)
{
    add_work_counters(period, listing);
    struct section statistics = counter_section("Pipeline statistics");
    statistics.empty = "Not measured: run with --counters.";
    add_gpu_counters(period, SOURCE_STATISTICS, statistics, listing);
    struct section hardware = counter_section("Hardware counters");
    hardware.empty = "Not measured: run with --hardware-counters auto.";
    add_gpu_counters(period, SOURCE_HARDWARE, hardware, listing);
    add_sensors(period, listing);
}
