#include "analysis/diff/frame_work.h"

#include <stdlib.h>

#include "common/util/checked_alloc.h"

/* A thread that is seldom busy runs for this long before the sampler takes it up. */
#define UNSEEN_MS 50

/* `values` has one for each counted frame, or NAN. They are reordered. */
static struct estimate median_of_frames(float *values, const struct batches *batches)
{
    struct batch_sums medians = {0};
    double units[COST_BATCHES] = {0};
    size_t measured = 0;
    for (size_t batch = 0; batch < batches->count; batch++) {
        size_t first = measured;
        for (size_t i = batches->starts[batch]; i < batches->starts[batch + 1]; i++) {
            if (!isnan(values[i]))
                values[measured++] = values[i];
        }
        medians.ms[batch] = stable_median(values + first, measured - first);
        units[batch] = measured > first;
    }
    struct estimate estimate = estimate_of_median(&medians, units);
    estimate.ms = estimate.typical_ms = stable_median(values, measured);
    return estimate;
}

/* The longest that a thread waited for a core in the frame. */
static float runnable_ms(const struct frame_table *table, const struct frame *frame)
{
    float ms = 0;
    for (size_t i = frame->first_thread; i < frame->first_thread + frame->thread_count; i++)
        ms = fmaxf(ms, table->threads.items[i].runnable_ms);
    return ms;
}

struct estimate frame_work_of_gpu(const struct profile *profile, const struct batches *batches)
{
    float *values = CHECK_ALLOC(calloc(batches->numbers.count + 1, sizeof *values));
    for (size_t i = 0; i < batches->numbers.count; i++)
        values[i] = ms_of(gpu_frame_busy_ns(&profile->gpu, batches->numbers.items[i]));
    struct estimate estimate = median_of_frames(values, batches);

    /* A software GPU's time includes waiting for a core, as the program's threads did. */
    if (gpu_is_software(&profile->gpu)) {
        const struct frame_table *table = &profile->frames;
        for (size_t i = 0; i < batches->numbers.count; i++)
            values[i] = runnable_ms(table, &table->all.items[batches->frames.items[i].index]);
        estimate.margin_ms = hypot(
            estimate.margin_ms, fmin(stable_median(values, batches->numbers.count), estimate.ms));
    }
    free(values);
    return estimate;
}

struct frame_part {
    size_t frame; /* an index in the batches' frames */
    float ms;
};

typedef ARRAY(struct frame_part) part_list;

/* A thread has no part in a frame that it slept through. */
static struct estimate median_of_parts(const part_list *parts, const struct batches *batches)
{
    if (parts->count == 0)
        return NO_ESTIMATE;
    /* The median is then 0. Leaving early keeps the cost in proportion to the parts. */
    if (3 * parts->count < batches->frames.count)
        return (struct estimate){.typical_margin_ms = NAN, .count = NAN};

    float *values = CHECK_ALLOC(calloc(batches->frames.count + 1, sizeof *values));
    ARRAY_FOR_EACH (part, parts)
        values[part->frame] = MAX(values[part->frame], part->ms);
    struct estimate estimate = median_of_frames(values, batches);
    free(values);
    return estimate;
}

static void estimate_callers(struct estimate *work, const struct frame_table *table,
                             const struct batches *batches, const struct run_threads *threads)
{
    part_list *parts = CHECK_ALLOC(calloc(threads->all.count + 1, sizeof *parts));
    for (size_t i = 0; i < batches->frames.count; i++) {
        const struct frame *frame = &table->all.items[batches->frames.items[i].index];
        for (size_t k = frame->first_thread; k < frame->first_thread + frame->thread_count; k++) {
            const struct frame_thread *part = &table->threads.items[k];
            const struct run_thread *thread = run_thread_of_caller(threads, part->thread);
            if (thread && !isnan(part->working_ms))
                CHECK_ALLOC(ARRAY_PUSH(&parts[thread - threads->all.items],
                                       (struct frame_part){i, part->working_ms}));
        }
    }
    for (size_t i = 0; i < threads->all.count; i++) {
        work[i] = median_of_parts(&parts[i], batches);
        ARRAY_FINISH(&parts[i]);
    }
    free(parts);
}

/* One frame has too few samples, so it is the median of the batches, each good to one sample. */
static struct estimate median_of_samples(const struct batch_sums *running, const double *frames,
                                         double period_ms)
{
    double total = 0, batches = 0, unseen_ms = 0;
    for (size_t i = 0; i < COST_BATCHES; i++) {
        if (frames[i] > 0 && batches == 1 && running->ms[i] == 0)
            unseen_ms = UNSEEN_MS;
        total += frames[i];
        batches += frames[i] > 0;
    }
    struct estimate estimate = estimate_of_median(running, frames);
    if (!isnan(estimate.margin_ms))
        estimate.margin_ms = fmax(estimate.margin_ms, fmax(period_ms * batches, unseen_ms) / total);
    return estimate;
}

/* Threads that count as one took turns, so a batch has the time of the busiest. */
static void estimate_sampled(struct estimate *work, const struct profile *profile,
                             const struct run_sums *sums, const struct run_threads *threads)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    struct batch_sums *most = CHECK_ALLOC(calloc(threads->all.count + 1, sizeof *most));
    ARRAY_FOR_EACH (running, &sums->running.all) {
        const struct run_thread *thread =
            run_thread_of_tid(threads, tree->threads.items[running->thread].tid);
        for (size_t i = 0; thread && i < COST_BATCHES; i++) {
            double *ms = &most[thread - threads->all.items].ms[i];
            *ms = fmax(*ms, running->sums.ms[i]);
        }
    }
    double hz = samples_summary(profile->samples).achieved_hz;
    for (size_t i = 0; i < threads->all.count; i++) {
        if (!threads->all.items[i].calls_api)
            work[i] =
                median_of_samples(&most[i], sums->sample_coverage.frames, hz > 0 ? 1000 / hz : 0);
    }
    free(most);
}

struct estimate *frame_work_of_threads(const struct profile *profile, const struct run_sums *sums,
                                       const struct unsampled_work *unsampled,
                                       const struct run_threads *threads)
{
    struct estimate *work = CHECK_ALLOC(calloc(threads->all.count + 1, sizeof *work));
    estimate_callers(work, &profile->frames, &sums->batches, threads);
    estimate_sampled(work, profile, sums, threads);

    /* A thread may be known in both ways, and either may lack a part of its time. */
    ARRAY_FOR_EACH (reported, &unsampled->threads) {
        const struct run_thread *thread = run_thread_of_tid(threads, reported->tid);
        if (!thread || thread->calls_api)
            continue;
        struct estimate *known = &work[thread - threads->all.items];
        struct estimate estimate =
            unsampled_work_estimate(reported, &sums->batches, &(struct batch_sums){0});
        if (isnan(known->ms) || estimate.ms > known->ms)
            *known = estimate;
    }
    return work;
}
