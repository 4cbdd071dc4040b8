#include "cli/tables/counter_rows.h"

#include <string.h>

static bool has_window(const struct period *period, size_t index)
{
    const struct cpu_profile *cpu = &period->profile->cpu;
    return index < cpu->windows.count &&
           time_range_has(PERIOD_RANGE(period), cpu->windows.items[index].start_ns);
}

struct counter_sums period_counters(const struct period *period, enum counter_source source)
{
    const struct counter_table *table = &period->profile->counters.tables[source];
    struct counter_sums sums = {0};
    if (!period->is_whole) {
        const struct counter_sums *window =
            period->gap ? NULL : counters_of_window(table, period->first_window);
        if (window)
            counter_sums_join(&sums, window);
    } else if (period->deltas) {
        ARRAY_FOR_EACH (window, &table->windows) {
            if (has_window(period, window->window))
                counter_sums_join(&sums, &window->sums);
        }
    } else {
        counter_sums_join(&sums, &table->all.sums[period->scope]);
    }
    return sums;
}

struct counter_rows counter_rows_of(const struct period *period, enum counter_source source,
                                    const struct counter_sums *sums)
{
    const struct counter_table *table = &period->profile->counters.tables[source];
    struct counter_rows rows;
    rows.count = 0;
    for (int figure = 0; source == SOURCE_HARDWARE && figure < FIGURE_COUNT; figure++) {
        if (isnan(figure_value_of(table, &table->all.sums[SCOPE_ALL], figure).value))
            continue;
        struct counter_value found = figure_value_of(table, sums, figure);
        rows.items[rows.count++] = (struct counter_row){
            figure_describe(figure), true, found.value, NAN, NAN, found.measured_share};
    }
    for (uint32_t id = 0; id < COUNTER_LIMIT; id++) {
        const struct counter_record *counter = &table->counters[id];
        if (!counter->name)
            continue;
        struct counter_value found = counter_value_of(table, sums, id);
        if (source == SOURCE_STATISTICS && found.measured_share < 1)
            found.value = NAN;
        double amount = counter->is_level ? NAN : found.value;
        rows.items[rows.count++] = (struct counter_row){*counter,
                                                        false,
                                                        found.value,
                                                        ratio_of(amount, period->seconds),
                                                        ratio_of(amount, period->frame_count),
                                                        found.measured_share};
    }
    return rows;
}

struct sensor_rows sensor_rows_of(const struct period *period)
{
    const struct counters *counters = &period->profile->counters;
    struct sensor_rows rows;
    rows.count = 0;
    for (uint32_t id = 0; id < COUNTER_LIMIT; id++) {
        if (counters->sensors[id].count == 0)
            continue;
        rows.items[rows.count++] =
            (struct sensor_row){counters->tables[SOURCE_SENSORS].counters[id],
                                period->is_whole ? counters->sensors[id]
                                                 : sensor_spread(counters, id, period->first_window,
                                                                 period->first_window + 1)};
    }
    return rows;
}

static struct formatted format_large(double value)
{
    static const char *const prefixes[] = {"", " k", " M", " G", " T"};
    size_t power = 0;
    for (; fabs(value) >= (power ? 1e3 : 1e5) && power + 1 < COUNT_OF(prefixes); power++)
        value /= 1000;
    return format_text("%s%s", format_figure(value).text, prefixes[power]);
}

struct formatted format_in_unit(double value, const char *unit, bool is_estimate)
{
    static const struct {
        const char *unit, *symbol;
        double scale;
    } symbols[] = {{"megahertz", " MHz", 1},
                   {"hertz", " MHz", 1e-6},
                   {"watts", " W", 1},
                   {"celsius", " C", 1},
                   {"kelvin", " K", 1},
                   {"volts", " V", 1},
                   {"amperes", " A", 1},
                   {"nanoseconds", " ms", 1e-6},
                   {"gigabytes per second", " GB/s", 1}};
    const char *mark = is_estimate ? "~" : "";
    if (isnan(value))
        return format_figure(value);
    if (strcmp(unit, "percent") == 0)
        return format_text("%s%s", mark, format_percent(value / 100).text);
    if (strcmp(unit, "bytes") == 0 || strcmp(unit, "bytes per second") == 0)
        return format_text("%s%s%s", mark, format_bytes(value).text, unit[5] ? "/s" : "");
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (strcmp(unit, symbols[i].unit) == 0)
            return format_text("%s%s%s", mark, format_figure(value * symbols[i].scale).text,
                               symbols[i].symbol);
    }
    return format_text("%s%s", mark, format_large(value).text);
}
