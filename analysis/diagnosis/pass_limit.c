#include "analysis/diagnosis/pass_limit.h"

/* Ordinary scenes shade a pixel up to three times. The others are in percent. */
#define HEAVY_OVERDRAW 4
#define SHADERS_ARE_BUSY 70
#define SHADERS_HAVE_ROOM 40

/* With fewer, the vertices may be what takes the time. */
#define FRAGMENTS_PER_VERTEX 10

static const struct {
    enum figure figure;
    double least, most;
} signs_of_memory[] = {
    {FIGURE_MEMORY_STALLED, 30, 100},
    {FIGURE_SHADERS_STALLED, 50, 100},
    {FIGURE_SAMPLERS_BUSY, 80, 100},
    {FIGURE_LAST_CACHE_HITS, 0, 50},
};

static const struct counter_sums *sums_of(const struct counter_table *table, uint32_t label)
{
    return counters_of_pass(table, label, SCOPE_STEADY)
               ?: counters_of_pass(table, label, SCOPE_ALL);
}

struct pass_limit pass_limit_find(const struct model *model, uint32_t label)
{
    const struct counter_table *hardware = &model->counters->tables[SOURCE_HARDWARE];
    const struct counter_table *statistics = &model->counters->tables[SOURCE_STATISTICS];
    const struct counter_sums *counted = sums_of(statistics, label);
    struct pass_limit limit = {.has_hardware_counters = sums_of(hardware, label)};
    double *figures = limit.figures;
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        figures[figure] = figure_value_of(hardware, sums_of(hardware, label), figure).value;
    if (!isnan(statistic_ratios_of(statistics, counted).overdraw))
        figures[FIGURE_OVERDRAW] = statistic_ratios_of(statistics, counted).overdraw;

    /* A pass that only writes depth has fragments too, but runs no shader for them. */
    bool is_shading = statistic_value(statistics, counted, STATISTIC_FRAGMENT_INVOCATIONS) >=
                          FRAGMENTS_PER_VERTEX *
                              statistic_value(statistics, counted, STATISTIC_VERTEX_INVOCATIONS) ||
                      figures[FIGURE_INSTRUCTIONS_PER_PIXEL] > 0;
    if (figures[FIGURE_OVERDRAW] >= HEAVY_OVERDRAW && is_shading) {
        limit.bound = PASS_BOUND_OVERDRAW;
        limit.evidence = FIGURE_OVERDRAW;
    } else if (figures[FIGURE_SHADERS_BUSY] >= SHADERS_ARE_BUSY) {
        limit.bound = PASS_BOUND_ARITHMETIC;
        limit.evidence = FIGURE_SHADERS_BUSY;
    }
    for (size_t i = 0; i < COUNT_OF(signs_of_memory) && limit.bound == PASS_BOUND_UNCLEAR; i++) {
        double value = figures[signs_of_memory[i].figure];
        if (value >= signs_of_memory[i].least && value <= signs_of_memory[i].most &&
            (figures[FIGURE_SHADERS_BUSY] < SHADERS_HAVE_ROOM ||
             signs_of_memory[i].figure == FIGURE_MEMORY_STALLED)) {
            limit.bound = PASS_BOUND_MEMORY;
            limit.evidence = signs_of_memory[i].figure;
        }
    }
    return limit;
}
