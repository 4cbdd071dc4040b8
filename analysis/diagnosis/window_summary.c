#include "analysis/diagnosis/window_summary.h"

#include <stdlib.h>

#include "analysis/model/percentile.h"
#include "common/util/checked_alloc.h"

static double overlap_ms(const struct window *window, uint64_t start_ns, uint64_t end_ns)
{
    return ms_of(subtract_or_zero(MIN(window->end_ns, end_ns), MAX(window->start_ns, start_ns)));
}

/* The frame that is in progress at the window's end counts too. */
static void add_rests(struct window_summary *summary, const struct outline *outline,
                      const struct window *window)
{
    double tail_ms =
        outline->ends_idle ? overlap_ms(window, outline->tail.start_ns, outline->tail.end_ns) : 0;
    summary->idle_end_ms = outline->rests.draws_on_change ? tail_ms : 0;
    if (summary->frame.count > 0)
        return;
    summary->rest_ms = tail_ms;
    size_t end = MIN(window->first_frame + window->frame_count + 1, outline->frames.count);
    for (size_t i = window->first_frame; i < end; i++) {
        const struct outline_frame *frame = &outline->frames.items[i];
        double ms = overlap_ms(window, frame->end_ns - frame->duration_ns, frame->end_ns);
        summary->rest_ms += frame->kind == FRAME_PAUSE || frame->awaits_change ? ms : 0;
        summary->paused_ms += frame->kind == FRAME_PAUSE ? ms : 0;
    }
}

/* Reorders `times_ms`. In a rhythm, the mean of a period stands for the median. */
static void measure_median(struct window_summary *summary, float *times_ms, size_t count)
{
    const struct rhythm *rhythm = &summary->rhythm;
    double median_ms = count ? percentile_select(times_ms, count, count / 2) : 0;
    summary->median_ms = (rhythm->period ? ms_of(rhythm->mean_ns) : median_ms) * (double)count;
    summary->rhythm_share = rhythm->period ? (double)count : 0;
}

/* Its GPU work belongs to the hitch that waits for it. */
static bool holds_up_a_later_frame(const struct model *model, const struct frame *frame)
{
    const struct frame *end = model->frames->all.items + model->frames->all.count;
    for (const struct frame *later = frame + 1; later < end && later - frame <= FRAMES_IN_FLIGHT;
         later++) {
        if (later->kind == FRAME_HITCH)
            return ms_of(gpu_frame_busy_ns(model->gpu, frame->index)) >
                       ms_of(later->duration_ns) / 2 &&
                   gpu_frame_busy_ns(model->gpu, frame->index) > 2 * frame->duration_ns;
    }
    return false;
}

/* The frames that were walked stand for all. */
static void add_path(struct window_summary *summary, const struct window_path *walked)
{
    if (!(walked->path.ms > 0))
        return;
    path_add_all(&summary->path, &walked->path, summary->frame.ms / walked->path.ms);
    summary->clocked_share = walked->cadence.is_clocked ? (double)summary->frame.count : 0;
    summary->doubtful_share = walked->cadence.is_doubtful ? (double)summary->frame.count : 0;
    summary->missing_share = walked->cadence.misses_refresh ? (double)summary->frame.count : 0;
    summary->display = walked->cadence.display;
}

static void add_clock(struct spread *clock, const struct window_summary *summary,
                      const struct model *model, enum sensor sensor, const struct window *window)
{
    double mhz =
        sensor_in_window(model->counters, sensor, (size_t)(window - model->cpu->windows.items));
    if (summary->frame.count > 0 && !isnan(mhz))
        spread_add(clock, mhz);
}

void window_summary_init(struct window_summary *summary, const struct model *model,
                         const struct window *window, const struct window_path *walked)
{
    *summary = (struct window_summary){0};
    float *times_ms = CHECK_ALLOC(calloc(window->frame_count + 1, sizeof *times_ms));
    for (size_t i = 0; i < window->frame_count; i++) {
        const struct frame *frame = &model->frames->all.items[window->first_frame + i];
        if (frame->kind != FRAME_NORMAL || holds_up_a_later_frame(model, frame))
            continue;
        times_ms[summary->frame.count] = (float)ms_of(frame->duration_ns);
        frame_average_add_frame(&summary->frame, model, frame);
        if (model->outline->frames.items[window->first_frame + i].awaits_change)
            summary->gaps_ms += ms_of(frame->duration_ns);
    }
    add_path(summary, walked);
    add_clock(&summary->cpu_mhz, summary, model, SENSOR_CPU_CLOCK, window);
    add_clock(&summary->gpu_mhz, summary, model, SENSOR_GPU_CLOCK, window);

    if (summary->frame.count > 0 && summary->gaps_ms == 0)
        summary->rhythm =
            outline_rhythm_at(model->outline, window->first_frame + window->frame_count / 2);
    measure_median(summary, times_ms, summary->frame.count);
    add_rests(summary, model->outline, window);
    free(times_ms);
}

static uint64_t weighted_ns(uint64_t ns, uint64_t other_ns, double others_weight)
{
    return whole_number_of((double)ns + ((double)other_ns - (double)ns) * others_weight);
}

/* Of two with different periods, the one with more frames is kept. */
static void add_rhythm(struct window_summary *summary, const struct window_summary *part)
{
    struct rhythm *rhythm = &summary->rhythm;
    if (rhythm->period && rhythm->period == part->rhythm.period) {
        summary->rhythm_share += part->rhythm_share;
        double weight = part->rhythm_share / summary->rhythm_share;
        rhythm->long_ns = weighted_ns(rhythm->long_ns, part->rhythm.long_ns, weight);
        rhythm->short_ns = weighted_ns(rhythm->short_ns, part->rhythm.short_ns, weight);
        rhythm->mean_ns = weighted_ns(rhythm->mean_ns, part->rhythm.mean_ns, weight);
    } else if (part->rhythm_share > summary->rhythm_share) {
        *rhythm = part->rhythm;
        summary->rhythm_share = part->rhythm_share;
    }
}

void window_summary_add(struct window_summary *summary, const struct window_summary *part)
{
    frame_average_add(&summary->frame, &part->frame);
    summary->median_ms += part->median_ms;
    summary->clocked_share += part->clocked_share;
    summary->doubtful_share += part->doubtful_share;
    summary->missing_share += part->missing_share;
    summary->display = part->path.ms > 0 ? part->display : summary->display;
    summary->gaps_ms += part->gaps_ms;
    summary->idle_end_ms += part->idle_end_ms;
    summary->rest_ms += part->rest_ms;
    summary->paused_ms += part->paused_ms;
    spread_join(&summary->cpu_mhz, &part->cpu_mhz);
    spread_join(&summary->gpu_mhz, &part->gpu_mhz);
    add_rhythm(summary, part);
    path_add_all(&summary->path, &part->path, 1);
}

void window_summary_divide(struct window_summary *summary)
{
    double count = (double)MAX(summary->frame.count, 1);
    frame_average_divide(&summary->frame);
    summary->median_ms /= count;
    summary->clocked_share /= count;
    summary->doubtful_share /= count;
    summary->missing_share /= count;
    summary->gaps_ms /= count;
    summary->idle_end_ms /= count;
    summary->rhythm_share /= count;
    struct path sum = summary->path;
    summary->path = (struct path){0};
    path_add_all(&summary->path, &sum, 1 / count);
    path_finish(&sum);
}

void window_summary_finish(struct window_summary *summary)
{
    frame_average_finish(&summary->frame);
    path_finish(&summary->path);
    *summary = (struct window_summary){0};
}
