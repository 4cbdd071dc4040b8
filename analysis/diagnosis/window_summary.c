#include "analysis/diagnosis/window_summary.h"

#include <stdlib.h>

#include "analysis/model/percentile.h"
#include "common/util/checked_alloc.h"

#define STEADY_DEVIATION 0.08

static void add_sampled(void *context, uint32_t thread, struct activity_sum part)
{
    struct window_summary *summary = context;
    if (part.running_ms == 0 && part.asleep_ms == 0)
        return;
    struct thread_activity_sum *sampled =
        FIND_OR_ADD(&summary->sampled_by_thread, thread, &summary->sampled,
                    (struct thread_activity_sum){thread});
    sampled->sum.running_ms += part.running_ms;
    sampled->sum.asleep_ms += part.asleep_ms;
    sampled->sum.awake_ms += part.awake_ms;
}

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

static bool is_near(double ms, double usual_ms, double scale_ms)
{
    return fabs(ms - usual_ms) <= STEADY_DEVIATION * scale_ms;
}

/* Reorders `times_ms`. In a rhythm, the mean of a period stands for the median. */
static void measure_steadiness(struct window_summary *summary, float *times_ms, size_t count)
{
    const struct rhythm *rhythm = &summary->rhythm;
    double median_ms = count ? percentile_select(times_ms, count, count / 2) : 0;
    double long_ms = rhythm->period ? ms_of(rhythm->long_ns) : median_ms;
    double short_ms = rhythm->period ? ms_of(rhythm->short_ns) : median_ms;
    summary->median_ms = (rhythm->period ? ms_of(rhythm->mean_ns) : median_ms) * (double)count;
    summary->rhythm_share = rhythm->period ? (double)count : 0;
    for (size_t i = 0; i < count; i++)
        summary->steady_share +=
            is_near(times_ms[i], long_ms, long_ms) || is_near(times_ms[i], short_ms, long_ms);
}

void window_summary_init(struct window_summary *summary, const struct model *model,
                         const struct window *window)
{
    *summary = (struct window_summary){0};
    float *times_ms = CHECK_ALLOC(calloc(window->frame_count + 1, sizeof *times_ms));
    uint64_t start_ns = 0, end_ns = 0;
    for (size_t i = 0; i < window->frame_count; i++) {
        const struct frame *frame = &model->frames->all.items[window->first_frame + i];
        if (frame->kind != FRAME_NORMAL)
            continue;
        times_ms[summary->frame.count] = (float)ms_of(frame->duration_ns);
        frame_average_add_frame(&summary->frame, model, frame);
        if (model->outline->frames.items[window->first_frame + i].awaits_change)
            summary->gaps_ms += ms_of(frame->duration_ns);
        if (frame_start_ns(frame) != end_ns) {
            thread_activity_between(model->activity, model->budget, start_ns, end_ns, add_sampled,
                                    summary);
            start_ns = frame_start_ns(frame);
        }
        end_ns = frame->end_ns;
    }
    thread_activity_between(model->activity, model->budget, start_ns, end_ns, add_sampled, summary);

    if (summary->frame.count > 0 && summary->gaps_ms == 0)
        summary->rhythm =
            outline_rhythm_at(model->outline, window->first_frame + window->frame_count / 2);
    measure_steadiness(summary, times_ms, summary->frame.count);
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
    summary->steady_share += part->steady_share;
    summary->gaps_ms += part->gaps_ms;
    summary->idle_end_ms += part->idle_end_ms;
    summary->rest_ms += part->rest_ms;
    summary->paused_ms += part->paused_ms;
    add_rhythm(summary, part);
    ARRAY_FOR_EACH (sampled, &part->sampled)
        add_sampled(summary, sampled->thread, sampled->sum);
}

void window_summary_divide(struct window_summary *summary)
{
    double count = (double)MAX(summary->frame.count, 1);
    frame_average_divide(&summary->frame);
    summary->median_ms /= count;
    summary->steady_share /= count;
    summary->gaps_ms /= count;
    summary->idle_end_ms /= count;
    summary->rhythm_share /= count;
    ARRAY_FOR_EACH (sampled, &summary->sampled) {
        sampled->sum.running_ms /= count;
        sampled->sum.asleep_ms /= count;
        sampled->sum.awake_ms /= count;
    }
}

void window_summary_finish(struct window_summary *summary)
{
    frame_average_finish(&summary->frame);
    ARRAY_FINISH(&summary->sampled);
    map_finish(&summary->sampled_by_thread);
    *summary = (struct window_summary){0};
}
