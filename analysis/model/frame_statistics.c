#include "analysis/model/frame_statistics.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/model/percentile.h"
#include "common/capture/hitch_rule.h"
#include "common/util/checked_alloc.h"

struct frame_statistics frame_statistics_of(float *values_ms, size_t count)
{
    struct frame_statistics statistics = {0};
    if (count == 0)
        return statistics;
    for (size_t i = 0; i < count; i++)
        spread_add(&statistics.ms, values_ms[i]);

    /* By nearest rank, so each is the time of a real frame. */
    size_t middle = (count + 1) / 2 - 1, first_slowest = count - (count + 99) / 100;
    statistics.p50_ms = percentile_select(values_ms, count, middle);
    statistics.p99_ms =
        percentile_select(values_ms + middle, count - middle, (count * 99 + 99) / 100 - 1 - middle);
    percentile_select(values_ms + middle, count - middle, first_slowest - middle);

    struct spread slowest = {0};
    for (size_t i = first_slowest; i < count; i++)
        spread_add(&slowest, values_ms[i]);
    statistics.slowest_percent_ms = spread_mean(&slowest);
    return statistics;
}

static bool is_counted(const struct frame_table *frames, const struct frame *frame)
{
    return frame_kind_is_steady(frame->kind) || frames->all.count == 1;
}

static double measure_ms(const struct gpu_profile *gpu, const struct frame *frame,
                         enum frame_measure measure)
{
    if (measure == MEASURE_GPU)
        return ms_of(gpu_frame_busy_ns(gpu, frame->index));
    return ms_of(measure == MEASURE_CPU ? frame->cpu_ns : frame->duration_ns);
}

struct frame_statistics frame_statistics_measure(const struct frame_table *frames,
                                                 const struct gpu_profile *gpu,
                                                 const struct frame *first, size_t count,
                                                 enum frame_measure measure)
{
    float *values_ms = CHECK_ALLOC(calloc(count + 1, sizeof *values_ms));
    size_t measured = 0;
    for (size_t i = 0; i < count; i++) {
        double ms = measure_ms(gpu, &first[i], measure);
        if (is_counted(frames, &first[i]) && !isnan(ms))
            values_ms[measured++] = (float)ms;
    }
    struct frame_statistics statistics = frame_statistics_of(values_ms, measured);
    free(values_ms);
    return statistics;
}

static void add_if_measured(struct spread *spread, double ms)
{
    if (!isnan(ms))
        spread_add(spread, ms);
}

static void spread_sleep(const struct frame_table *frames, struct cpu_profile *cpu,
                         const struct frame_sleep *sleep)
{
    struct spread *app_ms = &cpu->threads.items[sleep->thread].frame_ms[STAGE_APP];
    size_t end = MIN(sleep->end, frames->first + frames->count);
    for (size_t i = MAX(sleep->first, frames->first); i < end; i++) {
        if (is_counted(frames, &frames->all.items[i]))
            spread_add(app_ms, ms_of(frames->all.items[i].duration_ns));
    }
}

static void spread_frame(const struct frame_table *frames, struct cpu_profile *cpu,
                         const struct frame *frame)
{
    double sums_ms[STAGE_COUNT] = {0};
    for (size_t i = frame->first_thread; i < frame->first_thread + frame->thread_count; i++) {
        const struct frame_thread *part = &frames->threads.items[i];

        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            spread_add(&cpu->threads.items[part->thread].frame_ms[stage], part->stage_ms[stage]);
            sums_ms[stage] += part->stage_ms[stage];
        }
    }
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        spread_add(&cpu->frame_ms[stage], sums_ms[stage]);
}

static void spread_stages(struct frame_table *frames, struct cpu_profile *cpu)
{
    /* Which of the first frames are start-up can change until they have settled. */
    if (frames->spread_frames < HITCH_NEIGHBOURS) {
        frames->spread_frames = frames->spread_sleeps = 0;
        memset(cpu->frame_ms, 0, sizeof cpu->frame_ms);
        ARRAY_FOR_EACH (thread, &cpu->threads)
            memset(thread->frame_ms, 0, sizeof thread->frame_ms);
    }
    for (size_t i = MAX(frames->first, frames->spread_frames); i < frames->first + frames->count;
         i++) {
        if (is_counted(frames, &frames->all.items[i]))
            spread_frame(frames, cpu, &frames->all.items[i]);
    }
    for (; frames->spread_sleeps < frames->sleeps.count; frames->spread_sleeps++)
        spread_sleep(frames, cpu, &frames->sleeps.items[frames->spread_sleeps]);
    if (frames->settled_frames >= HITCH_NEIGHBOURS)
        frames->spread_frames = frames->all.count;

    /* A thread that has no part in a frame made no call in it. */
    ARRAY_FOR_EACH (thread, &cpu->threads) {
        for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
            spread_pad(&thread->frame_ms[stage], frames->time.ms.count);
    }
}

void frame_statistics_advance(struct frame_table *frames, struct cpu_profile *cpu,
                              const struct gpu_profile *gpu)
{
    struct window *windows = cpu->windows.items;
    size_t settled = frames->settled_windows;
    size_t next = settled ? windows[settled - 1].first_frame + windows[settled - 1].frame_count
                          : frames->first;
    for (size_t index = settled; index < cpu->windows.count; index++) {
        struct window *window = &windows[index];
        while (next < frames->all.count && frames->all.items[next].end_ns < window->start_ns)
            next++;
        window->first_frame = next;
        window->frame_ms = window->cpu_ms = window->gpu_ms = (struct spread){0};
        /* A frame that ends with the capture, or where a gap begins, has no later window. */
        bool is_last =
            window->end_ns == cpu->slice_start_ns || gaps_find(&gpu->outline->gaps, window->end_ns);
        for (; next < frames->first + frames->count &&
               frames->all.items[next].end_ns < window->end_ns + is_last;
             next++) {
            const struct frame *frame = &frames->all.items[next];
            if (!is_counted(frames, frame))
                continue;
            add_if_measured(&window->frame_ms, measure_ms(gpu, frame, MEASURE_TIME));
            add_if_measured(&window->cpu_ms, measure_ms(gpu, frame, MEASURE_CPU));
            add_if_measured(&window->gpu_ms, measure_ms(gpu, frame, MEASURE_GPU));
        }
        window->frame_count = next - window->first_frame;
        if (window->end_ns + SETTLING_NS <= cpu->slice_start_ns && next <= frames->settled_frames)
            frames->settled_windows = index + 1;
    }
}

void frame_statistics_update(struct frame_table *frames, struct cpu_profile *cpu,
                             const struct gpu_profile *gpu)
{
    const struct frame *first = frames->count ? &frames->all.items[frames->first] : NULL;
    frames->time = frame_statistics_measure(frames, gpu, first, frames->count, MEASURE_TIME);
    frames->cpu = frame_statistics_measure(frames, gpu, first, frames->count, MEASURE_CPU);
    frames->gpu = frame_statistics_measure(frames, gpu, first, frames->count, MEASURE_GPU);
    spread_stages(frames, cpu);
}
