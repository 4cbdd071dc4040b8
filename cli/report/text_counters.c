/* The text report's pipeline statistics, hardware counters and sensors. */
#include <stdlib.h>

#include "cli/report/text.h"
#include "cli/tables/cost_rows.h"
#include "cli/tables/counter_rows.h"
#include "common/util/checked_alloc.h"

enum {
    PASSES_SHOWN = 3,
    COUNTERS_SHOWN = 16,
};

struct counted_pass_row {
    const char *name;
    const struct counter_sums *sums;
};

/* The costliest that have counters. Returns how many it has found. */
static size_t find_passes(const struct period *period, const struct counter_table *table,
                          struct counted_pass_row *passes, size_t room)
{
    size_t count = 0;
    cost_rows rows = cost_rows_of(period, SERIES_PASS);
    ARRAY_FOR_EACH (row, &rows) {
        uint32_t label = period->profile->gpu.passes.items[row->index].label;
        const struct counter_sums *sums = counters_of_pass(table, label, period->scope);
        if (sums && count < room)
            passes[count++] = (struct counted_pass_row){row->name, sums};
    }
    ARRAY_FINISH(&rows);
    return count;
}

static void add_statistics(struct text_table *table, const struct period *period, const char *name,
                           const struct counter_sums *sums)
{
    const struct counter_table *statistics = &period->profile->counters.tables[SOURCE_STATISTICS];
    struct statistic_ratios ratios = statistic_ratios_of(statistics, sums);
    struct formatted rates[STATISTIC_COUNT];
    for (int i = 0; i < STATISTIC_COUNT; i++)
        rates[i] = format_count(ratio_of(statistic_value(statistics, sums, i), period->seconds));
    TABLE_ROW(table, name, rates[STATISTIC_VERTICES].text,
              format_figure(ratios.primitives_per_vertex).text,
              format_percent(ratios.culled_share).text, rates[STATISTIC_FRAGMENT_INVOCATIONS].text,
              format_figure(ratios.overdraw).text, rates[STATISTIC_COMPUTE_INVOCATIONS].text);
}

static void print_statistics(const struct period *period, const struct counter_table *statistics,
                             struct printer *printer)
{
    print_heading(printer, "Counters", "per second%s; overdraw is fragments per target pixel",
                  report_text_scope(period));
    struct text_table table = table_with("nrrrrrr");
    TABLE_HEADING(&table, "pass", "vertices", "prim/v", "culled", "fragments", "overdraw",
                  "compute");
    add_statistics(&table, period, "all", &statistics->all.sums[period->scope]);

    size_t room = printer_rows(printer, statistics->passes.count, PASSES_SHOWN);
    struct counted_pass_row *passes = CHECK_ALLOC(calloc(room + 1, sizeof *passes));
    size_t shown = find_passes(period, statistics, passes, room);
    for (size_t i = 0; i < shown; i++)
        add_statistics(&table, period, passes[i].name, passes[i].sums);
    free(passes);
    table_print(&table, printer);
    print_left_out(printer, statistics->passes.count - shown, "passes");
}

/* Without frames, amounts are given for a second. */
static struct formatted format_cell(const struct counter_row *row, bool has_frames)
{
    double value = row->counter.is_level ? row->value
                   : has_frames          ? row->per_frame
                                         : row->per_second;
    return format_in_unit(value, row->counter.unit, counter_row_is_estimate(row));
}

static void print_hardware(const struct period *period, const struct counter_table *hardware,
                           struct printer *printer)
{
    bool has_frames = period->frame_count > 0;
    print_heading(printer, "Hardware counters", "amounts are per %s%s",
                  has_frames ? "frame" : "second", report_text_scope(period));
    struct counted_pass_row passes[PASSES_SHOWN] = {0};
    size_t count = find_passes(period, hardware, passes, PASSES_SHOWN);
    struct counter_rows *columns = CHECK_ALLOC(calloc(PASSES_SHOWN + 1, sizeof *columns));
    columns[0] = counter_rows_of(period, SOURCE_HARDWARE, &hardware->all.sums[period->scope]);
    for (size_t i = 0; i < count; i++)
        columns[i + 1] = counter_rows_of(period, SOURCE_HARDWARE, passes[i].sums);

    struct text_table table = table_with("nRRRR");
    TABLE_HEADING(&table, "", "all passes", count > 0 ? "pass 1" : "", count > 1 ? "pass 2" : "",
                  count > 2 ? "pass 3" : "");
    for (size_t row = 0; row < columns[0].count; row++) {
        struct formatted cells[PASSES_SHOWN + 1] = {0};
        for (size_t i = 0; i <= count; i++)
            cells[i] = format_cell(&columns[i].items[row], has_frames);
        TABLE_ROW(&table, columns[0].items[row].counter.name, cells[0].text, cells[1].text,
                  cells[2].text, cells[3].text);
    }
    free(columns);
    table_print_first(&table, printer, COUNTERS_SHOWN, "counters");
    for (size_t i = 0; i < count; i++)
        print_sentence(printer, format_text("  pass %zu: ", i + 1).text, "%s", passes[i].name);
}

void report_text_counters(const struct period *period, struct printer *printer)
{
    const struct counter_table *tables = period->profile->counters.tables;
    if (tables[SOURCE_STATISTICS].all.sums[period->scope].passes > 0)
        print_statistics(period, &tables[SOURCE_STATISTICS], printer);
    if (tables[SOURCE_HARDWARE].all.sums[period->scope].passes > 0)
        print_hardware(period, &tables[SOURCE_HARDWARE], printer);
}

static void print_all_sensors(const struct sensor_rows *rows, struct printer *printer)
{
    struct text_table table = table_with("nRRR");
    TABLE_HEADING(&table, "sensor", "min", "mean", "max");
    for (const struct sensor_row *row = rows->items; row < rows->items + rows->count; row++) {
        const char *unit = row->sensor.unit;
        TABLE_ROW(&table, row->sensor.name, format_in_unit(row->readings.min, unit, false).text,
                  format_in_unit(spread_mean(&row->readings), unit, false).text,
                  format_in_unit(row->readings.max, unit, false).text);
    }
    table_print(&table, printer);
}

void report_text_sensors(const struct profile *profile, struct printer *printer)
{
    static const struct {
        enum sensor sensor;
        const char *before, *after;
    } brief[] = {
        {SENSOR_GPU_CLOCK, "", ""},
        {SENSOR_GPU_POWER, "", ""},
        {SENSOR_GPU_TEMPERATURE, "", ""},
        {SENSOR_VRAM_USED, "", " of its memory in use"},
        {SENSOR_POWER_THROTTLE, "at a power limit ", " of the time"},
        {SENSOR_HEAT_THROTTLE, "at a heat limit ", " of the time"},
    };
    struct period run = period_of_run(profile);
    struct sensor_rows rows = sensor_rows_of(&run);
    if (printer->everything && rows.count > 0) {
        print_all_sensors(&rows, printer);
        return;
    }
    char bytes[512];
    struct text parts = TEXT_IN(bytes);
    for (size_t i = 0; i < COUNT_OF(brief); i++) {
        struct counter_record sensor = sensor_describe(brief[i].sensor);
        uint32_t id = counter_find(&profile->counters.tables[SOURCE_SENSORS], sensor.name);
        double mean = id < COUNTER_LIMIT ? spread_mean(&profile->counters.sensors[id]) : NAN;
        if (mean > 0)
            text_append(&parts, ", %s%s%s", brief[i].before,
                        format_in_unit(mean, sensor.unit, false).text, brief[i].after);
    }
    if (parts.length)
        print_sentence(printer, "  ", "By its sensors, on average: %s.", bytes + 2);
}
