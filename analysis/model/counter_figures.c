#include "analysis/model/counter_figures.h"

#include <string.h>

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

struct statistic_ratios statistic_ratios_of(const struct counter_table *table,
                                            const struct counter_sums *sums)
{
    if (!sums)
        return (struct statistic_ratios){NAN, NAN, NAN};
    return (struct statistic_ratios){
        ratio(statistic_value(table, sums, STATISTIC_PRIMITIVES),
              statistic_value(table, sums, STATISTIC_VERTICES)),
        ratio(sums->culled, statistic_value(table, sums, STATISTIC_CLIPPING_IN)),
        ratio(statistic_value(table, sums, STATISTIC_FRAGMENT_INVOCATIONS), sums->pixels),
    };
}

struct counter_record figure_describe(enum figure figure)
{
    static const char *const words[FIGURE_COUNT][3] = {
        [FIGURE_GPU_BUSY] = {"GPU busy", "percent", "Time in which any part of the GPU worked"},
        [FIGURE_SHADERS_BUSY] = {"shaders busy", "percent",
                                 "Time in which the shader cores computed"},
        [FIGURE_SHADERS_STALLED] = {"shaders stalled", "percent",
                                    "Time in which the shader cores had work, but waited"},
        [FIGURE_SAMPLERS_BUSY] = {"samplers busy", "percent",
                                  "Time in which textures were being read"},
        [FIGURE_MEMORY_STALLED] = {"memory stalled", "percent",
                                   "Time in which a read had to wait for the bus"},
        [FIGURE_TEXTURE_CACHE_HITS] = {"texture cache hits", "percent",
                                       "Reads that the nearest cache served"},
        [FIGURE_LAST_CACHE_HITS] = {"L2 cache hits", "percent", "Reads that the L2 cache served"},
        [FIGURE_READ_RATE] = {"memory read", "bytes per second",
                              "Bytes read, over the passes' own time"},
        [FIGURE_WRITE_RATE] = {"memory written", "bytes per second",
                               "Bytes written, over the passes' own time"},
        [FIGURE_INSTRUCTIONS_PER_WAVE] = {"instructions per wave", "ratio",
                                          "About what each pixel, vertex or invocation runs"},
        [FIGURE_INSTRUCTIONS_PER_PIXEL] = {"instructions per pixel", "ratio",
                                           "Of the fragment shaders"},
        [FIGURE_INSTRUCTIONS_PER_VERTEX] = {"instructions per vertex", "ratio",
                                            "Of the vertex shaders"},
        [FIGURE_CULLED] = {"primitives culled", "percent",
                           "Primitives that were thrown away unseen"},
        [FIGURE_OVERDRAW] = {"overdraw", "ratio", "Fragments past the early depth test, per pixel"},
    };
    return (struct counter_record){figure,           SOURCE_HARDWARE,  words[figure][0],
                                   words[figure][1], words[figure][2], true};
}

static struct counter_value add_terms(const struct counter_table *table,
                                      const struct counter_sums *sums, const char *const *terms,
                                      size_t count)
{
    struct counter_value sum = {0, 1, 0};
    for (size_t i = 0; i < count && terms[i]; i++) {
        bool is_negative = terms[i][0] == '-';
        struct counter_value term =
            strcmp(terms[i], TERM_PIXELS) == 0
                ? (struct counter_value){sums->pixels, 1}
                : counter_value_of(table, sums, counter_find(table, terms[i] + is_negative));
        sum.value += is_negative ? -term.value : term.value;
        sum.per_gpu_second += is_negative ? -term.per_gpu_second : term.per_gpu_second;
        sum.measured_share = fmin(sum.measured_share, term.measured_share);
    }
    return sum;
}

static struct counter_value apply(const struct counter_table *table,
                                  const struct counter_sums *sums, const struct formula *formula)
{
    struct counter_value top = add_terms(table, sums, formula->terms, COUNT_OF(formula->terms));
    if (!formula->per[0] || isnan(top.value))
        return top;
    if (strcmp(formula->per[0], TERM_GPU_SECONDS) == 0)
        return (struct counter_value){top.per_gpu_second, top.measured_share};
    struct counter_value bottom = add_terms(table, sums, formula->per, COUNT_OF(formula->per));
    double scale = strcmp(figure_describe(formula->figure).unit, "percent") == 0 ? 100 : 1;
    /* Terms from different turns can make a difference come out below zero. */
    return (struct counter_value){scale * ratio(fmax(top.value, 0), bottom.value),
                                  fmin(top.measured_share, bottom.measured_share)};
}

struct counter_value figure_value_of(const struct counter_table *table,
                                     const struct counter_sums *sums, enum figure figure)
{
    for (size_t i = 0; sums && i < counter_driver_count; i++) {
        const struct formula *formulas = counter_drivers[i].formulas;
        for (size_t k = 0; k < COUNT_OF(counter_drivers[i].formulas) && formulas[k].terms[0]; k++) {
            struct counter_value found = formulas[k].figure == figure
                                             ? apply(table, sums, &formulas[k])
                                             : (struct counter_value){NAN};
            if (!isnan(found.value))
                return found;
        }
    }
    return (struct counter_value){NAN, 0, NAN};
}
