#include "cli/top/tail_period.h"

#include <stdlib.h>

#include "common/util/checked_alloc.h"

/* Of a window, for it to count in the tables of the whole run. */
#define STEADY_SHARE 0.98

static struct window_end start_of(const struct capture_tail *tail, size_t index)
{
    return index ? tail->window_ends.items[index - 1] : (struct window_end){0};
}

/* Samples come in bursts, so those that were read in a window may cover more or less than it. */
static double sample_scale_of(const struct period *period, const struct capture_tail *tail,
                              size_t index)
{
    const struct window *window = &tail->profile.cpu.windows.items[index];
    uint64_t until_ns = tail->window_ends.items[index].sampled_until_ns;
    uint64_t from_ns = MAX(start_of(tail, index).sampled_until_ns, tail->deltas.sampled_from_ns);
    uint64_t sampled_ns =
        subtract_or_zero(until_ns, from_ns) -
        time_range_overlap_ns(&tail->profile.outline.gaps.time, from_ns, until_ns);
    return sampled_ns && !period->is_whole
               ? (double)(window->end_ns - window->start_ns) / (double)sampled_ns
               : 1;
}

static bool has_window(const struct tail_period *shown, size_t index)
{
    const struct period *period = &shown->period;
    if (shown->window != WHOLE_RUN)
        return index == shown->window;
    return !period->range ||
           time_range_has(period->range, period->profile->cpu.windows.items[index].start_ns);
}

static void add_deltas(struct period *period, const struct capture_tail *tail, size_t index)
{
    const struct interval_deltas *deltas = period->deltas;
    const struct window_end start = start_of(tail, index), *end = &tail->window_ends.items[index];
    double sample_scale = sample_scale_of(period, tail, index);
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
    size_t window = shown->window = row == WHOLE_RUN ? WHOLE_RUN : rows.items[row].window;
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
        if (!has_window(shown, i))
            continue;
        period_add_window(period, i);
        add_deltas(period, tail, i);
    }
}

static struct period_stacks stacks_of_capture(const struct profile *profile)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    struct period_stacks stacks = {.seconds = profile_recorded_seconds(profile),
                                   .is_whole_capture = true};
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        struct sampled_time time = tree->nodes.items[node].all;
        if (sampled_time_us(time))
            CHECK_ALLOC(
                ARRAY_PUSH(&stacks.all, (struct period_stack){node, (double)time.running_us / 1e3,
                                                              (double)time.blocked_us / 1e3}));
    }
    return stacks;
}

struct period_stacks tail_period_stacks(const struct tail_period *shown,
                                        const struct capture_tail *tail)
{
    const struct recent_samples *recent = samples_recent(tail->profile.samples);
    struct period_stacks stacks = {.seconds = shown->period.seconds};
    struct map by_node = {0};
    for (size_t i = 0; i < tail->window_ends.count; i++) {
        if (!has_window(shown, i))
            continue;
        uint64_t number = start_of(tail, i).samples;
        /* Only the first can be too old. */
        if (number < recent_samples_oldest(recent))
            return stacks_of_capture(&tail->profile);
        double ms_per_us = sample_scale_of(&shown->period, tail, i) / 1e3;
        for (; number < tail->window_ends.items[i].samples; number++) {
            const struct recent_sample *sample = recent_samples_get(recent, number);
            uint32_t node = sample->node;
            struct period_stack *stack =
                FIND_OR_ADD(&by_node, node, &stacks.all, (struct period_stack){node});
            stack->running_ms += sample->blocked ? 0 : sample->weight_us * ms_per_us;
            stack->blocked_ms += sample->blocked ? sample->weight_us * ms_per_us : 0;
        }
    }
    map_finish(&by_node);
    return stacks;
}

void tail_period_finish(struct tail_period *shown)
{
    free(shown->period.amounts);
    free(shown->period.threads);
    time_range_finish(&shown->range);
    ARRAY_FINISH(&shown->rows);
}
