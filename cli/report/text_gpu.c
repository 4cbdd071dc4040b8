/* The text report's passes, queues, pipelines and counters. */

#include "cli/report/text.h"
#include "cli/tables/cost_rows.h"
#include "cli/ui/format.h"
#include "common/util/text.h"

enum {
    PASSES_SHOWN = 3,
    PIPELINES_SHOWN = 5,
    DRAWS_SHOWN = 3,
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
}

static void add_counters(struct text_table *table, const struct period *period, const char *name,
                         const struct counter_sum *counters)
{
    struct derived_counters derived = counters_derive(counters);
    const uint64_t *values = counters->values;
    TABLE_ROW(table, name, format_count(period_per_second(period, values[COUNTER_VERTICES])).text,
              format_figure(derived.primitives_per_vertex).text,
              format_percent(derived.culled_share).text,
              format_count(period_per_second(period, values[COUNTER_FRAGMENT_INVOCATIONS])).text,
              format_figure(derived.overdraw).text,
              format_count(period_per_second(period, values[COUNTER_COMPUTE_INVOCATIONS])).text);
}

static void print_counters(const struct period *period, struct printer *printer)
{
    const struct gpu_detail *detail = &period->profile->detail;
    print_heading(printer, "Counters", "per second%s; overdraw is fragments per target pixel",
                  report_text_scope(period));
    struct text_table table = table_with("nrrrrrr");
    TABLE_HEADING(&table, "pass", "vertices", "prim/v", "culled", "fragments", "overdraw",
                  "compute");
    add_counters(&table, period, "all", &detail->counters.sums[period->scope]);

    cost_rows rows = cost_rows_of(period, SERIES_PASS);
    size_t room = printer_rows(printer, detail->pass_counters.count, PASSES_SHOWN), shown = 0;
    ARRAY_FOR_EACH (row, &rows) {
        uint32_t label = period->profile->gpu.passes.items[row->index].label;
        const struct counter_sum *counters = gpu_detail_pass_counters(detail, label, period->scope);
        if (counters && shown < room) {
            add_counters(&table, period, row->name, counters);
            shown++;
        }
    }
    ARRAY_FINISH(&rows);
    table_print(&table, printer);
    print_left_out(printer, detail->pass_counters.count - shown, "passes");
}

void report_text_gpu(const struct profile *profile, struct printer *printer)
{
    struct period frames = period_of_steady_frames(profile);
    struct period slices = period_of_steady_slices(profile);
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
    if (profile->detail.has_draws)
        print_pipelines(&slices, printer);
    if (profile->detail.counters.sums[slices.scope].passes)
        print_counters(&slices, printer);
}
