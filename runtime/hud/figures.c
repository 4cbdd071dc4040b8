#include "runtime/hud/figures.h"

#include "common/capture/hitch_rule.h"
#include "runtime/hud/hitch_growth.h"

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

static uint64_t slowest_percent(struct frame_list frames)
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

static void compute_means(struct figures *figures, struct frame_list frames)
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

static void find_hitches(struct frame_list frames, uint64_t stall_ns, bool *is_hitch)
{
    static uint64_t ns[RECENT_FRAMES];
    for (size_t i = 0; i < frames.count; i++)
        ns[i] = frames.items[i].duration_ns;
    for (size_t i = 0; i < frames.count; i++)
        is_hitch[i] = hitch_rule_is_hitch(ns, frames.count, i, stall_ns);
}

static void compute_bars(struct figures *figures, struct frame_list frames)
{
    figures->bar_count = MIN(frames.count, FIGURES_GRAPH_FRAMES);
    for (size_t bar = 0, i = frames.count - figures->bar_count; i < frames.count; bar++, i++)
        figures->bars[bar] = (struct frame_bar){frames.items[i].duration_ns, frames.is_hitch[i]};
}

/* The first frames are start-up until one comes at a normal rate; later ones lack neighbours. */
static size_t first_judged(struct frame_list frames)
{
    if (frames.items[0].index > 1)
        return MIN(HITCH_REACH, frames.count - 1);
    size_t first = 0;
    while (first + 1 < frames.count && frames.is_hitch[first])
        first++;
    return first;
}

/* After frames that were never seen, as under a hidden panel, an earlier hitch may not be last. */
static struct last_hitch find_last_hitch(struct frame_list frames, struct last_hitch earlier,
                                         uint64_t newest_seen, bool times_draws)
{
    size_t first = first_judged(frames);
    uint64_t age_ns = 0;
    for (size_t i = frames.count; i-- > first;) {
        const struct recent_frame *frame = &frames.items[i];
        if (frames.is_hitch[i])
            return (struct last_hitch){hitch_growth_name(frames, i, times_draws), frame->index,
                                       frame->duration_ns, age_ns};
        age_ns += frame->duration_ns;
        earlier.age_ns += frame->index > newest_seen ? frame->duration_ns : 0;
    }
    uint64_t oldest = frames.items[first].index;
    return earlier.frame < oldest && newest_seen + 1 >= oldest ? earlier : (struct last_hitch){0};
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

static struct stage_figures measure_stage(struct frame_list frames, enum stage stage)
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

static void compute_stages(struct figures *figures, struct frame_list frames,
                           const struct rule_stages *rules)
{
    /* Rules split `app`, and bring what is left of it. */
    for (int stage = STAGE_APP + (rules->count > 0); stage < STAGE_COUNT; stage++)
        rank_stage(figures, measure_stage(frames, stage));
    for (const struct rule_stage *rule = rules->items; rule < rules->items + rules->count; rule++)
        rank_stage(figures,
                   (struct stage_figures){rule->name, true, NOT_MEASURED, rule->ns, NOT_MEASURED});
}

void figures_compute(struct figures *figures, const struct recent *recent, uint64_t stall_ns,
                     bool times_draws)
{
    /* Frame 0 holds the start-up. */
    size_t skipped = recent->count > 0 && recent->frames[0].index == 0;
    static bool is_hitch[RECENT_FRAMES];
    struct frame_list all = {recent->frames + skipped, is_hitch, recent->count - skipped};
    find_hitches(all, stall_ns, is_hitch);
    struct frame_list latest = frame_list_newest(all, FIGURES_MEAN_NS);

    struct last_hitch hitch = figures->hitch;
    uint64_t newest_seen = figures->newest_frame;
    *figures =
        (struct figures){.slowest_ns = slowest_percent(frame_list_newest(all, FIGURES_LOW_NS))};
    compute_means(figures, latest);
    compute_bars(figures, all);
    if (all.count == 0)
        return;
    compute_stages(figures, latest, &recent->rule_stages);
    figures->limit = frame_limit_find(all, recent->refresh_ns, times_draws);
    figures->hitch = find_last_hitch(all, hitch, newest_seen, times_draws);
    figures->newest_frame = all.items[all.count - 1].index;
}
