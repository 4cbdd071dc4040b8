#include "analysis/diff/run_costs.h"

#include <string.h>

#include "analysis/model/frame_statistics.h"
#include "common/util/checked_alloc.h"
#include "common/util/hash.h"

/* Sums of things with one identity, such as the stages of threads that share a name. */
struct merged_sums {
    ARRAY(struct batch_sums) sums; /* for the costs from `first` on */
    size_t first;
};

void run_costs_init(struct run_costs *costs)
{
    *costs = (struct run_costs){.slices_per_batch = 1};
}

static void join_batches(struct run_costs *costs)
{
    ARRAY_FOR_EACH (sums, &costs->sums) {
        struct batch_sums joined = {0};
        for (int i = 0; i < COST_BATCHES; i++) {
            joined.ms[i / 2] += sums->ms[i];
            joined.counts[i / 2] += sums->counts[i];
        }
        *sums = joined;
    }
    for (int i = 0; 2 * i <= COST_BATCHES; i++) {
        costs->edges_ns[i] = costs->edges_ns[2 * i];
        costs->sample_edges_ns[i] = costs->sample_edges_ns[2 * i];
    }
    costs->slices_per_batch *= 2;
}

/* Moves the deltas, which reach up to `read_until_ns`, into the batch in progress. */
static void take_deltas(struct run_costs *costs)
{
    if (costs->slices == COST_BATCHES * costs->slices_per_batch)
        join_batches(costs);
    if (costs->slices == 0)
        costs->edges_ns[0] = costs->deltas_start_ns;
    size_t batch = costs->slices / costs->slices_per_batch;
    costs->slices++;
    ARRAY_FOR_EACH (delta, &costs->intervals.deltas) {
        struct batch_sums *sums = CHECK_ALLOC(ARRAY_AT(&costs->sums, delta->series));
        sums->ms[batch] += delta->ms;
        sums->counts[batch] += delta->count;
    }
    costs->intervals.deltas.count = 0;
    costs->edges_ns[batch + 1] = costs->deltas_start_ns = costs->read_until_ns;
    costs->sample_edges_ns[batch + 1] = costs->intervals.sampled_until_ns;
}

/* A slice counts once a frame has ended after it, which proves that it was not shut-down. */
void run_costs_follow(struct run_costs *costs, struct profile *profile)
{
    uint64_t end_ns = profile->cpu.slice_start_ns;
    size_t frames = profile->frames.all.count;
    if (end_ns == costs->read_until_ns)
        return;
    if (costs->read_until_ns > costs->deltas_start_ns &&
        (frames == 0 || frames > costs->frames_seen))
        take_deltas(costs);
    interval_deltas_advance(&costs->intervals, profile);
    costs->read_until_ns = end_ns;

    if (frames > 0 && costs->frames_seen == 0) {
        costs->sums.count = costs->intervals.deltas.count = costs->slices = 0;
        costs->slices_per_batch = 1;
        costs->deltas_start_ns = end_ns;
        costs->sample_edges_ns[0] = costs->intervals.sampled_until_ns;
    }
    costs->frames_seen = frames;
}

static uint64_t key_of(const struct cost_identity *identity)
{
    const char *names[] = {identity->names.name, identity->names.module, identity->names.thread};
    uint64_t key = hash_bytes(HASH_SEED + identity->subject, &identity->hash, sizeof(uint64_t));
    for (size_t i = 0; i < COUNT_OF(names) && identity->subject != SUBJECT_PIPELINE; i++)
        key = hash_bytes(key, names[i], strlen(names[i]) + 1);
    return key;
}

const struct run_cost *run_costs_find(const struct run_costs *costs,
                                      const struct cost_identity *identity)
{
    const uint64_t *index = map_find(&costs->all_by_key, key_of(identity));
    return index ? &costs->all.items[*index - 1] : NULL;
}

static size_t cost_index(struct run_costs *costs, struct run_cost cost)
{
    return INDEX_OF(&costs->all_by_key, key_of(&cost.identity), &costs->all, cost);
}

static void merge(struct run_costs *costs, struct merged_sums *merged, struct run_cost cost,
                  const struct batch_sums *part)
{
    size_t index = cost_index(costs, cost);
    if (index < merged->first)
        return;
    struct batch_sums *sums = CHECK_ALLOC(ARRAY_AT(&merged->sums, index - merged->first));
    for (int i = 0; i < COST_BATCHES; i++) {
        sums->ms[i] += part->ms[i];
        sums->counts[i] += part->counts[i];
    }
}

static void estimate_merged(struct run_costs *costs, struct merged_sums *merged,
                            const struct batch_sizes *sizes, const struct batch_sizes *sample_sizes)
{
    for (size_t i = 0; i < merged->sums.count; i++) {
        struct run_cost *cost = &costs->all.items[merged->first + i];
        bool is_sampled = sample_sizes && cost->identity.subject == SUBJECT_FUNCTION;
        cost->estimate = estimate_of(&merged->sums.items[i], is_sampled ? sample_sizes : sizes);
    }
    ARRAY_FINISH(&merged->sums);
}

/* Splits the stages that rules claim off a thread's `app` time, as the report does. */
static void merge_app(struct run_costs *costs, struct merged_sums *merged,
                      const struct profile *profile, const struct cpu_thread *thread,
                      struct batch_sums app, const uint64_t *edges_ns, size_t batch_count)
{
    for (size_t batch = 0; batch < batch_count; batch++) {
        struct rule_stage_time claims[STAGE_RULES_MAX_STAGES];
        size_t count =
            samples_rule_stages(profile->samples, thread->tid, edges_ns[batch], edges_ns[batch + 1],
                                whole_number_of(app.ms[batch] * NS_PER_MS), claims);
        for (size_t i = 0; i < count; i++) {
            struct batch_sums part = {0};
            part.ms[batch] = ms_of(claims[i].ns);
            app.ms[batch] -= part.ms[batch];
            struct cost_identity identity = {SUBJECT_STAGE, {claims[i].name, "", thread->name}};
            merge(costs, merged, (struct run_cost){identity, .is_rule_stage = true}, &part);
        }
    }
    merge(costs, merged,
          (struct run_cost){{SUBJECT_STAGE, {stage_name(STAGE_APP), "", thread->name}}}, &app);
}

/* Frames are cut into batches of their own, so even the shortest run has exact stages. */
struct frame_batches {
    const struct frame *frames;
    size_t starts[COST_BATCHES + 1];
    uint64_t edges_ns[COST_BATCHES + 1];
    struct batch_sizes sizes;
};

/* None, where there are no others. */
static size_t count_startup_frames(const struct frame_table *table)
{
    size_t count = frame_table_count_startup(table);
    return count < table->all.count ? count : 0;
}

static struct frame_batches cut_frames(const struct frame_table *table)
{
    size_t start_up = count_startup_frames(table);
    size_t count = table->all.count - start_up;
    struct frame_batches batches = {table->all.items + start_up};
    batches.sizes.end = MIN(count, COST_BATCHES);
    batches.edges_ns[0] = frame_start_ns(batches.frames);
    for (size_t i = 1; i <= batches.sizes.end; i++) {
        batches.starts[i] = (size_t)((uint64_t)count * i / batches.sizes.end);
        batches.edges_ns[i] = batches.frames[batches.starts[i] - 1].end_ns;
        batches.sizes.units[i - 1] = (double)(batches.starts[i] - batches.starts[i - 1]);
    }
    return batches;
}

static void add_frame_figure(struct run_costs *costs, const char *name, double ms,
                             const struct batch_sums *sums, const struct batch_sizes *sizes)
{
    struct estimate estimate = {ms, estimate_of(sums, sizes).margin_ms, ms, NAN, NAN};
    cost_index(costs, (struct run_cost){{SUBJECT_FRAME, {name, "", ""}}, estimate});
}

static void add_frame_figures(struct run_costs *costs, const struct profile *profile,
                              const struct frame_batches *batches, enum frame_measure measure)
{
    static const char *const median_names[] = {FRAME_MEDIAN, FRAME_CPU, FRAME_GPU};
    const struct frame_table *table = &profile->frames;
    const struct frame_statistics *wholes[] = {&table->time, &table->cpu, &table->gpu};
    const struct frame_statistics *whole = wholes[measure];
    if (whole->ms.count == 0)
        return;
    struct batch_sums medians = {0}, means = {0}, tails = {0};
    struct batch_sizes sizes = {0};
    for (size_t batch = 0; batch < batches->sizes.end; batch++) {
        size_t first = batches->starts[batch], count = batches->starts[batch + 1] - first;
        struct frame_statistics statistics =
            frame_statistics_measure(table, &profile->gpu, &batches->frames[first], count, measure);
        medians.ms[sizes.end] = statistics.p50_ms;
        means.ms[sizes.end] = spread_mean(&statistics.ms);
        tails.ms[sizes.end] = statistics.p99_ms;
        sizes.units[sizes.end] = 1;
        sizes.end += statistics.ms.count > 0;
    }

    add_frame_figure(costs, median_names[measure], whole->p50_ms, &medians, &sizes);
    if (measure == MEASURE_TIME) {
        add_frame_figure(costs, FRAME_MEAN, spread_mean(&whole->ms), &means, &sizes);
        add_frame_figure(costs, FRAME_P99, whole->p99_ms, &tails, &sizes);
    }
}

/* Only for the stages that a thread has time or draws in. */
struct stage_sums {
    ARRAY(struct batch_sums) sums;
    struct map sums_by_key; /* by a thread's index * STAGE_COUNT + the stage */
};

static struct batch_sums *stage_sums_of(struct stage_sums *stages, uint32_t thread,
                                        enum stage stage)
{
    return FIND_OR_ADD(&stages->sums_by_key, (uint64_t)thread * STAGE_COUNT + stage, &stages->sums,
                       (struct batch_sums){0});
}

static void sum_parts(struct stage_sums *stages, const struct frame_table *table,
                      const struct frame_batches *batches)
{
    for (size_t batch = 0; batch < batches->sizes.end; batch++) {
        const struct frame *first = &batches->frames[batches->starts[batch]];
        const struct frame *last = &batches->frames[batches->starts[batch + 1] - 1];
        for (size_t k = first->first_thread; k < last->first_thread + last->thread_count; k++) {
            const struct frame_thread *part = &table->threads.items[k];
            for (int stage = 0; stage < STAGE_COUNT; stage++) {
                if (part->stage_ms[stage] > 0)
                    stage_sums_of(stages, part->thread, stage)->ms[batch] += part->stage_ms[stage];
            }
            if (part->draws)
                stage_sums_of(stages, part->thread, STAGE_DRAW)->counts[batch] += part->draws;
        }
    }
}

static void sum_sleeps(struct stage_sums *stages, const struct frame_table *table,
                       const struct frame_batches *batches)
{
    size_t start_up = (size_t)(batches->frames - table->all.items);
    ARRAY_FOR_EACH (sleep, &table->sleeps) {
        struct batch_sums *app = stage_sums_of(stages, sleep->thread, STAGE_APP);
        for (size_t batch = 0; batch < batches->sizes.end; batch++) {
            size_t end = MIN(sleep->end, start_up + batches->starts[batch + 1]);
            for (size_t i = MAX(sleep->first, start_up + batches->starts[batch]); i < end; i++)
                app->ms[batch] += ms_of(table->all.items[i].duration_ns);
        }
    }
}

static void add_frame_stages(struct run_costs *costs, const struct profile *profile,
                             const struct frame_batches *batches)
{
    struct stage_sums stages = {0};
    sum_parts(&stages, &profile->frames, batches);
    sum_sleeps(&stages, &profile->frames, batches);

    struct merged_sums merged = {.first = costs->all.count};
    for (uint64_t key = 0; key < (uint64_t)profile->cpu.threads.count * STAGE_COUNT; key++) {
        const uint64_t *index = map_find(&stages.sums_by_key, key);
        if (!index)
            continue;
        const struct cpu_thread *thread = &profile->cpu.threads.items[key / STAGE_COUNT];
        const struct batch_sums *sums = CHECK_ALLOC(ARRAY_AT(&stages.sums, *index - 1));
        enum stage stage = key % STAGE_COUNT;
        if (stage == STAGE_APP)
            merge_app(costs, &merged, profile, thread, *sums, batches->edges_ns,
                      batches->sizes.end);
        else
            merge(costs, &merged,
                  (struct run_cost){{SUBJECT_STAGE, {stage_name(stage), "", thread->name}}}, sums);
    }
    estimate_merged(costs, &merged, &batches->sizes, NULL);
    ARRAY_FINISH(&stages.sums);
    map_finish(&stages.sums_by_key);
}

/* How many frames had passed at that time, with the fraction of the one in progress. */
static double frames_until(const struct frame_table *table, uint64_t time_ns)
{
    ARRAY_FOR_EACH (frame, &table->all) {
        if (frame->end_ns > time_ns)
            return (double)frame->index + 1 -
                   (double)(frame->end_ns - time_ns) / (double)MAX(frame->duration_ns, 1);
    }
    return (double)table->all.items[table->all.count - 1].index + 1;
}

/* A run of a few slices has none that is clear of both ends, so all of it is taken. */
static void take_whole_run(struct run_costs *costs)
{
    for (size_t i = 0; i < costs->intervals.series.count; i++) {
        const struct series *series = &costs->intervals.series.items[i];
        *CHECK_ALLOC(ARRAY_AT(&costs->sums, i)) =
            (struct batch_sums){{ms_of(series->ns)}, {(double)series->count}};
    }
    costs->slices = 1;
    costs->edges_ns[0] = costs->sample_edges_ns[0] = 0;
    costs->edges_ns[1] = costs->read_until_ns;
    costs->sample_edges_ns[1] = costs->intervals.sampled_until_ns;
}

/* In frames, or without them in seconds. */
static struct batch_sizes size_batches(const struct run_costs *costs, const uint64_t *edges_ns,
                                       const struct frame_table *frames)
{
    struct batch_sizes sizes = {.end = (costs->slices - 1) / costs->slices_per_batch + 1};
    for (size_t i = 0; i < sizes.end; i++)
        sizes.units[i] =
            frames ? frames_until(frames, edges_ns[i + 1]) - frames_until(frames, edges_ns[i])
                   : (double)(edges_ns[i + 1] - edges_ns[i]) / NS_PER_S;

    /* How long start-up lasts was not yet known when its slices came. */
    uint64_t steady_ns =
        frames ? frame_start_ns(&frames->all.items[count_startup_frames(frames)]) : 0;
    while (sizes.first + 1 < sizes.end && edges_ns[sizes.first] < steady_ns)
        sizes.first++;
    return sizes;
}

static void add_series(struct run_costs *costs, const struct profile *profile, bool per_frame)
{
    static const enum cost_subject subjects[SERIES_KIND_COUNT] = {
        [SERIES_STAGE] = SUBJECT_STAGE,       [SERIES_CALL] = SUBJECT_CALL,
        [SERIES_PASS] = SUBJECT_PASS,         [SERIES_PIPELINE] = SUBJECT_PIPELINE,
        [SERIES_FUNCTION] = SUBJECT_FUNCTION, [SERIES_ZONE] = SUBJECT_ZONE,
    };
    if (costs->slices == 0)
        take_whole_run(costs);
    const uint64_t *edges_ns = costs->edges_ns;
    for (int i = 0; i <= COST_BATCHES; i++)
        costs->sample_edges_ns[i] =
            MAX(costs->sample_edges_ns[i], costs->intervals.sampled_from_ns);
    const struct frame_table *frames = per_frame ? &profile->frames : NULL;
    struct batch_sizes sizes = size_batches(costs, edges_ns, frames);
    struct batch_sizes sample_sizes = size_batches(costs, costs->sample_edges_ns, frames);

    struct merged_sums merged = {.first = costs->all.count};
    for (size_t i = 0; i < costs->sums.count; i++) {
        const struct series *series = &costs->intervals.series.items[i];
        struct batch_sums sums = costs->sums.items[i];
        if (series->kind == SERIES_RUNNING || (series->kind == SERIES_STAGE && per_frame))
            continue;
        struct cost_identity identity = {subjects[series->kind], series_names_of(series, profile)};
        if (series->kind == SERIES_PIPELINE)
            identity.hash = profile->detail.pipelines.items[series->index].hash;
        if (series->kind == SERIES_STAGE && series->index == STAGE_APP)
            merge_app(costs, &merged, profile, &profile->cpu.threads.items[series->thread], sums,
                      edges_ns, sizes.end);
        else
            merge(costs, &merged, (struct run_cost){identity}, &sums);
    }
    estimate_merged(costs, &merged, &sizes, &sample_sizes);
}

void run_costs_settle(struct run_costs *costs, const struct profile *profile, bool per_frame)
{
    if (per_frame) {
        struct frame_batches batches = cut_frames(&profile->frames);
        for (enum frame_measure measure = MEASURE_TIME; measure <= MEASURE_GPU; measure++)
            add_frame_figures(costs, profile, &batches, measure);
        add_frame_stages(costs, profile, &batches);
    }
    add_series(costs, profile, per_frame);
}

void run_costs_finish(struct run_costs *costs)
{
    ARRAY_FINISH(&costs->all);
    ARRAY_FINISH(&costs->sums);
    map_finish(&costs->all_by_key);
    interval_deltas_finish(&costs->intervals);
}
