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
        if (frame_start_ns(frame) != end_ns) {
            thread_activity_between(model->activity, model->budget, start_ns, end_ns, add_sampled,
                                    summary);
            start_ns = frame_start_ns(frame);
        }
        end_ns = frame->end_ns;
    }
    thread_activity_between(model->activity, model->budget, start_ns, end_ns, add_sampled, summary);

    size_t count = summary->frame.count;
    double median_ms = count ? percentile_select(times_ms, count, count / 2) : 0;
    summary->median_ms = median_ms * (double)count;
    for (size_t i = 0; i < count; i++)
        summary->steady_share += fabs(times_ms[i] - median_ms) <= STEADY_DEVIATION * median_ms;
    free(times_ms);
}

void window_summary_add(struct window_summary *summary, const struct window_summary *part)
{
    frame_average_add(&summary->frame, &part->frame);
    summary->median_ms += part->median_ms;
    summary->steady_share += part->steady_share;
    ARRAY_FOR_EACH (sampled, &part->sampled)
        add_sampled(summary, sampled->thread, sampled->sum);
}

void window_summary_divide(struct window_summary *summary)
{
    double count = (double)MAX(summary->frame.count, 1);
    frame_average_divide(&summary->frame);
    summary->median_ms /= count;
    summary->steady_share /= count;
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
