#include "cli/top/tail_period.h"

#include <stdlib.h>

#include "common/util/checked_alloc.h"

/* Of a window, for it to count in the tables of the whole run. */
#define STEADY_SHARE 0.98

static void add_deltas(struct period *period, const struct capture_tail *tail, size_t index)
{
    const struct interval_deltas *deltas = period->deltas;
    const struct window *window = &tail->profile.cpu.windows.items[index];
    const struct window_end *end = &tail->window_ends.items[index];
    struct window_end start = index ? end[-1] : (struct window_end){0};
    uint64_t from_ns = MAX(start.sampled_until_ns, deltas->sampled_from_ns);
    uint64_t sampled_ns =
        subtract_or_zero(end->sampled_until_ns, from_ns) -
        time_range_overlap_ns(&tail->profile.outline.gaps.time, from_ns, end->sampled_until_ns);
    double sample_scale = sampled_ns && !period->is_whole
                              ? (double)(window->end_ns - window->start_ns) / (double)sampled_ns
                              : 1;
    for (size_t i = start.deltas; i < end->deltas; i++) {
        const struct delta *delta = &deltas->deltas.items[i];
        bool is_function = deltas->series.items[delta->series].kind == SERIES_FUNCTION;
        period->amounts[delta->series].count += delta->count;
        period->amounts[delta->series].ms += delta->ms * (is_function ? sample_scale : 1);
    }
}

/* The profile's own steady range stays as it was first seen; this one has all the hindsight. */
static struct time_range find_steady_time(const struct outline *outline)
{
    struct time_range steady = {0};
    size_t first = outline->startup_frames;
    uint64_t start_ns = first ? outline->frames.items[first - 1].end_ns : 0;
    ARRAY_FOR_EACH (pause, &outline->pauses) {
        time_range_add(&steady, start_ns, pause->start_ns);
        start_ns = pause->end_ns;
    }
    if (outline->frames.count > 0)
        time_range_add(&steady, start_ns, outline->frames.items[outline->frames.count - 1].end_ns);
    return steady;
}

/* Its frames are those of all windows so far, and its tables those of the steady ones, if any. */
static struct period begin_whole_run(const struct capture_tail *tail, const second_rows *rows,
                                     struct time_range *range)
{
    const struct profile *profile = &tail->profile;
    const struct window *windows = profile->cpu.windows.items;
    const struct window *last = &windows[tail->window_ends.count - 1];
    struct period period = {profile,
                            .is_whole = true,
                            .start_ns = rows->items[0].start_ns,
                            .end_ns = rows->items[rows->count - 1].end_ns,
                            .gpu_busy_ns = NOT_MEASURED,
                            .verdict = &profile->verdicts.run,
                            .frames_end = last->first_frame + last->frame_count};
    struct time_range steady = find_steady_time(&profile->outline);
    for (const struct window *window = windows; window <= last; window++) {
        spread_join(&period.frame_ms, &window->frame_ms);
        spread_join(&period.cpu_ms, &window->cpu_ms);
        spread_join(&period.gpu_ms, &window->gpu_ms);
        if ((double)time_range_overlap_ns(&steady, window->start_ns, window->end_ns) >=
            STEADY_SHARE * (double)(window->end_ns - window->start_ns))
            time_range_add(range, window->start_ns, window->end_ns);
    }
    time_range_finish(&steady);
    period.fps = fps_of(spread_mean(&period.frame_ms));
    period.range = range->parts.count ? range : NULL;
    return period;
}

static struct spread spread_of(double mean, double max)
{
    return isnan(mean) ? (struct spread){0} : (struct spread){1, NAN, max, mean};
}

static struct period period_of_gap(const struct profile *profile, const struct second_row *row)
{
    return (struct period){profile,
                           .start_ns = row->start_ns,
                           .end_ns = row->end_ns,
                           .seconds = second_row_seconds(row),
                           .fps = row->fps,
                           .frame_ms = spread_of(row->frame_ms, row->longest_ms),
                           .cpu_ms = spread_of(row->cpu_ms, NAN),
                           .gpu_ms = spread_of(row->gpu_ms, NAN),
                           .gap = row->gap};
}

second_rows tail_rows_of(const struct capture_tail *tail)
{
    return second_rows_of(&tail->profile, tail->window_ends.count);
}

void tail_period_init(struct tail_period *shown, const struct capture_tail *tail, second_rows rows,
                      size_t row)
{
    const struct cpu_profile *cpu = &tail->profile.cpu;
    struct period *period = &shown->period;
    *shown = (struct tail_period){.rows = rows};
    if (row != WHOLE_RUN && rows.items[row].gap) {
        *period = period_of_gap(&tail->profile, &rows.items[row]);
        return;
    }
    size_t window = row == WHOLE_RUN ? WHOLE_RUN : rows.items[row].window;
    *period = window == WHOLE_RUN ? begin_whole_run(tail, &rows, &shown->range)
                                  : period_of_window(&tail->profile, window);
    period->deltas = &tail->deltas;
    period->amounts = CHECK_ALLOC(calloc(tail->deltas.series.count + 1, sizeof *period->amounts));
    period->threads = CHECK_ALLOC(calloc(cpu->threads.count + 1, sizeof *period->threads));
    if (window != WHOLE_RUN) {
        add_deltas(period, tail, window);
        for (size_t i = period->first_thread; i < period->threads_end; i++)
            period->threads[cpu->window_threads.items[i].thread] = cpu->window_threads.items[i];
        return;
    }
    for (size_t i = 0; i < tail->window_ends.count; i++) {
        if (period->range && !time_range_has(period->range, cpu->windows.items[i].start_ns))
            continue;
        period_add_window(period, i);
        add_deltas(period, tail, i);
    }
}

void tail_period_finish(struct tail_period *shown)
{
    free(shown->period.amounts);
    free(shown->period.threads);
    time_range_finish(&shown->range);
    ARRAY_FINISH(&shown->rows);
}
