#include "cli/report/text.h"

#include <inttypes.h>

#include "cli/tables/ranking.h"
#include "cli/ui/format.h"
#include "common/util/text.h"

enum {
    SURFACES_SHOWN = 3,
    REPORT_LINES = 60,
};

static void print_title(const struct profile *profile, struct printer *printer)
{
    char bytes[1024];
    struct text words = TEXT_IN(bytes);
    text_append(&words, "%s s", format_figure(profile_seconds(profile)).text);
    if (profile->start_ns > 0)
        text_append(&words, " from %s s", format_figure((double)profile->start_ns / NS_PER_S).text);
    const bool *uses = profile->cpu.uses_api;
    if (uses[API_VULKAN] || uses[API_GL])
        text_append(&words, " of %s",
                    !uses[API_GL]      ? "Vulkan"
                    : uses[API_VULKAN] ? "Vulkan and OpenGL"
                                       : "OpenGL");
    if (gpu_main_device(&profile->gpu))
        text_append(&words, " on %s", gpu_main_device(&profile->gpu));
    if (profile_has_gaps(profile))
        text_append(&words, "; %s s of it recorded",
                    format_figure(profile_recorded_seconds(profile)).text);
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

static void print_display_times(const struct display_times *display, struct printer *printer)
{
    if (display->latency_ms.count == 0)
        return;
    char bytes[256];
    struct text missed = TEXT_IN(bytes);
    if (!isnan(display->refresh_ms))
        text_append(&missed, " At %s%.0f Hz, %s refreshes had no new frame.",
                    display->refresh_is_inferred ? "what seems to be " : "",
                    1000 / display->refresh_ms, format_count(display->missed_refreshes).text);
    print_sentence(printer, "  ", "A frame is shown %s ms after its present, at most %s.%s",
                   format_figure(spread_mean(&display->latency_ms)).text,
                   format_figure(display->latency_ms.max).text, bytes);
}

static void print_frames(const struct period *run, struct printer *printer)
{
    const struct profile *profile = run->profile;
    const struct frame_table *frames = &profile->frames;
    if (frames->time.ms.count == 0) {
        print_heading(printer, "Frames", "%s",
                      frames->count               ? "only the first"
                      : frames->all.count         ? "none in this range"
                      : profile_has_gaps(profile) ? "none were recorded"
                                                  : "none: nothing was presented");
        return;
    }
    double draws = period_shown_draws(run);
    print_heading(printer, "Frames", "%s at %s fps, 1%% low %s fps; %s",
                  format_count((double)frames->count).text, format_figure(run->fps).text,
                  format_figure(fps_of(frames->time.slowest_percent_ms)).text,
                  isnan(draws) ? "draws not measured"
                               : format_text("%s draws", format_count(draws).text).text);
    struct text_table table = table_with("lRRRRR");
    TABLE_HEADING(&table, "ms", "min", "mean", "p50", "p99", "max");
    add_statistics(&table, "frame", &frames->time);
    add_statistics(&table, "cpu", &frames->cpu);
    add_statistics(&table, "gpu", &frames->gpu);
    table_print(&table, printer);
    print_display_times(&profile->display, printer);

    size_t startup = profile->hitches.startup_frames;
    if (startup > frames->first && startup < frames->all.count)
        print_sentence(
            printer, "  ",
            "Start-up is left out of rates and times: %s ms, to the end of frame %" PRIu64 ".",
            format_figure(ms_of(frames->all.items[startup - 1].end_ns)).text,
            frames->all.items[startup - 1].index);
}

static struct formatted format_size(const struct surface *surface)
{
    if (surface->width == NOT_MEASURED)
        return (struct formatted){"unknown size"};
    return format_text("%" PRIu64 "x%" PRIu64, surface->width, surface->height);
}

static void print_surfaces(const struct period *run, struct printer *printer)
{
    const struct surfaces *surfaces = &run->profile->surfaces;
    const struct surface *game = surfaces_main(surfaces, &run->profile->outline);
    if (!game || game->frames == 0 || surfaces->all.count < 2)
        return;
    ranking others = {0};
    ARRAY_FOR_EACH (surface, &surfaces->all) {
        if (surface != game)
            ranking_add(&others, (size_t)(surface - surfaces->all.items),
                        (double)surface->presents);
    }
    ranking_sort(&others);
    char bytes[2048];
    struct text list = TEXT_IN(bytes);
    size_t shown = printer_rows(printer, others.count, SURFACES_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        const struct surface *surface = &surfaces->all.items[others.items[i].index];
        text_append(&list, "%s%s (%s presents", i ? ", " : "", format_size(surface).text,
                    format_count((double)surface->presents).text);
        if (surface->frames)
            text_append(&list, ", %s of them frames", format_count((double)surface->frames).text);
        text_append(&list, ")");
    }
    if (shown < others.count)
        text_append(&list, ", and %zu more", others.count - shown);
    print_sentence(printer, "  ", "Frames follow the window of %s. Other windows: %s.",
                   format_size(game).text, bytes);
    ARRAY_FINISH(&others);
}

static void print_own_cost_briefly(const struct period *run, struct printer *printer)
{
    const uint64_t *costs_ns = run->profile->run.costs_ns;
    uint64_t gpu_ns = costs_ns[COST_HUD_GPU] + costs_ns[COST_QUERIES_GPU], cpu_ns = 0;
    for (int kind = 0; kind < COST_KIND_COUNT; kind++)
        cpu_ns += kind == COST_HUD_GPU || kind == COST_QUERIES_GPU ? 0 : costs_ns[kind];
    double cpu_share = period_share(run, cpu_ns), gpu_share = period_share(run, gpu_ns);
    if (cpu_share > 0)
        print_heading(
            printer, "drawprof's own cost", "%s of one core%s", format_percent(cpu_share).text,
            gpu_share > 0 ? format_text(", %s of the GPU", format_percent(gpu_share).text).text
                          : "");
    else
        print_line_end(printer);
}

static void print_own_cost(const struct period *run, struct printer *printer)
{
    const uint64_t *costs_ns = run->profile->run.costs_ns;
    static const char *const names[COST_KIND_COUNT] = {"hooks", "recorder", "sampler", "panel"};
    char bytes[256];
    struct text costs = TEXT_IN(bytes);
    for (int kind = 0; kind < COST_KIND_COUNT; kind++) {
        double share = period_share(run, costs_ns[kind]);
        if (names[kind] && share > 0)
            text_append(&costs, "%s%s %s", costs.length ? ", " : "", names[kind],
                        format_percent(share).text);
    }
    if (costs.length == 0)
        return;
    text_append(&costs, " of one core");
    double gpu_share = period_share(run, costs_ns[COST_HUD_GPU]);
    if (gpu_share > 0)
        text_append(&costs, "; panel %s of the GPU", format_percent(gpu_share).text);
    double queries_share = period_share(run, costs_ns[COST_QUERIES_GPU]);
    if (queries_share > 0)
        text_append(&costs, "; queries %s of the GPU", format_percent(queries_share).text);
    print_heading(printer, "drawprof's own cost", "%s", bytes);
}

static void print_warnings(const struct profile *profile, struct printer *printer)
{
    if (profile->warnings.strings.count)
        print_line_end(printer);
    ARRAY_FOR_EACH (warning, &profile->warnings.strings)
        print_sentence(printer, "! ", "%s", *warning);
}

/* The sections that every report has, and between them those that the user has asked for. */
struct report_part {
    void (*print)(const struct profile *profile, struct printer *printer);
    bool is_asked_for; /* so it is beyond the limit of lines */
};

static void print_frames_and_windows(const struct profile *profile, struct printer *printer)
{
    struct period run = period_of_run(profile);
    print_frames(&run, printer);
    print_surfaces(&run, printer);
}

/* Without frames there is no verdict, and these two tables are the answer. */
static void print_threads(const struct profile *profile, struct printer *printer)
{
    if (printer->everything || profile->frames.time.ms.count == 0 ||
        report_text_has_own_rules(profile))
        report_text_threads(profile, printer);
}

static void print_calls(const struct profile *profile, struct printer *printer)
{
    if (printer->everything || profile->frames.time.ms.count == 0 ||
        profile->verdicts.run.bound == BOUND_CPU_DRIVER)
        report_text_calls(profile, printer);
}

static void print_ending(const struct profile *profile, struct printer *printer)
{
    struct period run = period_of_run(profile);
    if (printer->everything) {
        print_own_cost(&run, printer);
        return;
    }
    print_own_cost_briefly(&run, printer);
    print_sentence(printer, "",
                   "~ marks an estimate. --all adds threads, calls, waits and every row.");
}

static const struct report_part parts[] = {
    {print_title},         {report_text_marks, true},      {report_text_freeze},
    {report_text_verdict}, {report_text_hitches},          {report_text_pauses},
    {print_warnings},      {print_frames_and_windows},     {report_text_draws},
    {print_threads, true}, {report_text_zones, true},      {print_calls},
    {report_text_gpu},     {report_text_gpu_detail, true}, {report_text_samples},
    {print_ending},
};

static size_t count_lines(const struct profile *profile, size_t squeeze)
{
    struct printer counter = {.squeeze = squeeze};
    for (const struct report_part *part = parts; part < parts + COUNT_OF(parts); part++) {
        if (!part->is_asked_for)
            part->print(profile, &counter);
    }
    return counter.lines;
}

void report_text(const struct profile *profile, struct printer *printer)
{
    size_t squeeze = 0;
    while (!printer->everything && squeeze < PRINTER_MOST_SQUEEZE &&
           count_lines(profile, squeeze) > REPORT_LINES)
        squeeze++;
    for (const struct report_part *part = parts; part < parts + COUNT_OF(parts); part++) {
        printer->squeeze = part->is_asked_for ? 0 : squeeze;
        part->print(profile, printer);
    }
    printer->squeeze = 0;
}
