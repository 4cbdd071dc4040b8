/* The JSON report's pipeline statistics, hardware counters and sensors. */
#include "cli/report/json.h"
#include "cli/tables/counter_rows.h"

static json_t *statistics_json(const struct counter_table *table, const struct counter_sums *sums)
{
    json_t *object = json_object();
    for (int i = 0; i < STATISTIC_COUNT; i++)
        json_put(object, statistic_describe(i).name, json_whole(statistic_value(table, sums, i)));
    struct statistic_ratios ratios = statistic_ratios_of(table, sums);
    json_put(object, "primitives_per_vertex", json_figure(ratios.primitives_per_vertex));
    json_put(object, "culled_share", json_figure(ratios.culled_share));
    json_put(object, "overdraw", json_figure(ratios.overdraw));
    return object;
}

static void put_hardware(json_t *object, const struct period *period,
                         const struct counter_sums *sums, bool describes)
{
    /* Totals have start-up in them, and so have the frames that they are divided by. */
    struct period counted = *period;
    if (period->is_whole && period->scope == SCOPE_ALL)
        counted.frame_count = (double)period->profile->frames.count;
    json_t *counters = json_array(), *derived = json_array();
    struct counter_rows rows = counter_rows_of(&counted, SOURCE_HARDWARE, sums);
    for (const struct counter_row *row = rows.items; row < rows.items + rows.count; row++) {
        json_t *entry = json_pack(
            "{ss ss so so so sb so}", "name", row->counter.name, "unit", row->counter.unit, "value",
            json_figure(row->value), "per_second", json_figure(row->per_second), "per_frame",
            json_figure(row->per_frame), "estimated", counter_row_is_estimate(row),
            "measured_share", json_figure(row->measured_share));
        if (describes)
            json_put(entry, "description", json_string(row->counter.meaning));
        json_push(row->is_derived ? derived : counters, entry);
    }
    json_put(object, "hardware_counters", counters);
    json_put(object, "derived_counters", derived);
}

static void put_sums(json_t *object, const struct period *period, enum counter_source source,
                     const struct counter_sums *sums, bool describes)
{
    if (!sums || sums->passes == 0)
        return;
    if (source == SOURCE_STATISTICS)
        json_put(object, "counters",
                 statistics_json(&period->profile->counters.tables[source], sums));
    else
        put_hardware(object, period, sums, describes);
}

void report_json_put_counters(json_t *object, const struct period *period)
{
    for (int source = 0; source < SOURCE_SENSORS; source++) {
        struct counter_sums sums = period_counters(period, source);
        put_sums(object, period, source, &sums, period->is_whole);
        counter_sums_finish(&sums);
    }
}

void report_json_put_pass_counters(json_t *object, const struct period *period, uint32_t label)
{
    for (int source = 0; source < SOURCE_SENSORS; source++)
        put_sums(object, period, source,
                 counters_of_pass(&period->profile->counters.tables[source], label, period->scope),
                 false);
}

json_t *report_json_sensors(const struct period *period)
{
    json_t *array = json_array();
    struct sensor_rows rows = sensor_rows_of(period);
    for (const struct sensor_row *row = rows.items; row < rows.items + rows.count; row++) {
        if (row->readings.count == 0)
            continue;
        json_t *entry = json_pack("{ss ss}", "name", row->sensor.name, "unit", row->sensor.unit);
        json_object_update_new(entry, json_spread(&row->readings));
        if (period->is_whole)
            json_put(entry, "description", json_string(row->sensor.meaning));
        json_push(array, entry);
    }
    return array;
}
