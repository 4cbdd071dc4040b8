/* The page's tables that are no sums over steps. */
#include "cli/report/html/page_data.h"
#include "cli/tables/cost_rows.h"
#include "cli/tables/counter_rows.h"
#include "cli/tables/ranking.h"
#include "cli/tables/shader_rows.h"

enum {
    TABLE_ROWS = 1000,
    DRAWS_KEPT = 5000,
    MAX_READINGS = 100000,
};

static uint32_t list_pipeline(struct page *page, uint64_t hash, const char *label)
{
    return PAGE_LIST_INDEX(&page->pipelines, pipeline_key(hash, label),
                           json_pack("[so]", format_hash(hash).text, page_name(label)));
}

uint32_t page_pipeline(struct page *page, size_t index)
{
    const struct pipeline_cost *pipeline = &page->profile->detail.pipelines.items[index];
    return list_pipeline(page, pipeline->hash, pipeline->label);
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
    return rows;
}

static json_t *sensors_json(const struct profile *profile)
{
    const struct counters *counters = &profile->counters;
    size_t spacing = counters->readings.count / MAX_READINGS + 1;
    json_t *sensors = json_object();
    ARRAY_FOR_EACH (reading, &counters->readings) {
        const struct counter_record *known =
            &counters->tables[SOURCE_SENSORS].counters[reading->sensor];
        if (reading->window >= profile->cpu.windows.count || reading->window % spacing)
            continue;
        struct formatted id = format_text("%u", reading->sensor);
        if (!json_object_get(sensors, id.text))
            json_put(sensors, id.text,
                     json_pack("{so so so s[] s[]}", "name", page_name(known->name), "unit",
                               page_name(known->unit), "meaning", page_name(known->meaning),
                               "windows", "values"));
        json_t *sensor = json_object_get(sensors, id.text);
        json_push(json_object_get(sensor, "windows"), json_count(reading->window));
        json_push(json_object_get(sensor, "values"), page_figure(reading->value));
    }
    return json_pack("{so so}", "by_id", sensors, "spacing", json_count(spacing));
}

static json_t *draws_json(struct page *page)
{
    const struct profile *profile = page->profile;
    ranking order = {0};
    for (size_t i = 0; i < profile->detail.recorded_draws.count; i++)
        ranking_add(&order, i, (double)profile->detail.recorded_draws.items[i].ns);
    ranking_sort(&order);
    packing packed = {0};
    for (size_t i = 0; i < MIN(order.count, DRAWS_KEPT); i++) {
        const struct gpu_draw *draw = &profile->detail.recorded_draws.items[order.items[i].index];
        pack(&packed, draw->frame);
        pack(&packed, scopes_frame_is_steady(&profile->scopes, &profile->outline, draw->frame));
        pack(&packed, page_pipeline(page, draw->pipeline));
        pack(&packed, page_list_name(&page->names, run_info_name(&profile->run, draw->pass)));
        pack(&packed, draw->index);
        pack(&packed, draw->ns);
    }
    bool is_thinned = order.count > DRAWS_KEPT;
    ARRAY_FINISH(&order);
    return json_pack("{so sb}", "packed", packed_json(&packed), "thinned", is_thinned);
}

/* For each of the page's pipelines, when it was created. */
static json_t *creations_json(struct page *page)
{
    const struct gpu_detail *detail = &page->profile->detail;
    packing packed = {0};
    ARRAY_FOR_EACH (event, &detail->events) {
        const struct pipeline_cost *pipeline = &detail->pipelines.items[event->pipeline];
        const uint64_t *number = map_find(&page->pipelines.numbers_by_key,
                                          pipeline_key(pipeline->hash, pipeline->label));
        if (number && !event->first_use && packed.count < MAX_READINGS) {
            pack(&packed, *number - 1);
            pack(&packed, event->time_ns / NS_PER_US);
        }
    }
    return packed_json(&packed);
}

static json_t *shaders_json(struct page *page)
{
    const struct profile *profile = page->profile;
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
                  json_pack("{so so ss so so so so}", "pipeline",
                            json_count(list_pipeline(page, row->hash, row->label)), "compile_ms",
                            json_figure(row->compile_ms), "cache", pipeline_cache_name(row->cache),
                            "registers", json_figure(row->figures.registers), "spills",
                            json_figure(row->figures.spills), "occupancy",
                            json_figure(row->figures.occupancy), "files", page_name(bytes)));
    }
    json_t *table = json_pack("{so so}", "rows", array, "count", json_count(rows.count));
    ARRAY_FINISH(&rows);
    return table;
}

json_t *page_tables(struct page *page)
{
    struct period slices = period_of_steady_slices(page->profile);
    json_t *tables = json_pack("{so so so}", "counters", counters_json(&slices), "sensors",
                               sensors_json(page->profile), "shaders", shaders_json(page));
    json_put(tables, "creations", creations_json(page));
    json_put(tables, "draws", draws_json(page));
    return tables;
}
