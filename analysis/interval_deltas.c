#include "analysis/interval_deltas.h"

#include "common/util/checked_alloc.h"

static uint64_t key_of(enum series_kind kind, size_t index, size_t thread)
{
    return ((uint64_t)thread * SERIES_KIND_COUNT + kind) << 32 | index;
}

static uint32_t series_index(struct interval_deltas *intervals, enum series_kind kind, size_t index,
                             size_t thread)
{
    return (uint32_t)INDEX_OF(&intervals->series_by_key, key_of(kind, index, thread),
                              &intervals->series,
                              (struct series){kind, (uint32_t)index, (uint32_t)thread});
}

static void add_delta(struct interval_deltas *intervals, uint32_t series, uint64_t count,
                      uint64_t ns)
{
    intervals->series.items[series].count += count;
    intervals->series.items[series].ns += ns;
    if (count || ns)
        CHECK_ALLOC(ARRAY_PUSH(&intervals->deltas, (struct delta){series, count, ms_of(ns)}));
}

static void set_total(struct interval_deltas *intervals, enum series_kind kind, size_t index,
                      size_t thread, uint64_t count, uint64_t ns)
{
    if ((count == 0 && ns == 0) || ns == NOT_MEASURED)
        return;
    uint32_t series = series_index(intervals, kind, index, thread);
    const struct series *before = &intervals->series.items[series];
    add_delta(intervals, series, subtract_or_zero(count, before->count),
              subtract_or_zero(ns, before->ns));
}

static void advance_cpu(struct interval_deltas *intervals, struct cpu_profile *cpu)
{
    ARRAY_FOR_EACH (thread, &cpu->changed_threads.indices) {
        const struct thread_sum *total = &cpu->threads.items[*thread].total;
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            set_total(intervals, SERIES_STAGE, stage, *thread, total->stages[stage].count,
                      total->stages[stage].self_ns);
    }
    change_list_clear(&cpu->changed_threads);

    ARRAY_FOR_EACH (index, &cpu->changed_commands.indices) {
        const struct call_sum *sum = &cpu->commands.items[*index].sums[SCOPE_ALL];
        set_total(intervals, SERIES_CALL, *index, 0, sum->count, sum->self_ns);
    }
    change_list_clear(&cpu->changed_commands);
}

static void advance_zones(struct interval_deltas *intervals, struct zone_profile *zones)
{
    ARRAY_FOR_EACH (index, &zones->changed_nodes.indices) {
        const struct zone_sum *sum = &zones->nodes.items[*index].sums[SCOPE_ALL];
        set_total(intervals, SERIES_ZONE, *index, 0, sum->count, zone_sum_self_ns(sum));
    }
    change_list_clear(&zones->changed_nodes);
}

static void advance_gpu(struct interval_deltas *intervals, struct gpu_profile *gpu,
                        struct gpu_detail *detail)
{
    ARRAY_FOR_EACH (index, &gpu->changed_passes.indices) {
        const struct spread *ms = &gpu->passes.items[*index].sums[SCOPE_ALL].ms;
        set_total(intervals, SERIES_PASS, *index, 0, ms->count,
                  whole_number_of(ms->sum * NS_PER_MS));
    }
    change_list_clear(&gpu->changed_passes);

    ARRAY_FOR_EACH (index, &detail->changed_pipelines.indices) {
        const struct draw_sum *sum = &detail->pipelines.items[*index].sums[SCOPE_ALL];
        set_total(intervals, SERIES_PIPELINE, *index, 0, sum->draws, sum->ns);
    }
    change_list_clear(&detail->changed_pipelines);
}

/* From the latest samples, since a walk over the whole tree would cost more with every period. */
static void advance_functions(struct interval_deltas *intervals,
                              const struct recent_samples *recent)
{
    struct map new_us = {0};
    for (uint64_t i = MAX(intervals->samples_seen, recent_samples_oldest(recent));
         i < recent->count; i++) {
        const struct recent_sample *sample = recent_samples_get(recent, i);
        const struct tree_node *node = &recent->tree->nodes.items[sample->node];
        if (i == 0)
            intervals->sampled_from_ns = recent_sample_start_us(sample) * NS_PER_US;
        if (!sample->blocked && node->function)
            *CHECK_ALLOC(map_insert(&new_us, (uint64_t)node->thread << 32 | node->function)) +=
                sample->weight_us;
    }
    intervals->samples_seen = recent->count;
    intervals->sampled_until_ns = recent->latest_us * NS_PER_US;

    MAP_FOR_EACH (entry, &new_us)
        add_delta(intervals,
                  series_index(intervals, SERIES_FUNCTION, (uint32_t)entry->key, entry->key >> 32),
                  0, entry->value * NS_PER_US);
    map_finish(&new_us);
}

void interval_deltas_advance(struct interval_deltas *intervals, struct profile *profile)
{
    advance_cpu(intervals, &profile->cpu);
    advance_zones(intervals, &profile->zones);
    advance_gpu(intervals, &profile->gpu, &profile->detail);
    advance_functions(intervals, samples_recent(profile->samples));
}

void interval_deltas_finish(struct interval_deltas *intervals)
{
    ARRAY_FINISH(&intervals->series);
    ARRAY_FINISH(&intervals->deltas);
    map_finish(&intervals->series_by_key);
}

struct series_names series_names_of(const struct series *series, const struct profile *profile)
{
    struct series_names names = {"", "", ""};
    const struct call_tree *tree = samples_tree(profile->samples);
    uint32_t index = series->index;
    switch (series->kind) {
    case SERIES_STAGE:
        names.name = stage_name(index);
        names.thread = profile->cpu.threads.items[series->thread].name;
        break;
    case SERIES_ZONE:
        names.name = profile->zones.nodes.items[index].name;
        break;
    case SERIES_CALL:
        names.name = profile->cpu.commands.items[index].name;
        break;
    case SERIES_PASS:
        names.name = run_info_name(&profile->run, profile->gpu.passes.items[index].label);
        break;
    case SERIES_PIPELINE:
        names.name = profile->detail.pipelines.items[index].label;
        break;
    default:
        names.name = tree->functions.items[index].name;
        names.thread = tree->threads.items[series->thread].name;
        if (tree->functions.items[index].module)
            names.module = tree->modules.items[tree->functions.items[index].module].name;
    }
    return names;
}
