#include "analysis/diff/run_costs.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/diff/frame_work.h"
#include "analysis/model/frame_statistics.h"
#include "common/util/checked_alloc.h"
#include "common/util/hash.h"

/* Sums of things with one identity, such as a zone that is entered from several places. */
struct merged_sums {
    ARRAY(struct batch_sums) sums; /* for the costs from `first` on */
    size_t first;
};

void run_costs_init(struct run_costs *costs)
{
    *costs = (struct run_costs){0};
}

void run_costs_follow(struct run_costs *costs, struct profile *profile)
{
    run_sums_follow(&costs->sums, profile);
}

void run_costs_add_record(struct run_costs *costs, const struct record *record)
{
    unsampled_work_add(&costs->unsampled, record);
}

void run_costs_settle(struct run_costs *costs, const struct profile *profile, bool per_frame)
{
    run_sums_settle(&costs->sums, profile, per_frame);
    run_threads_init(&costs->threads, profile, &costs->sums, &costs->unsampled);
}

static uint64_t key_of(const struct cost_identity *identity)
{
    uint64_t pair = identity->thread ? identity->thread->pair : 0;
    const char *names[] = {identity->name, identity->module};
    uint64_t key =
        hash_bytes(HASH_SEED + (pair << 32) + identity->subject, &identity->hash, sizeof(uint64_t));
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

static void add_cost(struct run_costs *costs, struct run_cost cost)
{
    if (isnan(cost.estimate.ms))
        return;
    cost_index(costs, cost);
    costs->has[cost.identity.subject] = true;
}

static void add_frame_figure(struct run_costs *costs, const char *name, double ms,
                             const struct batch_sums *sums, const double *units)
{
    struct estimate estimate = {ms, estimate_of(sums, units).margin_ms, ms, NAN, NAN};
    add_cost(costs, (struct run_cost){{SUBJECT_FRAME, name, ""}, estimate});
}

static double measure_ms(const struct profile *profile, const struct counted_frame *counted,
                         enum frame_measure measure)
{
    const struct frame *frame = &profile->frames.all.items[counted->index];
    if (measure == MEASURE_GPU)
        return ms_of(gpu_frame_busy_ns(&profile->gpu, frame->index));
    return ms_of(measure == MEASURE_CPU ? frame->cpu_ns : frame->duration_ns);
}

static void add_frame_figures(struct run_costs *costs, const struct profile *profile,
                              enum frame_measure measure)
{
    static const char *const median_names[] = {FRAME_MEDIAN, FRAME_CPU, FRAME_GPU};
    const struct batches *batches = &costs->sums.batches;
    float *values_ms = CHECK_ALLOC(calloc(batches->frames.count + 1, sizeof *values_ms));
    struct batch_sums medians = {0}, means = {0}, tails = {0};
    double units[COST_BATCHES] = {0};
    size_t count = 0;
    for (size_t batch = 0; batch < batches->count; batch++) {
        size_t first = count;
        for (size_t i = batches->starts[batch]; i < batches->starts[batch + 1]; i++) {
            values_ms[count] = measure_ms(profile, &batches->frames.items[i], measure);
            count += !isnan(values_ms[count]);
        }
        struct frame_statistics statistics = frame_statistics_of(values_ms + first, count - first);
        medians.ms[batch] = statistics.p50_ms;
        means.ms[batch] = spread_mean(&statistics.ms);
        tails.ms[batch] = statistics.p99_ms;
        units[batch] = count > first;
    }
    struct frame_statistics whole = frame_statistics_of(values_ms, count);
    free(values_ms);
    if (count > 0)
        add_frame_figure(costs, median_names[measure], whole.p50_ms, &medians, units);
    if (measure == MEASURE_TIME) {
        add_frame_figure(costs, FRAME_MEAN, spread_mean(&whole.ms), &means, units);
        add_frame_figure(costs, FRAME_P99, whole.p99_ms, &tails, units);
    }
}

static void add_work(struct run_costs *costs, const struct profile *profile)
{
    struct estimate *work =
        frame_work_of_threads(profile, &costs->sums, &costs->unsampled, &costs->threads);
    for (size_t i = 0; i < costs->threads.all.count; i++) {
        const struct run_thread *thread = &costs->threads.all.items[i];
        add_cost(costs, (struct run_cost){
                            {SUBJECT_WORK, WORK_CPU, "", thread}, work[i], !thread->calls_api});
    }
    free(work);
    add_cost(costs, (struct run_cost){{SUBJECT_WORK, WORK_GPU, ""},
                                      frame_work_of_gpu(profile, &costs->sums.batches)});
}

static struct batch_sums *merge(struct run_costs *costs, struct merged_sums *merged,
                                struct run_cost cost, const struct batch_sums *part)
{
    size_t index = subtract_or_zero(cost_index(costs, cost), merged->first);
    struct batch_sums *sums = CHECK_ALLOC(ARRAY_AT(&merged->sums, index));
    for (int i = 0; i < COST_BATCHES; i++) {
        sums->ms[i] += part->ms[i];
        sums->counts[i] += part->counts[i];
    }
    return sums;
}

static void estimate_merged(struct run_costs *costs, struct merged_sums *merged,
                            const struct batch_coverage *coverage, bool per_frame)
{
    for (size_t i = 0; i < merged->sums.count; i++) {
        struct run_cost *cost = &costs->all.items[merged->first + i];
        cost->estimate =
            estimate_of(&merged->sums.items[i], per_frame ? coverage->frames : coverage->seconds);
        costs->has[cost->identity.subject] |= !isnan(cost->estimate.ms);
    }
    ARRAY_FINISH(&merged->sums);
}

static struct run_cost stage_cost(const char *name, const struct run_thread *thread)
{
    return (struct run_cost){{SUBJECT_STAGE, name, "", thread}};
}

/* Splits the stages that rules claim off their thread's `app` time, as the report does. */
static void merge_rule_stages(struct run_costs *costs, struct merged_sums *merged,
                              const struct samples *samples)
{
    const struct call_tree *tree = samples_tree(samples);
    ARRAY_FOR_EACH (stage, &costs->sums.rule_stages.all) {
        const struct run_thread *thread =
            run_thread_of_tid(&costs->threads, tree->threads.items[stage->thread].tid);
        if (!thread || !thread->calls_api || (stage->index && samples_chosen_preset(samples)))
            continue;
        struct batch_sums claimed = {0};
        struct batch_sums *app =
            merge(costs, merged, stage_cost(stage_name(STAGE_APP), thread), &claimed);
        for (int i = 0; i < COST_BATCHES; i++) {
            claimed.ms[i] = fmin(stage->sums.ms[i], app->ms[i]);
            app->ms[i] -= claimed.ms[i];
        }
        struct run_cost cost = stage_cost(
            stage->index ? string_set_get(&tree->rules->stages, stage->index) : UNWRAPPED_NAME,
            thread);
        cost.is_sampled = true;
        merge(costs, merged, cost, &claimed);
    }
}

static void add_stages(struct run_costs *costs, const struct profile *profile, bool per_frame)
{
    struct merged_sums merged = {.first = costs->all.count};
    ARRAY_FOR_EACH (stage, &costs->sums.stages.all) {
        const struct run_thread *thread = run_thread_of_caller(&costs->threads, stage->thread);
        if (thread)
            merge(costs, &merged, stage_cost(stage_name(stage->index), thread), &stage->sums);
    }
    merge_rule_stages(costs, &merged, profile->samples);
    estimate_merged(costs, &merged, &costs->sums.stage_coverage, per_frame);
}

/* Its name is NULL if it has none. */
static struct cost_identity identify(const struct run_costs *costs, const struct profile *profile,
                                     enum cost_subject subject, const struct keyed_sums *sums)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    struct cost_identity identity = {subject, NULL, ""};
    if (subject == SUBJECT_ZONE) {
        identity.name = profile->zones.nodes.items[sums->index].name;
    } else if (subject == SUBJECT_CALL) {
        identity.name = profile->cpu.commands.items[sums->index].name;
    } else if (subject == SUBJECT_PASS) {
        identity.name = run_info_name(&profile->run, sums->index);
    } else if (subject == SUBJECT_PIPELINE) {
        identity.name = profile->detail.pipelines.items[sums->index].label;
        identity.hash = profile->detail.pipelines.items[sums->index].hash;
    } else if (sums->index) {
        const struct tree_function *function = &tree->functions.items[sums->index];
        identity.thread = run_thread_of_tid(&costs->threads, tree->threads.items[sums->thread].tid);
        identity.name = identity.thread ? function->name : NULL;
        identity.module = function->module ? tree->modules.items[function->module].name : "";
    }
    return identity;
}

void run_costs_estimate(struct run_costs *costs, const struct profile *profile, bool per_frame)
{
    if (per_frame) {
        for (enum frame_measure measure = MEASURE_TIME; measure <= MEASURE_GPU; measure++)
            add_frame_figures(costs, profile, measure);
        add_work(costs, profile);
    }
    add_stages(costs, profile, per_frame);

    const struct run_sums *sums = &costs->sums;
    const struct {
        enum cost_subject subject;
        const struct sum_table *table;
        const struct batch_coverage *coverage;
    } sources[] = {
        {SUBJECT_ZONE, &sums->zones, &sums->slice_coverage},
        {SUBJECT_CALL, &sums->calls, &sums->slice_coverage},
        {SUBJECT_PASS, &sums->passes, &sums->pass_coverage},
        {SUBJECT_PIPELINE, &sums->pipelines, &sums->slice_coverage},
        {SUBJECT_FUNCTION, &sums->functions, &sums->sample_coverage},
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        struct merged_sums merged = {.first = costs->all.count};
        ARRAY_FOR_EACH (part, &sources[i].table->all) {
            struct cost_identity identity = identify(costs, profile, sources[i].subject, part);
            if (identity.name)
                merge(costs, &merged, (struct run_cost){identity}, &part->sums);
        }
        estimate_merged(costs, &merged, sources[i].coverage, per_frame);
    }
}

void run_costs_finish(struct run_costs *costs)
{
    ARRAY_FINISH(&costs->all);
    map_finish(&costs->all_by_key);
    run_threads_finish(&costs->threads);
    unsampled_work_finish(&costs->unsampled);
    run_sums_finish(&costs->sums);
}
