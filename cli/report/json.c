#include "cli/report/json.h"

#include <stdlib.h>

#include "cli/tables/draw_rows.h"
#include "cli/tables/ranking.h"
#include "cli/tables/second_rows.h"
#include "cli/tables/stage_rows.h"
#include "cli/ui/format.h"

enum {
    JSON_FORMAT = 1,
    SLOW_CALLS_LISTED = 50
};

static json_t *statistics_json(const struct frame_statistics *statistics)
{
    json_t *object = json_spread(&statistics->ms);
    if (statistics->ms.count) {
        json_put(object, "p50", json_figure(statistics->p50_ms));
        json_put(object, "p99", json_figure(statistics->p99_ms));
    }
    return object;
}

static json_t *frames_json(const struct period *run)
{
    const struct frame_table *frames = &run->profile->frames;
    return json_pack("{so so so so so so}", "count", json_count(frames->count), "ms",
                     statistics_json(&frames->time), "fps", json_figure(run->fps),
                     "low_1_percent_fps", json_figure(fps_of(frames->time.slowest_percent_ms)),
                     "cpu_ms", statistics_json(&frames->cpu), "gpu_ms",
                     statistics_json(&frames->gpu));
}

static json_t *display_json(const struct display_times *display)
{
    if (display->latency_ms.count == 0)
        return json_null();
    return json_pack(
        "{so so so sb so so}", "frames", json_count(display->latency_ms.count), "latency_ms",
        json_spread(&display->latency_ms), "refresh_ms", json_figure(display->refresh_ms),
        "refresh_inferred", display->refresh_is_inferred, "missed_refreshes",
        json_whole(display->missed_refreshes), "late_frames", json_whole(display->late_frames));
}

static json_t *sum_json(const struct cost_row *row, const struct call_sum *sum, enum stage stage)
{
    json_t *object = json_object();
    if (stage != STAGE_APP)
        json_put(object, "count", json_count(sum->count));
    json_put(object, "ms", json_figure(row->ms));
    if (stage == STAGE_APP) {
        json_put(object, "running_ms", json_figure(row->ms - row->waiting_ms));
        json_put(object, "blocked_ms", json_figure(row->waiting_ms));
    } else {
        json_put(object, "lead_in_ms", json_ms(call_sum_lead_in_ns(sum)));
    }
    if (stage == STAGE_DRAW)
        json_put(object, "draws", json_count(draws_of(sum->count, sum->bytes)));
    if (stage == STAGE_UPLOAD || stage == STAGE_READBACK)
        json_put(object, "bytes", json_count(sum->bytes));
    /* Here `app` is not marked for being what stage rules leave. */
    if (stage == STAGE_APP ? sum->sampled : row->sampled)
        json_put(object, "sampled", json_true());
    return object;
}

static json_t *per_draw_json(struct draw_cost cost)
{
    return json_pack("{so so so}", "calls", json_figure(cost.calls), "us", json_figure(cost.us),
                     "lead_in_us", json_figure(cost.all_were_timed ? cost.lead_in_us : NAN));
}

/* A window's rows have only the sums. `drawing` has the stages that `draws` are set against. */
static json_t *stages_json(const struct stage_rows *rows, const struct call_sum stages[STAGE_COUNT],
                           const struct call_sum *drawing, double draws)
{
    json_t *object = json_object();
    ARRAY_FOR_EACH (row, rows) {
        json_t *entry = sum_json(row, &stages[row->index], row->index);
        if (row->frame_ms)
            json_put(entry, "frame_ms", json_spread(row->frame_ms));
        if (draws > 0 && row->index != STAGE_APP)
            json_put(entry, "per_draw",
                     per_draw_json(draw_cost_of(&drawing[row->index], row->index, draws)));
        json_put(object, row->name, entry);
    }
    return object;
}

static json_t *calls_json(const struct period *run)
{
    json_t *object = json_object();
    cost_rows rows = cost_rows_of(run, SERIES_CALL);
    ARRAY_FOR_EACH (row, &rows) {
        const struct cpu_command *command = &run->profile->cpu.commands.items[row->index];
        json_t *entry = sum_json(row, &command->sums[SCOPE_ALL], command->stage);
        json_put(entry, "stage", json_string(stage_name(command->stage)));
        json_put(object, row->name, entry);
    }
    ARRAY_FINISH(&rows);
    return object;
}

static json_t *whole_draw_json(const struct period *drawing, const struct draw_rows *draws)
{
    struct draw_rule_rows rules = draw_rule_rows_of(drawing, draws->draws);
    json_t *object = per_draw_json(draws->whole), *stages = json_object();
    ARRAY_FOR_EACH (rule, &rules)
        json_put(stages, rule->name, json_pack("{so}", "us", json_figure(rule->us)));
    json_put(object, "rule_stages", stages);
    json_put(object, "unclaimed_us", json_figure(rules.count ? rules.rest_us : NAN));
    return object;
}

static void put_calls_and_stages(json_t *report, const struct period *run,
                                 const struct period *drawing)
{
    struct thread_times all = thread_times_of_all(run), in_draws = thread_times_of_all(drawing);
    json_put(report, "calls", calls_json(run));
    /* Totals have lead-ins as they were timed. */
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
        all.sum.stages[stage] = run->profile->cpu.stages[stage];
    struct stage_rows rows = stage_rows_of(run, all.sum.stages, run->profile->cpu.frame_ms);
    ARRAY_FOR_EACH (row, &rows)
        row->waiting_ms = ms_of(all.app_waiting_ns);
    struct draw_rows draws = draw_rows_of(drawing);
    json_put(report, "stages",
             stages_json(&rows, all.sum.stages, in_draws.sum.stages, draws.draws));
    json_put(report, "per_draw", draws.count ? whole_draw_json(drawing, &draws) : json_null());
}

static json_t *surfaces_json(const struct profile *profile)
{
    const struct surfaces *surfaces = &profile->surfaces;
    json_t *array = json_array();
    const struct surface *game = surfaces_main(surfaces, &profile->outline);
    ARRAY_FOR_EACH (surface, &surfaces->all)
        json_push(array,
                  json_pack("{so so so so sb}", "presents", json_count(surface->presents), "frames",
                            json_count(surface->frames), "width", json_count(surface->width),
                            "height", json_count(surface->height), "main", surface == game));
    return array;
}

static json_t *zones_json(const struct period *run)
{
    const struct profile *profile = run->profile;
    json_t *array = json_array();
    cost_rows rows = cost_rows_of(run, SERIES_ZONE);
    ARRAY_FOR_EACH (row, &rows) {
        const struct zone_node *node = &profile->zones.nodes.items[row->index];
        const struct zone_sum *sum = &node->sums[SCOPE_ALL];
        const char *thread =
            node->thread == SEVERAL_THREADS ? NULL : profile->cpu.threads.items[node->thread].name;
        char *path = zones_path(&profile->zones, (uint32_t)row->index);
        json_push(array, json_pack("{ss ss si ss? so so so so sb so}", "path", path, "name",
                                   row->name, "depth", (int)node->depth, "thread", thread, "count",
                                   json_count(sum->count), "self_ms", json_figure(row->ms),
                                   "total_ms", json_ms(sum->total_ns), "api_ms",
                                   json_ms(sum->innermost_ns - zone_sum_self_ns(sum)), "sampled",
                                   row->sampled, "frame_self_ms", json_spread(row->frame_ms)));
        free(path);
    }
    ARRAY_FINISH(&rows);
    return array;
}

static json_t *rule_stages_json(const struct stage_rows *rules)
{
    json_t *object = json_object();
    ARRAY_FOR_EACH (row, rules)
        json_put(object, row->name,
                 json_pack("{so so sb}", "ms", json_figure(row->ms), "running_ms",
                           json_figure(row->ms - row->waiting_ms), "sampled", row->sampled));
    return object;
}

static json_t *other_threads_json(const struct period *run)
{
    json_t *array = json_array();
    ranking order = rank_other_threads(run);
    ARRAY_FOR_EACH (ranked, &order) {
        const struct tree_thread *thread =
            &samples_tree(run->profile->samples)->threads.items[ranked->index];
        struct stage_rows rules = other_thread_rules(run, ranked->index);
        json_push(array, json_pack("{so ss so}", "tid", json_count(thread->tid), "name",
                                   thread->name, "rule_stages", rule_stages_json(&rules)));
    }
    ARRAY_FINISH(&order);
    return array;
}

static json_t *thread_json(const struct period *period, const struct thread_sum *sum,
                           const struct call_sum *drawing)
{
    const struct cpu_thread *thread = &period->profile->cpu.threads.items[sum->thread];
    struct thread_times times = thread_times_of_sum(period, sum);
    struct thread_stages rows = thread_stages_of(period, &times);
    if (drawing && stages_draws(drawing) == 0)
        drawing = times.sum.stages;
    bool splits_app = !samples_chosen_preset(period->profile->samples);
    ARRAY_FOR_EACH (row, &rows.stages) {
        if (row->index == STAGE_APP && !splits_app)
            *row = rows.whole_app;
    }
    json_t *stages = stages_json(&rows.stages, times.sum.stages, drawing,
                                 drawing ? (double)stages_draws(drawing) : 0);
    json_t *rules = rule_stages_json(&rows.rules);
    if (splits_app)
        json_object_update(stages, rules);
    return json_pack("{so ss ss so so so so so so}", "tid", json_count(thread->tid), "name",
                     thread->name, "label", profile_thread_label(period->profile, sum->thread),
                     "ms", json_ms(sum->time.wall_ns), "running_ms", json_ms(sum->time.running_ns),
                     "runnable_ms", json_ms(sum->time.runnable_ns), "blocked_ms",
                     json_ms(thread_time_blocked_ns(&sum->time)), "stages", stages, "rule_stages",
                     rules);
}

static json_t *threads_json(const struct period *run, const struct period *drawing)
{
    const struct cpu_profile *cpu = &run->profile->cpu;
    json_t *array = json_array();
    ranking order = rank_threads(cpu, SCOPE_ALL);
    ARRAY_FOR_EACH (ranked, &order) {
        struct thread_times in_draws = thread_times_of(drawing, ranked->index);
        json_push(array,
                  thread_json(run, &cpu->threads.items[ranked->index].total, in_draws.sum.stages));
    }
    ARRAY_FINISH(&order);
    return array;
}

static json_t *window_json(const struct profile *profile, size_t index)
{
    struct period window = period_of_window(profile, index);
    json_t *threads = json_array();
    for (size_t i = window.first_thread; i < window.threads_end; i++)
        json_push(threads, thread_json(&window, &profile->cpu.window_threads.items[i], NULL));

    json_t *object = json_pack(
        "{so so so so so so so so so so}", "start_s", json_seconds(window.start_ns), "seconds",
        json_figure(window.seconds), "frames", json_count((uint64_t)window.frame_count), "fps",
        json_figure(window.fps), "frame_ms", json_spread(&window.frame_ms), "cpu_ms",
        json_figure(spread_mean(&window.cpu_ms)), "gpu_ms",
        json_figure(spread_mean(&window.gpu_ms)), "gpu_busy_ms", json_ms(window.gpu_busy_ns),
        "threads", threads, "verdict", report_json_verdict(window.verdict));
    report_json_put_counters(object, &window);
    if (profile->counters.readings.count)
        json_put(object, "sensors", report_json_sensors(&window));
    return object;
}

/* It has the members of a window, so that a script can go through both alike. */
static json_t *gap_row_json(const struct second_row *row)
{
    json_t *frame_ms = isnan(row->frame_ms)
                           ? json_null()
                           : json_pack("{sn so so}", "min", "mean", json_figure(row->frame_ms),
                                       "max", json_figure(row->longest_ms));
    struct verdict unknown = {
        .cpu_headroom = NAN, .gpu_headroom = NAN, .cpu_mhz = NAN, .gpu_mhz = NAN};
    return json_pack("{so so so so so so so sn s[] so}", "start_s", json_seconds(row->start_ns),
                     "seconds", json_figure(second_row_seconds(row)), "frames",
                     json_whole(row->frames), "fps", json_figure(row->fps), "frame_ms", frame_ms,
                     "cpu_ms", json_figure(row->cpu_ms), "gpu_ms", json_figure(row->gpu_ms),
                     "gpu_busy_ms", "threads", "verdict", report_json_verdict(&unknown));
}

static json_t *windows_json(const struct profile *profile)
{
    json_t *array = json_array();
    second_rows rows = second_rows_of(profile, profile->cpu.windows.count);
    ARRAY_FOR_EACH (row, &rows) {
        json_t *object = row->gap ? gap_row_json(row) : window_json(profile, row->window);
        json_put(object, "state", json_string(second_row_state(row)));
        json_put(object, "hitches", json_whole(row->hitches));
        json_push(array, object);
    }
    ARRAY_FINISH(&rows);
    return array;
}

static void put_tier(json_t *report, const struct run_info *run)
{
    json_t *stages = json_array();
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++) {
        if (!run_info_wraps(run, stage))
            json_push(stages, json_string(stage_name(stage)));
    }
    json_put(report, "flight", json_boolean(run->tier.is_flight));
    json_put(report, "keep_s", run->tier.keep_ns ? json_seconds(run->tier.keep_ns) : json_null());
    json_put(report, "unmeasured_stages", stages);
}

json_t *report_json_slow_call(const struct cpu_profile *cpu, const struct slow_call_record *call)
{
    return json_pack("{ss ss so so so sb}", "name", cpu->commands.items[call->command].name,
                     "thread", cpu->threads.items[call->thread].name, "frame",
                     json_count(call->frame), "start_s", json_seconds(call->start_ns), "ms",
                     json_ms(call->duration_ns), "sampled", call->sampled);
}

static json_t *slow_calls_json(const struct cpu_profile *cpu)
{
    ranking order = rank_slow_calls(cpu, ANY_FRAME);
    json_t *slowest = json_array();
    for (size_t i = 0; i < MIN(order.count, SLOW_CALLS_LISTED); i++)
        json_push(slowest,
                  report_json_slow_call(cpu, &cpu->slow_calls.items[order.items[i].index]));
    ARRAY_FINISH(&order);
    return json_pack("{so so}", "count", json_count(cpu->slow_calls.count), "slowest", slowest);
}

static json_t *overhead_json(const struct run_info *run)
{
    json_t *object = json_object();
    for (int kind = 0; kind < COST_KIND_COUNT; kind++) {
        if (run->costs_ns[kind])
            json_put(object, format_text("%s_ms", cost_kind_name(kind)).text,
                     json_ms(run->costs_ns[kind]));
    }
    return object;
}

json_t *report_json(const struct profile *profile, bool with_windows)
{
    struct period run = period_of_run(profile), drawing = period_of_draws(profile);
    json_t *apis = json_array();
    for (int api = 0; api < API_COUNT; api++) {
        if (profile->cpu.uses_api[api])
            json_push(apis, json_string(api_name(api)));
    }

    json_t *report =
        json_pack("{si ss so so so sb so}", "format", JSON_FORMAT, "program",
                  run_info_program(&profile->run), "pid", json_count(profile->run.process.pid),
                  "apis", apis, "seconds", json_figure(profile_seconds(profile)), "complete",
                  profile->run.complete, "warnings", json_strings(&profile->warnings));
    json_put(report, "system", json_string(run_info_system(&profile->run)));
    json_put(report, "recorded_s", json_figure(run.seconds));
    json_put(report, "steady_s",
             json_seconds(time_range_length_ns(&profile->scopes.ranges[SCOPE_STEADY])));
    put_tier(report, &profile->run);
    report_json_put_answers(report, profile);
    json_put(report, "frames", frames_json(&run));
    json_put(report, "display", display_json(&profile->display));
    json_put(report, "surfaces", surfaces_json(profile));
    if (with_windows)
        json_put(report, "windows", windows_json(profile));
    const char *preset = samples_chosen_preset(profile->samples);
    json_put(report, "chosen_preset", preset ? json_string(preset) : json_null());
    put_calls_and_stages(report, &run, &drawing);
    json_put(report, "threads", threads_json(&run, &drawing));
    json_put(report, "other_threads", other_threads_json(&run));
    json_put(report, "slow_calls", slow_calls_json(&profile->cpu));
    json_put(report, "gpu", report_json_gpu(&run));
    json_put(report, "sensors", report_json_sensors(&run));
    report_json_add_samples(report, profile);
    json_put(report, "zones", zones_json(&run));
    json_put(report, "overhead", overhead_json(&profile->run));
    return report;
}
