/* `report --frame N` for scripts. */
#include <stdlib.h>

#include "cli/report/json.h"
#include "cli/tables/frame_rows.h"
#include "cli/tables/ranking.h"
#include "cli/ui/format.h"

static json_t *usual_json(const struct frame_comparison *comparison, double value)
{
    return json_figure(frame_usual(comparison, value));
}

/* Takes over the rows. */
static json_t *stages_json(cost_rows rows)
{
    json_t *object = json_object();
    ARRAY_FOR_EACH (row, &rows)
        json_put(object, row->name,
                 json_pack("{so so sb}", "ms", json_figure(row->ms), "usual_ms",
                           json_figure(row->usual_ms), "sampled", row->sampled));
    ARRAY_FINISH(&rows);
    return object;
}

static json_t *threads_json(const struct profile *profile,
                            const struct frame_comparison *comparison)
{
    json_t *array = json_array();
    ARRAY_FOR_EACH (now, &comparison->now.threads) {
        json_t *stages = stages_json(frame_thread_stages(comparison, now));
        json_t *app = json_object_get(stages, stage_name(STAGE_APP));
        if (app) {
            double ms = now->stage_ms[STAGE_APP];
            double waiting_ms =
                MIN(ms, frame_thread_waiting_ms(profile, &comparison->frame, now->thread));
            json_put(app, "running_ms", json_figure(ms - waiting_ms));
            json_put(app, "blocked_ms", json_figure(waiting_ms));
        }
        const struct cpu_thread *thread = &profile->cpu.threads.items[now->thread];
        json_push(array,
                  json_pack("{so ss so so so so so so}", "tid", json_count(thread->tid), "name",
                            thread->name, "running_ms", json_figure(now->running_ms), "runnable_ms",
                            json_figure(now->runnable_ms), "draws",
                            json_whole(if_wrapped(profile, STAGE_DRAW, now->draws)), "upload_bytes",
                            json_count(whole_number_of(now->upload_bytes)), "readback_bytes",
                            json_count(whole_number_of(now->readback_bytes)), "stages", stages));
    }
    return array;
}

static json_t *zones_json(const struct profile *profile, const struct frame_comparison *comparison)
{
    json_t *array = json_array();
    cost_rows rows = frame_long_zones(profile, comparison);
    ARRAY_FOR_EACH (row, &rows) {
        const struct long_zone *zone = &profile->zones.long_zones.items[row->index];
        char *path = zones_path(&profile->zones, zone->node);
        json_push(array, json_pack("{ss ss so}", "path", path, "thread",
                                   profile->cpu.threads.items[zone->thread].name, "ms",
                                   json_figure(row->ms)));
        free(path);
    }
    ARRAY_FINISH(&rows);
    return array;
}

static json_t *functions_json(const struct frame_comparison *comparison)
{
    json_t *array = json_array();
    ARRAY_FOR_EACH (function, &comparison->samples.functions)
        json_push(array, json_pack("{ss ss? ss sb so so}", "name", function->name, "callee",
                                   function->callee, "thread", function->thread, "blocked",
                                   function->blocked, "ms", json_figure(function->ms), "usual_ms",
                                   usual_json(comparison, function->usual_ms)));
    return array;
}

static json_t *slow_calls_json(const struct cpu_profile *cpu, uint64_t frame)
{
    json_t *array = json_array();
    ranking order = rank_slow_calls(cpu, frame);
    ARRAY_FOR_EACH (ranked, &order)
        json_push(array, report_json_slow_call(cpu, &cpu->slow_calls.items[ranked->index]));
    ARRAY_FINISH(&order);
    return array;
}

static json_t *queues_json(const struct gpu_profile *gpu, const struct frame_comparison *comparison)
{
    json_t *array = json_array();
    for (const struct gpu_frame_queue *work = NULL;
         (work = gpu_frame_next_queue(gpu, comparison->frame.index, work));)
        json_push(array,
                  json_pack("{ss so so so so}", "name", gpu->queues.items[work->queue].info.name,
                            "cpu_ms", json_ms(comparison->frame.cpu_ns), "latency_ms",
                            json_ms(work->latency_ns), "busy_ms", json_ms(work->busy_ns), "idle_ms",
                            json_figure(frame_gpu_idle_ms(comparison->ms, ms_of(work->busy_ns)))));
    return array;
}

static json_t *passes_json(const struct run_info *run, const struct frame_comparison *comparison)
{
    json_t *array = json_array();
    ARRAY_FOR_EACH (pass, &comparison->gpu.passes)
        json_push(array, json_pack("{ss ss so so so}", "label", run_info_name(run, pass->label),
                                   "kind", gpu_span_kind_name(pass->kind), "count",
                                   json_count(pass->count), "ms", json_figure(pass->ms), "usual_ms",
                                   usual_json(comparison, pass->usual_ms)));
    return array;
}

json_t *report_json_frame(const struct profile *profile, const struct frame_comparison *comparison)
{
    static const char *const kinds[] = {[FRAME_NORMAL] = "normal",
                                        [FRAME_STARTUP] = "startup",
                                        [FRAME_HITCH] = "hitch",
                                        [FRAME_PAUSE] = "pause"};
    uint64_t index = comparison->frame.index;
    const struct hitch *hitch = hitches_find(&profile->hitches, index);
    json_t *frame = json_pack(
        "{so ss ss? so so so so so}", "frame", json_count(index), "kind",
        kinds[comparison->frame.kind], "cause", hitch ? cause_name(hitch->cause) : NULL, "end_s",
        json_seconds(comparison->frame.end_ns), "ms", json_figure(comparison->ms), "usual_ms",
        json_figure(comparison->usual_ms), "cpu_ms", json_ms(comparison->frame.cpu_ns), "gpu_ms",
        json_figure(comparison->gpu.ms));
    const struct frame_average *shown = &comparison->now;
    json_put(frame, "draws", json_whole(if_wrapped(profile, STAGE_DRAW, shown->draws)));
    json_put(frame, "upload_bytes", json_count(whole_number_of(shown->upload_bytes)));
    json_put(frame, "readback_bytes", json_count(whole_number_of(shown->readback_bytes)));
    json_put(frame, "work_estimated", json_boolean(shown->work_is_estimated));
    json_put(frame, "threads", threads_json(profile, comparison));
    json_put(frame, "rule_stages", stages_json(frame_rule_stages(comparison)));
    json_put(frame, "zones", zones_json(profile, comparison));
    json_put(frame, "functions", functions_json(comparison));
    json_put(frame, "slow_calls", slow_calls_json(&profile->cpu, index));
    json_put(frame, "queues", queues_json(&profile->gpu, comparison));
    json_put(frame, "passes", passes_json(&profile->run, comparison));
    json_put(frame, "pipelines_created",
             report_json_pipeline_events(&profile->detail, comparison->gpu.events, false));
    json_put(frame, "pipelines_first_used",
             run_info_sees_first_uses(&profile->run)
                 ? report_json_pipeline_events(&profile->detail, comparison->gpu.events, true)
                 : json_null());
    return frame;
}
