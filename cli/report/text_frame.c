/* `report --frame N` for a terminal. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/wording/phrases.h"
#include "cli/report/text.h"
#include "cli/tables/frame_rows.h"
#include "cli/tables/hitch_rows.h"
#include "cli/tables/ranking.h"
#include "cli/tables/shader_rows.h"
#include "cli/ui/format.h"
#include "common/util/checked_alloc.h"

enum {
    STAGES_SHOWN = 6,
    ROWS_SHOWN = 6,
};

static struct formatted format_usual(const struct frame_comparison *comparison, double value)
{
    return format_figure(frame_usual(comparison, value));
}

static void print_summary(const struct profile *profile, const struct frame_comparison *comparison,
                          struct printer *printer)
{
    static const char *const remarks[] = {[FRAME_NORMAL] = "",
                                          [FRAME_STARTUP] = "; part of start-up",
                                          [FRAME_HITCH] = "",
                                          [FRAME_PAUSE] = "; part of a pause"};
    print_heading(printer, format_text("Frame %" PRIu64, comparison->frame.index).text,
                  "%s ms, usually %s; cpu %s ms, gpu %s ms; ends at %.3f s%s",
                  format_figure(comparison->ms).text, format_figure(comparison->usual_ms).text,
                  format_figure(ms_of(comparison->frame.cpu_ns)).text,
                  format_figure(comparison->gpu.ms).text,
                  (double)comparison->frame.end_ns / NS_PER_S, remarks[comparison->frame.kind]);
    const struct hitch *hitch = hitches_find(&profile->hitches, comparison->frame.index);
    if (hitch) {
        struct formatted time = hitch_time_of_day(profile, hitch);
        print_sentence(printer, "  ", "A hitch%s%s, caused by %s: %s", time.text[0] ? " at " : "",
                       time.text, cause_name(hitch->cause), hitch->evidence);
        if (hitch->advice[0])
            print_sentence(printer, "  > ", "%s", hitch->advice);
    }

    const struct frame_average *now = &comparison->now, *usual = &comparison->usual;
    print_sentence(printer, "  ", "Draws %s, upload %s (%s), readback %s (%s).%s",
                   run_info_counts_draws(&profile->run)
                       ? format_text("%s (usually %s)", format_count(now->draws).text,
                                     format_count(frame_usual(comparison, usual->draws)).text)
                             .text
                       : "not measured",
                   format_bytes(now->upload_bytes).text,
                   format_bytes(frame_usual(comparison, usual->upload_bytes)).text,
                   format_bytes(now->readback_bytes).text,
                   format_bytes(frame_usual(comparison, usual->readback_bytes)).text,
                   now->work_is_estimated
                       ? " These are estimates: one thread records ahead of another that presents."
                       : "");
}

/* Takes over the rows. */
static struct text_table stage_table(const struct frame_comparison *comparison, cost_rows rows)
{
    struct text_table table = table_with("nrlr");
    TABLE_HEADING(&table, "stage", "ms", "", "usually");
    ARRAY_FOR_EACH (row, &rows)
        TABLE_ROW(&table, row->name, format_marked(row->ms, row->sampled).text,
                  format_bar(row->ms / comparison->ms, 20).text, format_figure(row->usual_ms).text);
    ARRAY_FINISH(&rows);
    return table;
}

static void print_thread(const struct profile *profile, const struct frame_comparison *comparison,
                         const struct thread_average *now, struct printer *printer)
{
    struct thread_average usual = frame_average_thread(&comparison->usual, now->thread);
    print_heading(
        printer, profile_thread_label(profile, now->thread),
        "running %s ms (usually %s), waiting for a core %s (%s)",
        format_figure(now->running_ms).text, format_usual(comparison, usual.running_ms).text,
        format_figure(now->runnable_ms).text, format_usual(comparison, usual.runnable_ms).text);
    cost_rows rows = frame_thread_stages(comparison, now);
    cost_rows_sort(rows.items, rows.count);
    struct text_table table = stage_table(comparison, rows);
    table_print_first(&table, printer, STAGES_SHOWN, "stages");
    double waiting_ms = frame_thread_waiting_ms(profile, &comparison->frame, now->thread);
    if (!isnan(waiting_ms))
        print_sentence(printer, "  ", "Of app, %s ms is running and %s waiting.",
                       format_figure(fmax(now->stage_ms[STAGE_APP] - waiting_ms, 0)).text,
                       format_figure(waiting_ms).text);
}

static void print_threads(const struct profile *profile, const struct frame_comparison *comparison,
                          struct printer *printer)
{
    ranking order = {0};
    for (size_t i = 0; i < comparison->now.threads.count; i++)
        ranking_add(&order, i, fmax(comparison->now.threads.items[i].running_ms, 0));
    ranking_sort(&order);
    size_t shown = printer_rows(printer, order.count, ROWS_SHOWN);
    for (size_t i = 0; i < shown; i++)
        print_thread(profile, comparison, &comparison->now.threads.items[order.items[i].index],
                     printer);
    print_left_out(printer, order.count - shown, "threads");
    ARRAY_FINISH(&order);
}

static void print_rule_stages(const struct frame_comparison *comparison, struct printer *printer)
{
    if (comparison->samples.rule_stages.count == 0)
        return;
    print_heading(printer, "Stages from rules", "sampled, over all threads");
    struct text_table table = stage_table(comparison, frame_rule_stages(comparison));
    table_print(&table, printer);
}

static void print_zones(const struct profile *profile, const struct frame_comparison *comparison,
                        struct printer *printer)
{
    const struct zone_profile *zones = &profile->zones;
    cost_rows rows = frame_long_zones(profile, comparison);
    if (rows.count == 0)
        return;
    cost_rows_sort(rows.items, rows.count);
    print_heading(printer, "Zones", "of over a millisecond");
    struct text_table table = table_with("nnr");
    TABLE_HEADING(&table, "zone", "thread", "ms");
    ARRAY_FOR_EACH (row, &rows) {
        const struct long_zone *zone = &zones->long_zones.items[row->index];
        char *path = zones_path(zones, zone->node);
        TABLE_ROW(&table, path, profile_thread_label(profile, zone->thread),
                  format_figure(row->ms).text);
        free(path);
    }
    table_print_first(&table, printer, ROWS_SHOWN, "zones");
    ARRAY_FINISH(&rows);
}

static void print_slow_calls(const struct profile *profile,
                             const struct frame_comparison *comparison, struct printer *printer)
{
    const struct cpu_profile *cpu = &profile->cpu;
    ranking order = rank_slow_calls(cpu, comparison->frame.index);
    if (order.count == 0)
        return;
    print_heading(printer, "Slow calls", "%s of over a millisecond returned in it",
                  format_count((double)order.count).text);
    struct text_table table = table_with("nnrr");
    TABLE_HEADING(&table, "command", "thread", "ms", "began at ms");
    ARRAY_FOR_EACH (ranked, &order) {
        const struct slow_call_record *call = &cpu->slow_calls.items[ranked->index];
        TABLE_ROW(
            &table, cpu->commands.items[call->command].name,
            profile_thread_label(profile, call->thread),
            format_marked(ms_of(call->duration_ns), call->sampled).text,
            format_figure(ms_of(call->start_ns) - ms_of(frame_start_ns(&comparison->frame))).text);
    }
    table_print_first(&table, printer, ROWS_SHOWN, "calls");
    ARRAY_FINISH(&order);
}

static void print_queues(const struct gpu_profile *gpu, const struct frame_comparison *comparison,
                         struct printer *printer)
{
    struct text_table table = table_with("nrrrr");
    TABLE_HEADING(&table, "queue", "cpu ms", "submit to start", "gpu busy", "gpu idle");
    for (const struct gpu_frame_queue *work = NULL;
         (work = gpu_frame_next_queue(gpu, comparison->frame.index, work));) {
        double busy_ms = ms_of(work->busy_ns);
        TABLE_ROW(&table, gpu->queues.items[work->queue].info.name,
                  format_figure(ms_of(comparison->frame.cpu_ns)).text,
                  format_figure(ms_of(work->latency_ns)).text, format_figure(busy_ms).text,
                  format_figure(frame_gpu_idle_ms(comparison->ms, busy_ms)).text);
    }
    table_print(&table, printer);
}

static void print_gpu(const struct profile *profile, const struct frame_comparison *comparison,
                      struct printer *printer)
{
    if (isnan(comparison->gpu.ms)) {
        print_heading(printer, "GPU", "none of this frame's work was timed");
        return;
    }
    print_heading(printer, "GPU", "busy %s ms with this frame's work, usually %s",
                  format_figure(comparison->gpu.ms).text,
                  format_figure(comparison->usual.gpu_ms).text);
    print_queues(&profile->gpu, comparison, printer);

    struct text_table table = table_with("nrrr");
    TABLE_HEADING(&table, "pass", "count", "ms", "usually");
    ARRAY_FOR_EACH (pass, &comparison->gpu.passes)
        TABLE_ROW(&table, run_info_name(&profile->run, pass->label), format_count(pass->count).text,
                  format_figure(pass->ms).text, format_usual(comparison, pass->usual_ms).text);
    table_print_first(&table, printer, ROWS_SHOWN, "passes");
}

static void print_pipelines(const struct profile *profile,
                            const struct frame_comparison *comparison, struct printer *printer)
{
    const struct gpu_detail *detail = &profile->detail;
    size_t count = comparison->gpu.pipelines_created + comparison->gpu.pipelines_first_used;
    if (count == 0)
        return;
    print_heading(printer, "Pipelines", "%u created, %s", comparison->gpu.pipelines_created,
                  run_info_sees_first_uses(&profile->run)
                      ? format_text("%u first used", comparison->gpu.pipelines_first_used).text
                      : "first uses not measured");
    struct text_table table = table_with("lnnrrr");
    TABLE_HEADING(&table, "shaders", "name", "event", "at ms", "compile ms", "cache");
    size_t shown = printer_rows(printer, count, ROWS_SHOWN), left = shown;
    ARRAY_FOR_EACH (event, &detail->events) {
        if (event->frame != comparison->frame.index || left == 0)
            continue;
        left--;
        const struct pipeline_cost *pipeline = &detail->pipelines.items[event->pipeline];
        TABLE_ROW(
            &table, format_hash(pipeline->hash).text, pipeline->label,
            event->first_use ? "first used" : "created",
            format_figure(ms_of(event->time_ns) - ms_of(frame_start_ns(&comparison->frame))).text,
            event->first_use ? "" : format_figure(pipeline_compile_ms(&pipeline->build)).text,
            event->first_use ? "" : pipeline_cache_name(pipeline->build.cache));
    }
    table_print(&table, printer);
    print_left_out(printer, count - shown, "events");
}

static struct map tids_of(const struct cpu_profile *cpu, const struct frame_average *average)
{
    struct map tids = {0};
    ARRAY_FOR_EACH (thread, &average->threads)
        CHECK_ALLOC(map_insert(&tids, cpu->threads.items[thread->thread].tid));
    return tids;
}

static void print_functions(const struct profile *profile,
                            const struct frame_comparison *comparison, struct printer *printer)
{
    size_t count = comparison->samples.functions.count, shown = 0;
    if (count == 0)
        return;
    print_heading(printer, "Functions", "sampled, those that grew most first; * is blocked");
    struct text_table table = table_with("nnnrr");
    TABLE_HEADING(&table, "function", "mostly in", "thread", "ms", "usually");
    struct map awake = tids_of(&profile->cpu, &comparison->now);
    ARRAY_FOR_EACH (function, &comparison->samples.functions) {
        /* A thread that slept through the frame grows as much as the frame does. */
        bool slept_through = function->blocked && !map_find(&awake, function->tid);
        if (!printer->everything && (shown == ROWS_SHOWN || slept_through))
            continue;
        shown++;
        char callee[sizeof(struct words) + 1];
        snprintf(callee, sizeof callee, "%s%s", function->blocked ? "*" : "",
                 words_function(function->callee ? function->callee : "").text);
        TABLE_ROW(
            &table, printer->everything ? function->name : words_function(function->name).text,
            callee, thread_label(profile->model.labels, function->tid, function->thread),
            format_figure(function->ms).text, format_usual(comparison, function->usual_ms).text);
    }
    table_print(&table, printer);
    print_left_out(printer, count - shown, "functions");
    map_finish(&awake);
}

void report_text_frame(const struct profile *profile, const struct frame_comparison *comparison,
                       struct printer *printer)
{
    print_summary(profile, comparison, printer);
    print_threads(profile, comparison, printer);
    print_rule_stages(comparison, printer);
    print_zones(profile, comparison, printer);
    print_functions(profile, comparison, printer);
    print_slow_calls(profile, comparison, printer);
    print_gpu(profile, comparison, printer);
    print_pipelines(profile, comparison, printer);
}
