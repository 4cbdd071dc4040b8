#include "runtime/hud/figures.h"

#include "common/capture/hitch_rule.h"

struct frames {
    const struct recent_frame *items;
    size_t count;
};

/* The newest frames that cover this much time, or all there are. */
static struct frames newest(struct frames frames, uint64_t span_ns)
{
    size_t first = frames.count;
    for (uint64_t ns = 0; first > 0 && ns < span_ns;)
        ns += frames.items[--first].duration_ns;
    return (struct frames){frames.items + first, frames.count - first};
}

struct mean {
    uint64_t sum, count;
};

static void mean_add(struct mean *mean, uint64_t ns)
{
    if (ns != NOT_MEASURED) {
        mean->sum += ns;
        mean->count++;
    }
}

static uint64_t mean_of(struct mean mean)
{
    return mean.count ? mean.sum / mean.count : NOT_MEASURED;
}

static uint64_t slowest_percent(struct frames frames)
{
    uint64_t slowest[RECENT_FRAMES / 100 + 1] = {0};
    size_t count = (frames.count + 99) / 100;
    for (size_t i = 0; i < frames.count; i++) {
        uint64_t ns = frames.items[i].duration_ns;
        for (size_t rank = 0; rank < count; rank++) {
            uint64_t lesser = MIN(slowest[rank], ns);
            slowest[rank] = MAX(slowest[rank], ns);
            ns = lesser;
        }
    }
    struct mean mean = {0};
    for (size_t rank = 0; rank < count; rank++)
        mean_add(&mean, slowest[rank]);
    return mean_of(mean);
}

static void compute_means(struct figures *figures, struct frames frames)
{
    struct mean frame = {0}, cpu = {0}, gpu = {0};
    uint64_t newest_gpu_ns = NOT_MEASURED;
    for (const struct recent_frame *each = frames.items; each < frames.items + frames.count;
         each++) {
        mean_add(&frame, each->duration_ns);
        mean_add(&cpu, each->cpu_ns);
        if (each->gpu_ns != NOT_MEASURED) {
            mean_add(&gpu, newest_gpu_ns);
            newest_gpu_ns = each->gpu_ns;
        }
    }
    figures->frame_ns = mean_of(frame);
    figures->cpu_ns = mean_of(cpu);
    /* The newest frame with any results may not have all of them yet. */
    figures->gpu_ns = gpu.count ? mean_of(gpu) : newest_gpu_ns;
}

static void compute_bars(struct figures *figures, struct frames frames, uint64_t stall_ns)
{
    uint64_t ns[FIGURES_GRAPH_FRAMES + HITCH_REACH];
    size_t count = MIN(frames.count, COUNT_OF(ns));
    for (size_t i = 0; i < count; i++)
        ns[i] = frames.items[frames.count - count + i].duration_ns;
    figures->bar_count = MIN(count, FIGURES_GRAPH_FRAMES);
    for (size_t bar = 0, i = count - figures->bar_count; i < count; bar++, i++)
        figures->bars[bar] = (struct frame_bar){ns[i], hitch_rule_is_hitch(ns, count, i, stall_ns)};
}

static void rank_stage(struct figures *figures, struct stage_figures stage)
{
    if (stage.mean_ns == 0)
        return;
    size_t rank = figures->stage_count;
    figures->stage_count = MIN(rank + 1, FIGURES_STAGES);
    for (; rank > 0 && figures->stages[rank - 1].mean_ns < stage.mean_ns; rank--) {
        if (rank < FIGURES_STAGES)
            figures->stages[rank] = figures->stages[rank - 1];
    }
    if (rank < FIGURES_STAGES)
        figures->stages[rank] = stage;
}

static struct stage_figures measure_stage(struct frames frames, enum stage stage)
{
    struct stage_figures result = {stage_name(stage), .min_ns = UINT64_MAX};
    struct mean mean = {0};
    for (size_t i = 0; i < frames.count; i++) {
        uint64_t ns = frames.items[i].stage_ns[stage];
        mean_add(&mean, ns);
        result.min_ns = MIN(result.min_ns, ns);
        result.max_ns = MAX(result.max_ns, ns);
        result.sampled |= frames.items[i].light && !stage_is_slow(stage);
    }
    result.mean_ns = mean_of(mean);
    return result;
}

static void compute_stages(struct figures *figures, struct frames frames,
                           const struct rule_stages *rules)
{
    /* Rules split `app`, and bring what is left of it. */
    for (int stage = STAGE_APP + (rules->count > 0); stage < STAGE_COUNT; stage++)
        rank_stage(figures, measure_stage(frames, stage));
    for (const struct rule_stage *rule = rules->items; rule < rules->items + rules->count; rule++)
        rank_stage(figures,
                   (struct stage_figures){rule->name, true, NOT_MEASURED, rule->ns, NOT_MEASURED});
}

void figures_compute(struct figures *figures, const struct recent *recent, uint64_t stall_ns)
{
    /* Frame 0 holds the start-up. */
    size_t skipped = recent->count > 0 && recent->frames[0].index == 0;
    struct frames all = {recent->frames + skipped, recent->count - skipped};
    struct frames latest = newest(all, FIGURES_MEAN_NS);

    *figures = (struct figures){.slowest_ns = slowest_percent(newest(all, FIGURES_LOW_NS))};
    compute_means(figures, latest);
    compute_bars(figures, all, stall_ns);
    if (latest.count > 0)
        compute_stages(figures, latest, &recent->rule_stages);
}
