#include "analysis/model/step_sums.h"

#include <string.h>

#include "analysis/model/units.h"
#include "common/util/checked_alloc.h"

enum {
    MAX_WORDS = 12000000,
    ENTRIES_SEARCHED = 6, /* a step has a few cells, and they come in turns */
};

const struct sum_layout sum_layouts[SUM_KIND_COUNT] = {
    [SUM_TIME] = {"time", 1, {"ns"}},
    [SUM_SLICES] = {"slices", 2, {"ns", "frame_millionths"}},
    [SUM_FRAMES] = {"frames",
                    7,
                    {"count", "ns", "cpu_count", "cpu_ns", "gpu_count", "gpu_ns", "draws"}},
    [SUM_HITCH] = {"hitch", 2, {"count", "excess_us"}},
    [SUM_THREAD] = {"thread",
                    7,
                    {"wall", "running", "runnable", "spinning", "light", "no_running",
                     "no_runnable"}},
    [SUM_FRAME_STAGE] = {"frame_stage", 3, {"count", "ns", "more_draws"}},
    [SUM_SLICE_STAGE] = {"slice_stage", 5, {"count", "ns", "more_draws", "lead_in_ns", "untimed"}},
    [SUM_CALL] = {"call", 3, {"count", "ns", "sampled"}, .maximum = 3},
    [SUM_ZONE] = {"zone", 4, {"count", "ns", "exact_api_ns", "sampled_api_ns"}},
    [SUM_GPU] = {"gpu", 1, {"ns"}},
    [SUM_PASS] = {"pass", 3, {"ns", "count", "longest_ns"}, .maximum = 3},
    [SUM_STATISTICS] = {"statistics",
                        5,
                        {"passes", "fragments", "pixels", "no_fragments", "no_pixels"}},
    [SUM_PIPELINE] = {"pipeline", 2, {"count", "ns"}},
    [SUM_RULE] = {"rule", 1, {"us"}},
    [SUM_BLOCK] = {"block", 1, {"us"}},
    [SUM_STACK] = {"stack", 1, {"us"}},
};

static uint64_t cell_pack(struct step_cell cell)
{
    return (uint64_t)cell.slice_step << 24 | (uint64_t)cell.frame_step << 8 | cell.scopes;
}

static void forget_rows(struct step_sums *sums)
{
    for (int kind = 0; kind < SUM_KIND_COUNT; kind++)
        ARRAY_FINISH(&sums->series_by_row[kind]);
}

void step_sums_finish(struct step_sums *sums)
{
    ARRAY_FOR_EACH (series, &sums->series)
        ARRAY_FINISH(&series->words);
    ARRAY_FINISH(&sums->series);
    forget_rows(sums);
    steps_finish(&sums->steps);
}

static struct sum_series *find_series(struct step_sums *sums, enum sum_kind kind, uint32_t row)
{
    uint32_t *number = CHECK_ALLOC(ARRAY_AT(&sums->series_by_row[kind], row));
    if (!*number) {
        *CHECK_ALLOC(ARRAY_AT(&sums->series, sums->series.count)) = (struct sum_series){kind, row};
        *number = (uint32_t)sums->series.count;
    }
    return &sums->series.items[*number - 1];
}

static void join_fields(const struct sum_series *series, uint64_t *sum, const uint64_t *part)
{
    const struct sum_layout *layout = &sum_layouts[series->kind];
    for (unsigned i = 0; i < layout->width; i++)
        sum[i] = i + 1 == layout->maximum ? MAX(sum[i], part[i]) : sum[i] + part[i];
}

static void append_words(struct sum_series *series, const uint64_t *words, size_t count)
{
    CHECK_ALLOC(ARRAY_RESERVE(&series->words, series->words.count + count));
    memcpy(series->words.items + series->words.count, words, count * sizeof *words);
    series->words.count += count;
}

void step_sums_add(struct step_sums *sums, enum sum_kind kind, uint32_t row, struct step_cell cell,
                   const uint64_t *fields)
{
    if (!cell.scopes)
        return;
    struct sum_series *series = find_series(sums, kind, row);
    uint64_t packed = cell_pack(cell);
    size_t size = sum_entry_words(series), end = series->words.count;
    for (int i = 0; i < ENTRIES_SEARCHED && end > 0; i++, end -= size) {
        if (series->words.items[end - size] == packed) {
            join_fields(series, &series->words.items[end - size + 1], fields);
            return;
        }
    }
    if (sums->words > MAX_WORDS && !budget_take_memory(sums->budget, size * sizeof packed))
        return;
    append_words(series, &packed, 1);
    append_words(series, fields, size - 1);
    sums->words += size;
}

void step_sums_spread(struct step_sums *sums, enum sum_kind kind, uint32_t row,
                      struct time_span span, uint64_t amount, unsigned scopes)
{
    uint64_t fields[MAX_SUM_FIELDS] = {0}, length_ns = span.end_ns - span.start_ns, added = 0;
    for (uint64_t ns = span.start_ns; ns < span.end_ns && budget_take_steps(sums->budget, 1);) {
        struct step_cell cell = cell_within(steps_cell_at(&sums->steps, ns, &ns), scopes);
        uint64_t due = ns >= span.end_ns
                           ? amount
                           : whole_number_of((double)amount * (double)(ns - span.start_ns) /
                                             (double)length_ns);
        fields[0] = subtract_or_zero(due, added);
        added += fields[0];
        step_sums_add(sums, kind, row, cell, fields);
    }
}

static int compare_cells(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void tidy_series(struct sum_series *series)
{
    size_t size = sum_entry_words(series), kept = 0;
    uint64_t *words = series->words.items;
    array_sort(words, series->words.count / size, size * sizeof *words, compare_cells);
    for (size_t at = 0; at < series->words.count; at += size) {
        if (kept > 0 && words[kept - size] == words[at]) {
            join_fields(series, &words[kept - size + 1], &words[at + 1]);
        } else {
            memmove(&words[kept], &words[at], size * sizeof *words);
            kept += size;
        }
    }
    series->words.count = kept;
}

void step_sums_tidy(struct step_sums *sums)
{
    sums->words = 0;
    ARRAY_FOR_EACH (series, &sums->series) {
        tidy_series(series);
        sums->words += series->words.count;
    }
}

bool step_sums_lengthen(struct step_sums *sums)
{
    uint16_t new_indices[MAX_STEPS];
    if (!steps_lengthen(&sums->steps, new_indices))
        return false;
    ARRAY_FOR_EACH (series, &sums->series) {
        for (size_t at = 0; at < series->words.count; at += sum_entry_words(series)) {
            struct step_cell cell = cell_unpack(series->words.items[at]);
            series->words.items[at] = cell_pack((struct step_cell){
                new_indices[cell.slice_step], new_indices[cell.frame_step], cell.scopes});
        }
    }
    step_sums_tidy(sums);
    return true;
}

void step_sums_limit(struct step_sums *sums)
{
    while (sums->words > MAX_WORDS && step_sums_lengthen(sums))
        continue;
}

void step_sums_renumber(struct step_sums *sums, enum sum_kind kind, const uint32_t *new_rows,
                        size_t count)
{
    struct step_sums old = {.series = sums->series};
    memset(&sums->series, 0, sizeof sums->series);
    forget_rows(sums);
    ARRAY_FOR_EACH (series, &old.series) {
        uint32_t row = series->kind != kind  ? series->row
                       : series->row < count ? new_rows[series->row]
                                             : NO_ROW;
        struct sum_series *target =
            row == NO_ROW || series->words.count == 0 ? NULL : find_series(sums, series->kind, row);
        if (target && target->words.count == 0) {
            target->words = series->words;
            continue;
        }
        if (target)
            append_words(target, series->words.items, series->words.count);
        ARRAY_FINISH(&series->words);
    }
    ARRAY_FINISH(&old.series);
}
