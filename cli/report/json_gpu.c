/* The `gpu` member of the JSON report. */
#include "analysis/model/gpu_kernel.h"
#include "cli/report/json.h"
#include "cli/tables/cost_rows.h"
#include "cli/ui/format.h"

static json_t *passes_json(const struct period *run)
{
    const struct profile *profile = run->profile;
    json_t *array = json_array();
    cost_rows rows = cost_rows_of(run, SERIES_PASS);
    ARRAY_FOR_EACH (row, &rows) {
        const struct gpu_pass *pass = &profile->gpu.passes.items[row->index];
        const struct spread *ms = &pass->sums[SCOPE_ALL].ms;
        json_t *entry =
            json_pack("{ss ss so so so so}", "label", row->name, "kind",
                      gpu_span_kind_name(pass->kind), "count", json_count(ms->count), "ms",
                      json_figure(row->ms), "min_ms", json_figure(ms->count ? ms->min : NAN),
                      "max_ms", json_figure(ms->count ? ms->max : NAN));
        report_json_put_pass_counters(entry, run, pass->label);
        json_push(array, entry);
    }
    ARRAY_FINISH(&rows);
    return array;
}

static json_t *queues_json(const struct profile *profile)
{
    json_t *array = json_array();
    ARRAY_FOR_EACH (queue, &profile->gpu.queues) {
        const struct gpu_queue_record *info = &queue->info;
        uint64_t busy_ns = queue->busy_ns[SCOPE_ALL];
        uint64_t idle_ns = time_range_length_ns(&profile->scopes.ranges[SCOPE_ALL]) - busy_ns;
        json_push(array, json_pack("{ss ss ss sb sb so so so}", "name", info->name, "api",
                                   api_name(info->api), "device", info->device, "software",
                                   info->software, "calibrated", info->calibrated, "busy_ms",
                                   json_ms(info->timed ? busy_ns : NOT_MEASURED), "idle_ms",
                                   json_ms(info->timed ? idle_ns : NOT_MEASURED), "latency_ms",
                                   json_spread(&queue->latency_ms[SCOPE_ALL])));
    }
    return array;
}

static void put_draws(json_t *gpu, const struct period *run)
{
    const struct gpu_detail *detail = &run->profile->detail;
    json_t *pipelines = json_array(), *draws = json_array();
    cost_rows rows = cost_rows_of(run, SERIES_PIPELINE);
    ARRAY_FOR_EACH (row, &rows)
        json_push(pipelines,
                  json_pack("{ss ss so so}", "label", row->name, "hash",
                            format_hash(row->hash).text, "draws",
                            json_count(detail->ranking.items[row->index].sums[SCOPE_ALL].draws),
                            "ms", json_figure(row->ms)));
    ARRAY_FINISH(&rows);
    ARRAY_FOR_EACH (draw, &detail->costly_draws) {
        const struct pipeline_cost *pipeline = &detail->pipelines.items[draw->pipeline];
        json_push(draws,
                  json_pack("{ss ss so ss so so}", "label", pipeline->label, "hash",
                            format_hash(pipeline->hash).text, "frame", json_count(draw->frame),
                            "pass", run_info_name(&run->profile->run, draw->pass), "index",
                            json_count(draw->index), "ms", json_ms(draw->ns)));
    }
    json_put(gpu, "draws_trusted", json_boolean(detail->draws_are_trusted));
    json_put(gpu, "pipelines", pipelines);
    json_put(gpu, "costliest_draws", draws);
}

static json_t *drm_json(const struct profile *profile)
{
    const struct gpu_detail *detail = &profile->detail;
    json_t *engines = json_array(), *memory = json_array();
    ARRAY_FOR_EACH (usage, &detail->drm) {
        json_t *entry = json_pack("{ss ss}", "driver", usage->driver, "name", usage->name);
        if (usage->is_memory) {
            json_put(entry, "peak_bytes", json_count(usage->peak_bytes));
            json_put(entry, "last_bytes", json_count(usage->last_bytes));
        } else {
            json_put(entry, "busy_share",
                     json_figure(ratio_of((double)usage->busy_ns, (double)usage->elapsed_ns)));
        }
        json_push(usage->is_memory ? memory : engines, entry);
    }
    enum kernel_result result = gpu_kernel_check(&profile->gpu, detail).result;
    return json_pack("{so so so}", "engines", engines, "memory", memory, "agrees",
                     result == KERNEL_NOT_COMPARED ? json_null()
                                                   : json_boolean(result == KERNEL_AGREES));
}

json_t *report_json_gpu(const struct period *run)
{
    const struct profile *profile = run->profile;
    const struct gpu_detail *detail = &profile->detail;
    const uint64_t *drops = profile->run.drops;
    json_t *gpu = json_pack("{so so so so}", "busy_ms", json_ms(run->gpu_busy_ns), "dropped",
                            json_count(drops[DROP_GPU_SPANS] + drops[DROP_GPU_DRAWS]), "passes",
                            passes_json(run), "queues", queues_json(profile));
    struct period steady = period_of_steady_frames(profile);
    json_put(gpu, "busy_share", json_figure(period_share(&steady, steady.gpu_busy_ns)));
    json_put(gpu, "device", json_pack("s?", gpu_main_device(&profile->gpu)));
    json_put(gpu, "dropped_passes", json_count(drops[DROP_GPU_SPANS]));
    json_put(gpu, "dropped_draws", json_count(drops[DROP_GPU_DRAWS]));
    struct pipeline_counts pipelines =
        count_pipelines(profile, &TIME_RANGE(profile->options.from_ns, profile->options.to_ns));
    json_put(gpu, "pipelines_created", json_count(pipelines.created));
    json_put(gpu, "pipelines_first_used", json_count(pipelines.first_used));
    if (detail->has_draws)
        put_draws(gpu, run);
    json_put(gpu, "shader_dir", json_pack("s?", detail->shaders.folder));
    json_put(gpu, "shaders", report_json_shaders(profile));
    json_put(gpu, "hardware_counters", json_array());
    json_put(gpu, "derived_counters", json_array());
    report_json_put_counters(gpu, run);
    json_put(gpu, "sensors", report_json_sensors(run));
    if (detail->drm.count)
        json_put(gpu, "drm", drm_json(profile));
    return gpu;
}
