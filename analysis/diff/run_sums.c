#include "analysis/diff/run_sums.h"

#include "common/util/checked_alloc.h"
#include "common/util/search.h"

/* The pointer holds until the next call. */
static struct batch_sums *sum_table_at(struct sum_table *table, uint32_t index, uint32_t thread)
{
    return &FIND_OR_ADD(&table->by_key, (uint64_t)thread << 32 | index, &table->all,
                        (struct keyed_sums){index, thread})
                ->sums;
}

static void sum_table_finish(struct sum_table *table)
{
    ARRAY_FINISH(&table->all);
    map_finish(&table->by_key);
}

static void add(struct batch_sums *sums, size_t batch, double ms, double count)
{
    sums->ms[batch] += ms;
    sums->counts[batch] += count;
}

/* NULL for what is known by its own time, which is better than by its slice. */
static struct sum_table *table_of(struct run_sums *sums, enum series_kind kind)
{
    switch (kind) {
    case SERIES_STAGE:
        return &sums->stages;
    case SERIES_ZONE:
        return &sums->zones;
    case SERIES_CALL:
        return &sums->calls;
    case SERIES_PIPELINE:
        return &sums->pipelines;
    default:
        return NULL;
    }
}

static void add_slice(struct run_sums *sums, uint64_t start_ns, uint64_t end_ns)
{
    size_t batch = batch_at(&sums->batches, start_ns + (end_ns - start_ns) / 2);
    sums->slice_coverage.frames[batch] += batches_counted_frames(&sums->batches, start_ns, end_ns);
    sums->slice_coverage.seconds[batch] += (double)(end_ns - start_ns) / NS_PER_S;
    ARRAY_FOR_EACH (delta, &sums->intervals.deltas) {
        const struct series *series = &sums->intervals.series.items[delta->series];
        struct sum_table *table = table_of(sums, series->kind);
        if (table)
            add(sum_table_at(table, series->index, series->thread), batch, delta->ms, delta->count);
    }
}

static void follow_slices(struct run_sums *sums, struct profile *profile)
{
    uint64_t start_ns = sums->slice_start_ns, end_ns = profile->cpu.slice_start_ns;
    if (end_ns == start_ns)
        return;
    interval_deltas_advance(&sums->intervals, profile);
    if (time_range_covers(&sums->batches.range, start_ns, end_ns))
        add_slice(sums, start_ns, end_ns);
    sums->intervals.deltas.count = 0;
    sums->slice_start_ns = end_ns;
}

static void follow_spans(struct run_sums *sums, const struct gpu_profile *gpu)
{
    for (; sums->spans_seen < gpu->recent_count; sums->spans_seen++) {
        const struct recent_span *span =
            gpu_recent_span(gpu, (size_t)(gpu->recent_count - 1 - sums->spans_seen));
        size_t batch = sums->batches.has_frames ? batch_of_frame(&sums->batches, span->frame)
                                                : batch_at(&sums->batches, sums->slice_start_ns);
        if (batch < COST_BATCHES)
            add(sum_table_at(&sums->passes, span->label, 0), batch, span->ms, 1);
    }
}

static void add_sample(struct run_sums *sums, const struct run_info *run,
                       const struct recent_sample *sample, const struct tree_node *node)
{
    uint64_t start_ns = recent_sample_start_us(sample) * NS_PER_US;
    uint64_t end_ns = sample->time_us * NS_PER_US;
    sums->sampled_from_ns = sums->samples_seen ? MIN(sums->sampled_from_ns, start_ns) : start_ns;
    bool is_unwrapped = run_info_is_unwrapped(run, sample->stage);
    if (is_unwrapped || (node->rule_stage && sample->stage == STAGE_APP))
        batches_spread(
            &sums->batches, start_ns, end_ns, 1,
            sum_table_at(&sums->rule_stages, is_unwrapped ? 0 : node->rule_stage, node->thread)
                ->ms);
    if (!sample->blocked)
        batches_spread(&sums->batches, start_ns, end_ns, 1,
                       sum_table_at(&sums->functions, node->function, node->thread)->ms);
}

static void follow_samples(struct run_sums *sums, const struct run_info *run,
                           const struct recent_samples *recent)
{
    for (; sums->samples_seen < recent->count; sums->samples_seen++) {
        const struct recent_sample *sample = recent_samples_get(recent, sums->samples_seen);
        add_sample(sums, run, sample, &recent->tree->nodes.items[sample->node]);
    }
}

void run_sums_follow(struct run_sums *sums, struct profile *profile)
{
    /* With its first record the profile has outlined the whole file. */
    if (!sums->has_begun)
        batches_init(&sums->batches, &profile->outline, &profile->scopes);
    sums->has_begun = true;
    follow_slices(sums, profile);
    follow_spans(sums, &profile->gpu);
    follow_samples(sums, &profile->run, samples_recent(profile->samples));
}

static void add_frame(struct run_sums *sums, const struct frame_table *table,
                      const struct frame *frame, size_t batch)
{
    for (size_t i = frame->first_thread; i < frame->first_thread + frame->thread_count; i++) {
        const struct frame_thread *part = &table->threads.items[i];
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            uint32_t draws = stage == STAGE_DRAW ? part->draws : 0;
            if (part->stage_ms[stage] > 0 || draws > 0)
                add(sum_table_at(&sums->stages, stage, part->thread), batch, part->stage_ms[stage],
                    draws);
        }
    }
}

/* Frames have exact edges, so even the shortest run has its stages. */
static void take_stages_from_frames(struct run_sums *sums, const struct frame_table *table)
{
    const struct batches *batches = &sums->batches;
    sum_table_finish(&sums->stages);
    sums->stages = (struct sum_table){0};
    for (size_t batch = 0; batch < batches->count; batch++) {
        for (size_t i = batches->starts[batch]; i < batches->starts[batch + 1]; i++)
            add_frame(sums, table, &table->all.items[batches->frames.items[i].index], batch);
        sums->stage_coverage.frames[batch] =
            (double)(batches->starts[batch + 1] - batches->starts[batch]);
    }
    ARRAY_FOR_EACH (sleep, &table->sleeps)
        batches_spread(batches, frame_start_ns(&table->all.items[sleep->first]),
                       table->all.items[sleep->end - 1].end_ns, 1,
                       sum_table_at(&sums->stages, STAGE_APP, sleep->thread)->ms);
}

/* Slices count calls, of which a multi-draw is only one. */
static void take_stages_from_slices(struct run_sums *sums, const struct cpu_profile *cpu)
{
    sums->stage_coverage = sums->slice_coverage;
    ARRAY_FOR_EACH (stage, &sums->stages.all) {
        const struct call_sum *total = &cpu->threads.items[stage->thread].total.stages[STAGE_DRAW];
        for (size_t i = 0; i < COST_BATCHES && stage->index == STAGE_DRAW && total->count; i++)
            stage->sums.counts[i] *=
                (double)draws_of(total->count, total->bytes) / (double)total->count;
    }
}

/* The GPU's results for the last frames may never have come. */
static uint64_t timed_until_ns(const struct batches *batches, const struct gpu_profile *gpu)
{
    if (!batches->has_frames)
        return UINT64_MAX;
    size_t count = SEARCH_COUNT_UP_TO(&batches->numbers, gpu->latest_frame);
    return count ? batches->frames.items[count - 1].end_ns : 0;
}

void run_sums_settle(struct run_sums *sums, const struct profile *profile, bool per_frame)
{
    if (per_frame)
        take_stages_from_frames(sums, &profile->frames);
    else
        take_stages_from_slices(sums, &profile->cpu);
    ARRAY_FOR_EACH (function, &sums->functions.all) {
        struct batch_sums *running = sum_table_at(&sums->running, 0, function->thread);
        for (size_t i = 0; i < COST_BATCHES; i++)
            running->ms[i] += function->sums.ms[i];
    }
    batches_cover(&sums->batches, 0, timed_until_ns(&sums->batches, &profile->gpu),
                  &sums->pass_coverage);
    batches_cover(&sums->batches, sums->sampled_from_ns,
                  samples_recent(profile->samples)->latest_us * NS_PER_US, &sums->sample_coverage);
}

void run_sums_finish(struct run_sums *sums)
{
    struct sum_table *tables[] = {&sums->stages,  &sums->zones,     &sums->calls,
                                  &sums->passes,  &sums->pipelines, &sums->rule_stages,
                                  &sums->running, &sums->functions};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        sum_table_finish(tables[i]);
    interval_deltas_finish(&sums->intervals);
    batches_finish(&sums->batches);
}
