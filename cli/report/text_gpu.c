/* The text report's passes, queues and pipelines. */

#include "cli/report/text.h"
#include "cli/tables/cost_rows.h"
#include "cli/ui/format.h"
#include "common/util/text.h"

enum {
    PASSES_SHOWN = 3,
    PIPELINES_SHOWN = 5,
    QUEUES_SHOWN = 4
};

static void print_passes(const struct period *period, struct printer *printer)
{
    struct text_table table = table_with("nrlrrr");
    TABLE_HEADING(&table, "pass", "ms/s", "", "count/s", "mean ms", "max ms");
    cost_rows rows = cost_rows_of(period, SERIES_PASS);
    ARRAY_FOR_EACH (row, &rows) {
        const struct spread *ms =
            &period->profile->gpu.passes.items[row->index].sums[period->scope].ms;
        TABLE_ROW(&table, row->name, format_figure(row->ms_per_second).text,
                  format_bar(row->ms_per_second / 1000, 4).text,
                  format_figure(row->count_per_second).text, format_figure(spread_mean(ms)).text,
                  format_figure(ms->count ? ms->max : NAN).text);
    }
    ARRAY_FINISH(&rows);
    table_print_first(&table, printer, PASSES_SHOWN, "passes");
}

static void print_queues(const struct period *period, struct printer *printer)
{
    const struct gpu_profile *gpu = &period->profile->gpu;
    size_t used = 0;
    ARRAY_FOR_EACH (queue, &gpu->queues)
        used += queue->busy_ns[period->scope] > 0 || !queue->info.timed;
    if (used < 2 && !printer->everything)
        return;
    struct text_table table = table_with("nrrr");
    TABLE_HEADING(&table, "queue", "busy", "idle", "ms from submit to start");
    ARRAY_FOR_EACH (queue, &gpu->queues) {
        double busy = queue->info.timed ? period_share(period, queue->busy_ns[period->scope]) : NAN;
        TABLE_ROW(&table, queue->info.name, format_percent(busy).text,
                  format_percent(1 - busy).text,
                  format_figure(spread_mean(&queue->latency_ms[period->scope])).text);
    }
    table_print_first(&table, printer, QUEUES_SHOWN, "queues");
}

static void print_drm(const struct gpu_detail *detail, struct printer *printer)
{
    char bytes[1024];
    struct text parts = TEXT_IN(bytes);
    ARRAY_FOR_EACH (usage, &detail->drm) {
        if (usage->peak_bytes)
            text_append(&parts, ", %s up to %s", usage->name,
                        format_bytes((double)usage->peak_bytes).text);
        else if (usage->busy_ns)
            text_append(
                &parts, ", %s busy %s", usage->name,
                format_percent(ratio_of((double)usage->busy_ns, (double)usage->elapsed_ns)).text);
    }
    if (parts.length)
        print_sentence(printer, "  ", "By the kernel's count: %s.", bytes + 2);
}

static void print_costly_draws(const struct profile *profile, struct printer *printer)
{
    const struct gpu_detail *detail = &profile->detail;
    struct text_table table = table_with("nrrnr");
    TABLE_HEADING(&table, "costliest draws", "ms", "frame", "pass", "draw");
    for (size_t i = 0; i < printer_rows(printer, detail->costly_draws.count, DRAWS_SHOWN); i++) {
        const struct gpu_draw *draw = &detail->costly_draws.items[i];
        const struct pipeline_cost *pipeline = &detail->pipelines.items[draw->pipeline];
        TABLE_ROW(&table, pipeline->label[0] ? pipeline->label : format_hash(pipeline->hash).text,
                  format_figure(ms_of(draw->ns)).text, format_count((double)draw->frame).text,
                  run_info_name(&profile->run, draw->pass), format_count(draw->index).text);
    }
    table_print(&table, printer);
}

static void print_pipelines(const struct period *period, struct printer *printer)
{
    print_heading(printer, "Pipelines", "%s%s",
                  period->profile->detail.draws_are_trusted
                      ? "by GPU time"
                      : "these times and their order cannot be trusted on this driver",
                  report_text_scope(period));
    struct text_table table = table_with("nnrrr");
    TABLE_HEADING(&table, "shaders", "name", "ms/s", "draws/s", "us each");
    cost_rows rows = cost_rows_of(period, SERIES_PIPELINE);
    ARRAY_FOR_EACH (row, &rows)
        TABLE_ROW(&table, format_hash(row->hash).text, row->name,
                  format_figure(row->ms_per_second).text, format_figure(row->count_per_second).text,
                  format_figure(row->us_each).text);
    ARRAY_FINISH(&rows);
    table_print_first(&table, printer, PIPELINES_SHOWN, "pipelines");
    print_costly_draws(period->profile, printer);
    if (!period->profile->detail.shaders.folder)
        print_sentence(printer, "  ",
                       "A run with --shader-dir DIR writes the code behind these hashes.");
}

void report_text_gpu(const struct profile *profile, struct printer *printer)
{
    struct period frames = period_of_steady_frames(profile);
    const struct gpu_profile *gpu = &profile->gpu;
    if (gpu->span_count == 0) {
        print_heading(printer, "GPU", "not measured: no work was timed");
    } else {
        print_heading(printer, "GPU", "busy %s of the time%s",
                      format_percent(period_share(&frames, frames.gpu_busy_ns)).text,
                      gpu_is_software(gpu) ? "; a software driver, so this is CPU time too" : "");
        print_passes(&frames, printer);
        print_queues(&frames, printer);
    }
    print_drm(&profile->detail, printer);
    report_text_sensors(profile, printer);
}

void report_text_gpu_detail(const struct profile *profile, struct printer *printer)
{
    struct period slices = period_of_steady_slices(profile);
    if (profile->detail.has_draws)
        print_pipelines(&slices, printer);
    report_text_shaders(profile, printer);
    report_text_counters(&slices, printer);
}
