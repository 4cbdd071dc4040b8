#include "analysis/diagnosis/window_summary.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/model/percentile.h"
#include "analysis/profile.h"
#include "common/util/checked_alloc.h"

#define STEADY_DEVIATION 0.08

static void add_sampled(void *context, uint32_t thread, struct activity_sum part)
{
    struct window_summary *load = context;
    if (part.running_ms == 0 && part.asleep_ms == 0)
        return;
    size_t place =
        INDEX_OF(&load->sampled_by_thread, thread, &load->sampled, (struct sampled_load){thread});
    struct activity_sum *sum = &load->sampled.items[place].sum;
    sum->running_ms += part.running_ms;
    sum->asleep_ms += part.asleep_ms;
    sum->awake_ms += part.awake_ms;
}

void window_summary_init(struct window_summary *load, struct profile *profile,
                         const struct window *window)
{
    *load = (struct window_summary){0};
    float *times_ms = CHECK_ALLOC(calloc(window->frame_count + 1, sizeof *times_ms));
    uint64_t start_ns = 0, end_ns = 0;
    for (size_t i = 0; i < window->frame_count; i++) {
        const struct frame *frame = &profile->frames.all.items[window->first_frame + i];
        if (frame->kind != FRAME_NORMAL)
            continue;
        times_ms[load->mix.count] = (float)ms_of(frame->duration_ns);
        frame_average_add_frame(&load->mix, profile, frame);
        if (frame_start_ns(frame) != end_ns) {
            activity_between(profile, start_ns, end_ns, add_sampled, load);
            start_ns = frame_start_ns(frame);
        }
        end_ns = frame->end_ns;
    }
    activity_between(profile, start_ns, end_ns, add_sampled, load);

    size_t count = load->mix.count;
    double median_ms = count ? percentile_select(times_ms, count, count / 2) : 0;
    load->median_ms = median_ms * (double)count;
    for (size_t i = 0; i < count; i++)
        load->steady_share += fabs(times_ms[i] - median_ms) <= STEADY_DEVIATION * median_ms;
    free(times_ms);
}

void window_summary_add(struct window_summary *load, const struct window_summary *part)
{
    frame_average_add(&load->mix, &part->mix);
    load->median_ms += part->median_ms;
    load->steady_share += part->steady_share;
    ARRAY_FOR_EACH (sampled, &part->sampled)
        add_sampled(load, sampled->thread, sampled->sum);
}

void window_summary_divide(struct window_summary *load)
{
    double count = (double)MAX(load->mix.count, 1);
    frame_average_divide(&load->mix);
    load->median_ms /= count;
    load->steady_share /= count;
    ARRAY_FOR_EACH (sampled, &load->sampled) {
        sampled->sum.running_ms /= count;
        sampled->sum.asleep_ms /= count;
        sampled->sum.awake_ms /= count;
    }
}

void window_summary_finish(struct window_summary *load)
{
    frame_average_finish(&load->mix);
    ARRAY_FINISH(&load->sampled);
    map_finish(&load->sampled_by_thread);
    *load = (struct window_summary){0};
}
