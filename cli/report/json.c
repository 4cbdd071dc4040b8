#include "cli/report/json.h"

#include <math.h>

#include "cli/tables/ranking.h"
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

static json_t *frames_json(const struct frame_table *frames)
{
    return json_pack("{so so so so so so}", "count", json_count(frames->count), "ms",
                     statistics_json(&frames->time), "fps",
                     json_figure(ratio_of(1000, spread_mean(&frames->time.ms))),
                     "low_1_percent_fps",
                     json_figure(ratio_of(1000, frames->time.slowest_percent_ms)), "cpu_ms",
                     statistics_json(&frames->cpu), "gpu_ms", statistics_json(&frames->gpu));
}

static json_t *sum_json(const struct call_sum *sum, enum stage stage)
{
    json_t *object = json_object();
    if (stage != STAGE_APP)
        json_put(object, "count", json_count(sum->count));
    json_put(object, "ms", json_ms(sum->self_ns));
    if (stage != STAGE_APP)
        json_put(object, "lead_in_ms", json_ms(call_sum_lead_in_ns(sum)));
    if (stage == STAGE_UPLOAD || stage == STAGE_READBACK)
        json_put(object, "bytes", json_count(sum->bytes));
    if (sum->sampled)
        json_put(object, "sampled", json_true());
    return object;
}

static json_t *per_draw_json(const struct call_sum *sum, double draws)
{
    return json_pack("{so so so}", "calls", json_figure((double)sum->count / draws), "us",
                     json_figure(ms_of(sum->self_ns) * 1000 / draws), "lead_in_us",
                     json_figure(ms_of(call_sum_lead_in_ns(sum)) * 1000 / draws));
}

/* `frame_ms` is NULL for a window, which has only the sums. */
static json_t *stages_json(const struct call_sum stages[STAGE_COUNT], const struct spread *frame_ms)
{
    json_t *object = json_object();
    ranking order = rank_stages(stages);
    ARRAY_FOR_EACH (ranked, &order) {
        enum stage stage = ranked->index;
        json_t *entry = sum_json(&stages[stage], stage);
        if (frame_ms)
            json_put(entry, "frame_ms", json_spread(&frame_ms[stage]));
        if (frame_ms && stage != STAGE_APP && stages[STAGE_DRAW].count)
            json_put(entry, "per_draw",
                     per_draw_json(&stages[stage], (double)stages[STAGE_DRAW].count));
        json_put(object, stage_name(stage), entry);
    }
    ARRAY_FINISH(&order);
    return object;
}

static json_t *calls_json(const struct cpu_profile *cpu)
{
    json_t *object = json_object();
    ranking order = rank_commands(cpu);
    ARRAY_FOR_EACH (ranked, &order) {
        const struct cpu_command *command = &cpu->commands.items[ranked->index];
        json_t *entry = sum_json(&command->sum, command->stage);
        json_put(entry, "stage", json_string(stage_name(command->stage)));
        json_put(object, command->name, entry);
    }
    ARRAY_FINISH(&order);
    return object;
}

/* `window` is NULL for the whole run. */
static json_t *thread_json(const struct profile *profile, const struct thread_sum *sum,
                           const struct window *window)
{
    const struct cpu_thread *thread = &profile->cpu.threads.items[sum->thread];
    json_t *stages = stages_json(sum->stages, window ? NULL : thread->frame_ms);
    report_json_add_rule_stages(stages, profile, sum, window);
    return json_pack("{so ss so so so so so}", "tid", json_count(thread->tid), "name", thread->name,
                     "ms", json_ms(sum->time.wall_ns), "running_ms", json_ms(sum->time.running_ns),
                     "runnable_ms", json_ms(sum->time.runnable_ns), "blocked_ms",
                     json_ms(thread_time_blocked_ns(&sum->time)), "stages", stages);
}

static json_t *threads_json(const struct profile *profile)
{
    const struct cpu_profile *cpu = &profile->cpu;
    json_t *array = json_array();
    ranking order = rank_threads(cpu);
    ARRAY_FOR_EACH (ranked, &order)
        json_push(array, thread_json(profile, &cpu->threads.items[ranked->index].total, NULL));
    ARRAY_FINISH(&order);
    return array;
}

static json_t *window_json(const struct profile *profile, size_t index)
{
    const struct cpu_profile *cpu = &profile->cpu;
    const struct window *window = &cpu->windows.items[index];
    double seconds = (double)(window->end_ns - window->start_ns) / NS_PER_S;
    json_t *threads = json_array();
    for (size_t i = 0; i < window->thread_count; i++)
        json_push(
            threads,
            thread_json(profile, &cpu->window_threads.items[window->first_thread + i], window));

    json_t *object = json_pack(
        "{so so so so so so so so so}", "start_s", json_figure((double)window->start_ns / NS_PER_S),
        "seconds", json_figure(seconds), "frames", json_count(window->frame_count), "fps",
        json_figure(ratio_of((double)window->frame_count, seconds)), "frame_ms",
        json_spread(&window->frame_ms), "cpu_ms", json_figure(spread_mean(&window->cpu_ms)),
        "gpu_ms", json_figure(spread_mean(&window->gpu_ms)), "gpu_busy_ms",
        json_ms(gpu_window_busy_ns(profile, window->start_ns)), "threads", threads);
    json_put(object, "verdict", report_json_verdict(&profile->verdicts.windows.items[index]));
    const struct counter_sum *counters = gpu_detail_window_counters(&profile->detail, index);
    if (counters)
        json_put(object, "counters", report_json_counters(counters));
    return object;
}

json_t *report_json_slow_call(const struct cpu_profile *cpu, const struct slow_call_record *call)
{
    return json_pack("{ss ss so so so sb}", "name", cpu->commands.items[call->command].name,
                     "thread", cpu->threads.items[call->thread].name, "frame",
                     json_count(call->frame), "start_s",
                     json_figure((double)call->start_ns / NS_PER_S), "ms",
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
        char key[32];
        snprintf(key, sizeof key, "%s_ms", cost_kind_name(kind));
        if (run->costs_ns[kind])
            json_put(object, key, json_ms(run->costs_ns[kind]));
    }
    return object;
}

json_t *report_json(const struct profile *profile, bool with_windows)
{
    json_t *apis = json_array(), *warnings = json_array();
    for (int api = 0; api < API_COUNT; api++) {
        if (profile->uses_api[api])
            json_push(apis, json_string(api_name(api)));
    }
    ARRAY_FOR_EACH (warning, &profile->warnings.strings)
        json_push(warnings, json_string(*warning));

    json_t *report =
        json_pack("{si ss so so so sb so}", "format", JSON_FORMAT, "program",
                  run_info_program(&profile->run), "pid", json_count(profile->run.process.pid),
                  "apis", apis, "seconds", json_figure(profile_seconds(profile)), "complete",
                  profile->run.complete, "warnings", warnings);
    report_json_put_answers(report, profile);
    json_put(report, "frames", frames_json(&profile->frames));
    if (with_windows) {
        json_t *windows = json_array();
        for (size_t i = 0; i < profile->cpu.windows.count; i++)
            json_push(windows, window_json(profile, i));
        json_put(report, "windows", windows);
    }
    json_put(report, "calls", calls_json(&profile->cpu));
    json_put(report, "stages", stages_json(profile->cpu.stages, profile->cpu.frame_ms));
    json_put(report, "threads", threads_json(profile));
    json_put(report, "slow_calls", slow_calls_json(&profile->cpu));
    json_put(report, "gpu", report_json_gpu(profile));
    report_json_add_samples(report, profile);
    json_put(report, "zones", report_json_zones(profile));
    json_put(report, "overhead", overhead_json(&profile->run));
    return report;
}
