/* The text report's passes, queues, pipelines and counters. */
#include <math.h>

#include "cli/report/text.h"
#include "cli/tables/ranking.h"
#include "cli/ui/format.h"
#include "common/util/text.h"

enum {
    PASSES_SHOWN = 3,
    PIPELINES_SHOWN = 5,
    DRAWS_SHOWN = 3,
    QUEUES_SHOWN = 4
};

static void print_passes(const struct profile *profile, struct printer *printer)
{
    const struct gpu_profile *gpu = &profile->gpu;
    ranking order = rank_passes(gpu);
    struct text_table table = table_with("nrlrrr");
    TABLE_HEADING(&table, "pass", "ms/s", "", "count", "mean ms", "max ms");
    size_t shown = printer_rows(printer, order.count, PASSES_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        const struct gpu_pass *pass = &gpu->passes.items[order.items[i].index];
        double ms_per_second = ratio_of(pass->ms.sum, profile_seconds(profile));
        TABLE_ROW(&table, run_info_name(&profile->run, pass->label),
                  format_figure(ms_per_second).text, format_bar(ms_per_second / 1000, 4).text,
                  format_count((double)pass->ms.count).text,
                  format_figure(spread_mean(&pass->ms)).text, format_figure(pass->ms.max).text);
    }
    table_print(&table, printer);
    print_left_out(printer, order.count - shown, "passes");
    ARRAY_FINISH(&order);
}

static void print_queues(const struct profile *profile, struct printer *printer)
{
    const struct gpu_profile *gpu = &profile->gpu;
    if (gpu->queues.count < 2 && !printer->everything)
        return;
    struct text_table table = table_with("nrrr");
    TABLE_HEADING(&table, "queue", "busy", "idle", "ms from submit to start");
    size_t shown = printer_rows(printer, gpu->queues.count, QUEUES_SHOWN);
    for (const struct gpu_queue *queue = gpu->queues.items; queue < gpu->queues.items + shown;
         queue++) {
        double busy = queue->info.timed
                          ? ratio_of(ms_of(queue->busy_ns), profile_seconds(profile) * 1000)
                          : NAN;
        TABLE_ROW(&table, queue->info.name, format_percent(busy).text,
                  format_percent(1 - busy).text,
                  format_figure(spread_mean(&queue->latency_ms)).text);
    }
    table_print(&table, printer);
    print_left_out(printer, gpu->queues.count - shown, "queues");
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

static void print_pipelines(const struct profile *profile, struct printer *printer)
{
    const struct gpu_detail *detail = &profile->detail;
    print_heading(printer, "Pipelines", "%s",
                  detail->draws_are_trusted
                      ? "by GPU time"
                      : "these times and their order cannot be trusted on this driver");
    struct text_table table = table_with("nnrrr");
    TABLE_HEADING(&table, "shaders", "name", "ms/s", "draws", "us each");
    size_t shown = printer_rows(printer, detail->ranking.count, PIPELINES_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        const struct pipeline_cost *pipeline = &detail->ranking.items[i];
        TABLE_ROW(&table, format_hash(pipeline->hash).text, pipeline->label,
                  format_figure(ratio_of(ms_of(pipeline->ns), profile_seconds(profile))).text,
                  format_count((double)pipeline->draws).text,
                  format_figure(ms_of(pipeline->ns) * 1000 / (double)pipeline->draws).text);
    }
    table_print(&table, printer);
    print_left_out(printer, detail->ranking.count - shown, "pipelines");
    print_costly_draws(profile, printer);
}

static struct formatted format_rate(uint64_t count, double seconds)
{
    return format_count(count == NOT_MEASURED ? NAN : ratio_of((double)count, seconds));
}

static void add_counters(struct text_table *table, const char *name,
                         const struct counter_sum *counters, double seconds)
{
    struct derived_counters derived = counters_derive(counters);
    TABLE_ROW(table, name, format_rate(counters->values[COUNTER_VERTICES], seconds).text,
              format_figure(derived.primitives_per_vertex).text,
              format_percent(derived.culled_share).text,
              format_rate(counters->values[COUNTER_FRAGMENT_INVOCATIONS], seconds).text,
              format_figure(derived.overdraw).text,
              format_rate(counters->values[COUNTER_COMPUTE_INVOCATIONS], seconds).text);
}

static void print_counters(const struct profile *profile, struct printer *printer)
{
    const struct gpu_detail *detail = &profile->detail;
    print_heading(printer, "Counters", "per second; overdraw is fragments per pixel of the target");
    struct text_table table = table_with("nrrrrrr");
    TABLE_HEADING(&table, "pass", "vertices", "prim/v", "culled", "fragments", "overdraw",
                  "compute");
    add_counters(&table, "all", &detail->counters, profile_seconds(profile));

    ranking order = rank_passes(&profile->gpu);
    size_t room = printer_rows(printer, detail->pass_counters.count, PASSES_SHOWN), shown = 0;
    for (size_t i = 0; i < order.count && shown < room; i++) {
        uint32_t label = profile->gpu.passes.items[order.items[i].index].label;
        const struct counter_sum *counters = gpu_detail_pass_counters(detail, label);
        if (counters) {
            add_counters(&table, run_info_name(&profile->run, label), counters,
                         profile_seconds(profile));
            shown++;
        }
    }
    table_print(&table, printer);
    print_left_out(printer, detail->pass_counters.count - shown, "passes");
    ARRAY_FINISH(&order);
}

void report_text_gpu(const struct profile *profile, struct printer *printer)
{
    const struct gpu_profile *gpu = &profile->gpu;
    if (gpu->span_count == 0) {
        print_heading(printer, "GPU", "not measured: no work was timed");
    } else {
        print_heading(
            printer, "GPU", "busy %s of the time%s",
            format_percent(ratio_of(ms_of(gpu->busy_ns), profile_seconds(profile) * 1000)).text,
            gpu_is_software(gpu) ? "; a software driver, so this is CPU time too" : "");
        print_passes(profile, printer);
        print_queues(profile, printer);
    }
    print_drm(&profile->detail, printer);
    if (profile->detail.has_draws)
        print_pipelines(profile, printer);
    if (profile->detail.counters.passes)
        print_counters(profile, printer);
}
