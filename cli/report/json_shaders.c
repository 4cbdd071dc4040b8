/* The JSON report's shaders, and the pipelines of a frame or a hitch. */
#include "cli/report/json.h"
#include "cli/tables/shader_rows.h"

static json_t *cache_hit_json(enum pipeline_cache cache)
{
    return cache == CACHE_UNKNOWN ? json_null() : json_boolean(cache == CACHE_HIT);
}

json_t *report_json_pipeline_events(const struct gpu_detail *detail, struct event_range events,
                                    bool first_use)
{
    json_t *array = json_array();
    for (size_t i = events.first; i < events.end; i++) {
        const struct pipeline_event *event = &detail->events.items[i];
        const struct pipeline_cost *pipeline = &detail->pipelines.items[event->pipeline];
        if (event->frame == events.frame && event->first_use == first_use)
            json_push(array, json_pack("{ss ss so so so}", "label", pipeline->label, "hash",
                                       format_hash(pipeline->hash).text, "time_s",
                                       json_seconds(event->time_ns), "compile_ms",
                                       json_figure(pipeline_compile_ms(&pipeline->build)),
                                       "cache_hit", cache_hit_json(pipeline->build.cache)));
    }
    return array;
}

static json_t *codes_json(const struct shaders *shaders, const struct pipeline_build *build)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < build->code_count; i++) {
        const struct shader_code *code = &shaders->codes.items[build->first_code + i];
        char name[SHADER_FILE_NAME_SIZE];
        shader_file_name(code->hash, code->language, name);
        json_push(array, json_pack("{ss ss}", "stage", code->stage, "file", name));
    }
    return array;
}

static json_t *statistic_json(double value)
{
    return value >= 0 && value == floor(value) ? json_whole(value) : json_figure(value);
}

/* `statistics` has the worst of the executables for each name. */
static void put_statistics(json_t *object, const struct shaders *shaders,
                           const struct pipeline_build *build)
{
    json_t *worst = build->statistic_count ? json_object() : json_null();
    json_t *executables = json_array(), *current = NULL;
    for (uint32_t i = 0; i < build->statistic_count; i++) {
        const struct pipeline_statistic *each =
            &shaders->statistics.items[build->first_statistic + i];
        if (!current || each->executable != each[-1].executable ||
            json_object_get(current, each->name)) {
            current = json_object();
            json_push(executables,
                      json_pack("{ss so}", "name", each->executable, "statistics", current));
        }
        json_put(current, each->name, statistic_json(each->value));
        const json_t *known = json_object_get(worst, each->name);
        double before = json_number_value(known);
        if (!known ||
            (statistic_is_occupancy(each->name) ? each->value < before : each->value > before))
            json_put(worst, each->name, statistic_json(each->value));
    }
    json_put(object, "statistics", worst);
    json_put(object, "executables", executables);
}

json_t *report_json_shaders(const struct profile *profile)
{
    const struct shaders *shaders = &profile->detail.shaders;
    json_t *array = json_array();
    shader_rows rows = shader_rows_of(profile);
    ARRAY_FOR_EACH (row, &rows) {
        json_t *entry =
            json_pack("{ss ss so so so so so so so}", "hash", format_hash(row->hash).text, "label",
                      row->label, "created", json_count(row->created), "compile_ms",
                      json_figure(row->compile_ms), "cache_hit", cache_hit_json(row->cache),
                      "registers", json_whole(row->figures.registers), "spills",
                      json_whole(row->figures.spills), "occupancy",
                      json_whole(row->figures.occupancy), "code", codes_json(shaders, row->build));
        put_statistics(entry, shaders, row->build);
        json_push(array, entry);
    }
    ARRAY_FINISH(&rows);
    return array;
}
