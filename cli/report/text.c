#include "cli/report/text.h"

#include <inttypes.h>

#include "cli/tables/ranking.h"
#include "cli/ui/format.h"
#include "common/util/text.h"

static void print_title(const struct profile *profile, struct printer *printer)
{
    char bytes[1024];
    struct text words = TEXT_IN(bytes);
    text_append(&words, "%s s", format_figure(profile_seconds(profile)).text);
    if (profile->start_ns > 0)
        text_append(&words, " from %s s", format_figure((double)profile->start_ns / NS_PER_S).text);
    const bool *uses = profile->uses_api;
    if (uses[API_VULKAN] || uses[API_GL])
        text_append(&words, " of %s",
                    !uses[API_GL]      ? "Vulkan"
                    : uses[API_VULKAN] ? "Vulkan and OpenGL"
                                       : "OpenGL");
    if (profile->gpu.queues.count > 0)
        text_append(&words, " on %s", profile->gpu.queues.items[0].info.device);
    print_heading(printer, run_info_program(&profile->run), "%s", bytes);
}

static void add_statistics(struct text_table *table, const char *name,
                           const struct frame_statistics *statistics)
{
    if (statistics->ms.count == 0)
        TABLE_ROW(table, name, "-", "-", "-", "-", "-");
    else
        TABLE_ROW(table, name, format_figure(statistics->ms.min).text,
                  format_figure(spread_mean(&statistics->ms)).text,
                  format_figure(statistics->p50_ms).text, format_figure(statistics->p99_ms).text,
                  format_figure(statistics->ms.max).text);
}

static void print_frames(const struct profile *profile, struct printer *printer)
{
    const struct frame_table *frames = &profile->frames;
    if (frames->time.ms.count == 0) {
        print_heading(printer, "Frames", "%s",
                      frames->count       ? "only the first"
                      : frames->all.count ? "none in this range"
                                          : "none: nothing was presented");
        return;
    }
    print_heading(printer, "Frames", "%s at %s fps, 1%% low %s fps; %s draws",
                  format_count((double)frames->count).text,
                  format_figure(ratio_of(1000, spread_mean(&frames->time.ms))).text,
                  format_figure(ratio_of(1000, frames->time.slowest_percent_ms)).text,
                  format_count((double)profile->cpu.stages[STAGE_DRAW].count).text);
    struct text_table table = table_with("lRRRRR");
    TABLE_HEADING(&table, "ms", "min", "mean", "p50", "p99", "max");
    add_statistics(&table, "frame", &frames->time);
    add_statistics(&table, "cpu", &frames->cpu);
    add_statistics(&table, "gpu", &frames->gpu);
    table_print(&table, printer);

    size_t startup = profile->hitches.startup_frames;
    if (startup > frames->first && startup < frames->all.count)
        print_sentence(printer, "  ",
                       "Start-up is left out: %s ms, to the end of frame %" PRIu64 ".",
                       format_figure(ms_of(frames->all.items[startup - 1].end_ns)).text,
                       frames->all.items[startup - 1].index);
}

static double share_of_cost(const struct profile *profile, enum cost_kind kind)
{
    return ratio_of((double)profile->run.costs_ns[kind],
                    (double)(profile->end_ns - profile->start_ns));
}

static void print_own_cost(const struct profile *profile, struct printer *printer)
{
    static const char *const names[COST_KIND_COUNT] = {"hooks", "recorder", "sampler", "panel"};
    char bytes[256];
    struct text costs = TEXT_IN(bytes);
    for (int kind = 0; kind < COST_KIND_COUNT; kind++) {
        if (kind != COST_HUD_GPU && share_of_cost(profile, kind) > 0)
            text_append(&costs, "%s%s %s", costs.length ? ", " : "", names[kind],
                        format_percent(share_of_cost(profile, kind)).text);
    }
    if (costs.length == 0)
        return;
    text_append(&costs, " of one core");
    if (share_of_cost(profile, COST_HUD_GPU) > 0)
        text_append(&costs, "; panel %s of the GPU",
                    format_percent(share_of_cost(profile, COST_HUD_GPU)).text);
    print_heading(printer, "drawprof's own cost", "%s", bytes);
}

static void print_warnings(const struct profile *profile, struct printer *printer)
{
    if (profile->warnings.strings.count)
        fputc('\n', printer->out);
    ARRAY_FOR_EACH (warning, &profile->warnings.strings)
        print_sentence(printer, "! ", "%s", *warning);
}

void report_text(const struct profile *profile, struct printer *printer)
{
    print_title(profile, printer);
    report_text_verdict(profile, printer);
    report_text_hitches(profile, printer);
    print_warnings(profile, printer);
    print_frames(profile, printer);
    report_text_threads(profile, printer);
    report_text_zones(profile, printer);
    report_text_calls(profile, printer);
    report_text_gpu(profile, printer);
    report_text_samples(profile, printer);
    print_own_cost(profile, printer);
}

static struct formatted format_top_stages(const struct cpu_profile *cpu,
                                          const struct window *window, double seconds)
{
    struct call_sum stages[STAGE_COUNT] = {0};
    for (size_t i = 0; i < window->thread_count; i++) {
        for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
            stages[stage].self_ns +=
                cpu->window_threads.items[window->first_thread + i].stages[stage].self_ns;
    }
    struct formatted result;
    struct text text = TEXT_IN(result.text);
    ranking order = rank_stages(stages);
    for (size_t i = 0; i < MIN(order.count, 2) && order.items[i].figure > 0; i++)
        text_append(&text, "%s%s %s", i ? ", " : "", stage_name(order.items[i].index),
                    format_figure(ratio_of(order.items[i].figure / NS_PER_MS, seconds)).text);
    ARRAY_FINISH(&order);
    return result;
}

void report_text_windows(const struct profile *profile, struct printer *printer)
{
    print_heading(printer, "Seconds", "frame, cpu and gpu are ms per frame");
    struct text_table table = table_with("rrrrrrrnn");
    TABLE_HEADING(&table, "from s", "fps", "frame", "max", "cpu", "gpu", "gpu busy", "bound",
                  "most API ms/s");
    ARRAY_FOR_EACH (window, &profile->cpu.windows) {
        double seconds = (double)(window->end_ns - window->start_ns) / NS_PER_S;
        char start[32];
        snprintf(start, sizeof start, "%.*f", profile->run.process.interval_ns < NS_PER_S ? 2 : 1,
                 (double)window->start_ns / NS_PER_S);
        TABLE_ROW(
            &table, start, format_figure(ratio_of((double)window->frame_count, seconds)).text,
            format_figure(spread_mean(&window->frame_ms)).text,
            window->frame_ms.count ? format_figure(window->frame_ms.max).text : "-",
            format_figure(spread_mean(&window->cpu_ms)).text,
            format_figure(spread_mean(&window->gpu_ms)).text,
            format_percent(
                ratio_of(ms_of(gpu_window_busy_ns(profile, window->start_ns)), seconds * 1000))
                .text,
            bound_name(profile->verdicts.windows.items[window - profile->cpu.windows.items].bound),
            format_top_stages(&profile->cpu, window, seconds).text);
    }
    table_print(&table, printer);
}
