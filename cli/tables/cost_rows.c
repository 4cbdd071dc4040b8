#include "cli/tables/cost_rows.h"

#include "common/util/checked_alloc.h"

struct cost_row cost_row_of(const struct period *period, const char *name, size_t index,
                            struct amount amount)
{
    return (struct cost_row){
        .name = name,
        .index = index,
        .count = amount.count,
        .ms = amount.ms,
        .ms_per_second = ratio_of(amount.ms, period->seconds),
        .ms_per_frame = ratio_of(amount.ms, period->frame_count),
        .count_per_second = ratio_of(amount.count, period->seconds),
        .us_each = ratio_of(amount.ms * 1000, amount.count),
    };
}

static int compare_longest_first(const void *a, const void *b)
{
    const struct cost_row *first = a, *second = b;
    return first->ms != second->ms ? COMPARE(second->ms, first->ms)
                                   : COMPARE(first->index, second->index);
}

void cost_rows_sort(struct cost_row *rows, size_t count)
{
    array_sort(rows, count, sizeof *rows, compare_longest_first);
}

static void add_row(cost_rows *rows, const struct period *period, const struct series *series,
                    size_t index, struct amount amount)
{
    const struct profile *profile = period->profile;
    struct cost_row row = cost_row_of(period, series_names_of(series, profile).name, index, amount);
    if (series->kind == SERIES_CALL)
        row.sampled = profile->cpu.commands.items[series->index].sums[period->scope].sampled;
    if (series->kind == SERIES_PIPELINE)
        row.hash = profile->detail.pipelines.items[series->index].hash;
    if (series->kind == SERIES_ZONE) {
        row.sampled =
            profile->zones.nodes.items[series->index].sums[period->scope].sampled_api_ns > 0;
        row.frame_ms = &profile->zones.nodes.items[series->index].frame_self_ms;
    }
    CHECK_ALLOC(ARRAY_PUSH(rows, row));
}

static void add_total(cost_rows *rows, const struct period *period, enum series_kind kind,
                      size_t index, uint64_t count, double ms)
{
    add_row(rows, period, &(struct series){kind, (uint32_t)index}, index,
            (struct amount){(double)count, ms});
}

static void add_totals(cost_rows *rows, const struct period *period, enum series_kind kind)
{
    const struct profile *profile = period->profile;
    if (kind == SERIES_CALL) {
        for (size_t i = 0; i < profile->cpu.commands.count; i++) {
            const struct call_sum *sum = &profile->cpu.commands.items[i].sums[period->scope];
            if (sum->count || sum->self_ns)
                add_total(rows, period, kind, i, sum->count, ms_of(sum->self_ns));
        }
        cost_rows_sort(rows->items, rows->count);
    } else if (kind == SERIES_PASS) {
        for (size_t i = 0; i < profile->gpu.passes.count; i++) {
            const struct gpu_pass_sum *sum = &profile->gpu.passes.items[i].sums[period->scope];
            if (sum->ms.count || sum->busy_ns)
                add_total(rows, period, kind, i, sum->ms.count, ms_of(sum->busy_ns));
        }
        cost_rows_sort(rows->items, rows->count);
    } else if (kind == SERIES_ZONE) {
        ARRAY_FOR_EACH (index, &profile->zones.order) {
            const struct zone_sum *sum = &profile->zones.nodes.items[*index].sums[period->scope];
            if (sum->count || sum->total_ns)
                add_total(rows, period, kind, *index, sum->count, ms_of(zone_sum_self_ns(sum)));
        }
    } else if (kind == SERIES_PIPELINE) {
        for (size_t i = 0; i < profile->detail.ranking.count; i++) {
            const struct pipeline_cost *pipeline = &profile->detail.ranking.items[i];
            const struct draw_sum *sum = &pipeline->sums[period->scope];
            struct amount amount = {(double)sum->draws, ms_of(sum->ns)};
            struct cost_row row = cost_row_of(period, pipeline->label, i, amount);
            row.hash = pipeline->hash;
            if (sum->draws)
                CHECK_ALLOC(ARRAY_PUSH(rows, row));
        }
        cost_rows_sort(rows->items, rows->count);
    }
}

cost_rows cost_rows_of(const struct period *period, enum series_kind kind)
{
    cost_rows rows = {0};
    if (!period->deltas) {
        add_totals(&rows, period, kind);
        return rows;
    }
    for (size_t i = 0; i < period->deltas->series.count; i++) {
        const struct series *series = &period->deltas->series.items[i];
        if (series->kind == kind)
            add_row(&rows, period, series, i, period->amounts[i]);
    }
    return rows;
}
