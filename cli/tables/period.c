#include "cli/tables/period.h"

struct period period_of_run(const struct profile *profile)
{
    const struct frame_table *frames = &profile->frames;
    return (struct period){
        .profile = profile,
        .is_whole = true,
        .start_ns = profile->start_ns,
        .end_ns = profile->end_ns,
        .seconds = profile_seconds(profile),
        .fps = fps_of(spread_mean(&frames->time.ms)),
        .frame_count = frames->count,
        .gpu_busy_ns = profile->gpu.span_count ? profile->gpu.busy_ns : NOT_MEASURED,
    };
}

static void spread_join(struct spread *sum, const struct spread *part)
{
    if (part->count == 0)
        return;
    sum->min = sum->count ? MIN(sum->min, part->min) : part->min;
    sum->max = MAX(sum->max, part->max);
    sum->sum += part->sum;
    sum->count += part->count;
}

static struct period sum_windows(const struct profile *profile, size_t first, size_t count)
{
    const struct window *windows = &profile->cpu.windows.items[first], *last = &windows[count - 1];
    struct period period = {
        .profile = profile,
        .start_ns = windows->start_ns,
        .end_ns = last->end_ns,
        .seconds = (double)(last->end_ns - windows->start_ns) / NS_PER_S,
        .first_window = first,
        .frames_end = last->first_frame + last->frame_count,
        .first_thread = windows->first_thread,
        .threads_end = last->first_thread + last->thread_count,
    };
    for (const struct window *window = windows; window <= last; window++) {
        period.frame_count += window->frame_count;
        spread_join(&period.frame_ms, &window->frame_ms);
        spread_join(&period.cpu_ms, &window->cpu_ms);
        spread_join(&period.gpu_ms, &window->gpu_ms);
    }
    for (size_t i = period.first_thread; i < period.threads_end; i++) {
        const struct call_sum *parts = profile->cpu.window_threads.items[i].stages;
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            period.stages[stage].count += parts[stage].count;
            period.stages[stage].self_ns += parts[stage].self_ns;
            period.stages[stage].bytes += parts[stage].bytes;
        }
    }
    return period;
}

struct period period_of_window(const struct profile *profile, size_t index)
{
    struct period period = sum_windows(profile, index, 1);
    period.fps = period_per_second(&period, period.frame_count);
    period.gpu_busy_ns = gpu_busy_in_window_ns(&profile->gpu, period.start_ns);
    period.counters = gpu_detail_window_counters(&profile->detail, index);
    if (index < profile->verdicts.windows.count)
        period.verdict = &profile->verdicts.windows.items[index];
    return period;
}

struct period period_of_windows(const struct profile *profile, size_t count)
{
    struct period period = sum_windows(profile, 0, count);
    period.is_whole = true;
    /* Start-up is in no frame time, and would only pull the rate down. */
    period.fps = fps_of(spread_mean(&period.frame_ms));
    period.gpu_busy_ns = NOT_MEASURED;
    period.counters = &profile->detail.counters;
    period.verdict = &profile->verdicts.run;
    return period;
}

struct period period_of_thread(const struct period *period, const struct thread_sum *sum)
{
    struct period life = *period;
    life.seconds = (double)sum->time.wall_ns / NS_PER_S;
    if (period->is_whole) { /* the samples are already cut to the range */
        life.start_ns = 0;
        life.end_ns = UINT64_MAX;
    }
    return life;
}

double period_per_second(const struct period *period, uint64_t count)
{
    return count == NOT_MEASURED ? NAN : ratio_of((double)count, period->seconds);
}

double period_per_frame(const struct period *period, uint64_t count)
{
    return count == NOT_MEASURED ? NAN : ratio_of((double)count, (double)period->frame_count);
}

double period_share(const struct period *period, uint64_t ns)
{
    return ratio_of(ms_of(ns), period->seconds * 1000);
}

struct pipeline_counts count_pipelines(const struct profile *profile, uint64_t start_ns,
                                       uint64_t end_ns)
{
    struct pipeline_counts counts = {0};
    ARRAY_FOR_EACH (event, &profile->detail.events) {
        if (event->time_ns < start_ns || event->time_ns >= end_ns)
            continue;
        counts.created += !event->first_use;
        counts.first_used += event->first_use;
    }
    return counts;
}
