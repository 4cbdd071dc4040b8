#include "cli/tables/period.h"

static struct period period_of_scope(const struct profile *profile, enum scope scope,
                                     const struct time_range *range, double frame_count)
{
    struct time_span extent = time_range_extent(range);
    return (struct period){
        .profile = profile,
        .is_whole = true,
        .scope = scope,
        .start_ns = extent.start_ns,
        .end_ns = extent.end_ns,
        .range = range,
        .seconds = (double)time_range_length_ns(range) / NS_PER_S,
        .fps = fps_of(spread_mean(&profile->frames.time.ms)),
        .frame_count = frame_count,
        .gpu_busy_ns = profile->gpu.span_count ? profile->gpu.busy_ns[scope] : NOT_MEASURED,
    };
}

struct period period_of_run(const struct profile *profile)
{
    return period_of_scope(profile, SCOPE_ALL, &profile->scopes.ranges[SCOPE_ALL], NAN);
}

struct period period_of_steady_frames(const struct profile *profile)
{
    const struct scopes *scopes = &profile->scopes;
    if (scopes->steady_frames == 0)
        return period_of_run(profile);
    return period_of_scope(profile, SCOPE_STEADY, &scopes->ranges[SCOPE_STEADY],
                           (double)scopes->steady_frames);
}

struct period period_of_steady_slices(const struct profile *profile)
{
    const struct scopes *scopes = &profile->scopes;
    if (scopes->steady_slices.parts.count == 0)
        return period_of_run(profile);
    struct period period = period_of_scope(profile, SCOPE_STEADY, &scopes->steady_slices,
                                           scopes->frames_in_steady_slices);
    period.gpu_busy_ns = NOT_MEASURED;
    return period;
}

struct period period_of_ordinary_frames(const struct profile *profile)
{
    const struct scopes *scopes = &profile->scopes;
    if (scopes->ordinary_frames == 0)
        return period_of_run(profile);
    struct period period =
        period_of_scope(profile, SCOPE_STEADY, &scopes->ordinary, (double)scopes->ordinary_frames);
    period.is_ordinary = true;
    period.gpu_busy_ns = NOT_MEASURED;
    return period;
}

double period_shown_draws(const struct period *period)
{
    const struct frame_table *frames = &period->profile->frames;
    const struct outline_frame *outlined = period->profile->outline.frames.items;
    size_t first =
        period->is_whole ? frames->first : period->frames_end - (size_t)period->frame_count;
    size_t end = period->is_whole ? frames->first + frames->count : period->frames_end;
    double draws = 0;
    for (size_t i = first; i < end; i++) {
        if (time_range_has(PERIOD_RANGE(period), outlined[i].end_ns - 1))
            draws += outlined[i].draws;
    }
    return if_wrapped(period->profile, STAGE_DRAW, draws);
}

bool period_includes_startup(const struct period *period)
{
    const struct outline *outline = &period->profile->outline;
    return period->scope == SCOPE_ALL && outline->startup_frames > 0 &&
           period->start_ns < outline->frames.items[outline->startup_frames - 1].end_ns;
}

void period_add_window(struct period *period, size_t index)
{
    const struct profile *profile = period->profile;
    const struct window *window = &profile->cpu.windows.items[index];
    period->seconds += (double)(window->end_ns - window->start_ns) / NS_PER_S;
    period->frame_count += (double)window->frame_count;
    for (size_t i = window->first_thread; i < window->first_thread + window->thread_count; i++) {
        const struct thread_sum *sum = &profile->cpu.window_threads.items[i];
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            call_sum_add(&period->stages[stage], &sum->stages[stage]);
        if (period->threads)
            thread_sum_add(&period->threads[sum->thread], sum);
    }
}

struct period period_of_window(const struct profile *profile, size_t index)
{
    const struct window *window = &profile->cpu.windows.items[index];
    struct period period = {
        .profile = profile,
        .start_ns = window->start_ns,
        .end_ns = window->end_ns,
        .gpu_busy_ns = gpu_busy_between_ns(&profile->gpu, window->start_ns, window->end_ns),
        .frame_ms = window->frame_ms,
        .cpu_ms = window->cpu_ms,
        .gpu_ms = window->gpu_ms,
        .first_window = index,
        .frames_end = window->first_frame + window->frame_count,
        .first_thread = window->first_thread,
        .threads_end = window->first_thread + window->thread_count,
    };
    period_add_window(&period, index);
    period.fps = ratio_of(period.frame_count, period.seconds);
    if (index < profile->verdicts.windows.count)
        period.verdict = &profile->verdicts.windows.items[index];
    return period;
}

struct period period_of_thread(const struct period *period, const struct thread_sum *sum)
{
    struct period life = *period;
    life.seconds = (double)sum->time.wall_ns / NS_PER_S;
    return life;
}

double period_per_second(const struct period *period, uint64_t count)
{
    return count == NOT_MEASURED ? NAN : ratio_of((double)count, period->seconds);
}

double period_per_frame(const struct period *period, uint64_t count)
{
    return count == NOT_MEASURED ? NAN : ratio_of((double)count, period->frame_count);
}

double period_share(const struct period *period, uint64_t ns)
{
    return ratio_of(ms_of(ns), period->seconds * 1000);
}

struct pipeline_counts count_pipelines(const struct profile *profile,
                                       const struct time_range *range)
{
    struct pipeline_counts counts = {0};
    ARRAY_FOR_EACH (event, &profile->detail.events) {
        if (!time_range_has(range, event->time_ns))
            continue;
        counts.created += !event->first_use;
        counts.first_used += event->first_use;
    }
    if (!run_info_sees_first_uses(&profile->run))
        counts.first_used = NOT_MEASURED;
    return counts;
}
