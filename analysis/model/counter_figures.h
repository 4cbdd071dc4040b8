/* What follows from counters, by the formulas of common/counters/drivers.h. */
#pragma once

#include "analysis/model/counters.h"
#include "common/counters/drivers.h"

/* Each is NAN where it cannot be worked out. */
struct statistic_ratios {
    double primitives_per_vertex;
    double culled_share; /* of the primitives that reached clipping */
    double overdraw;     /* fragments per pixel of the attachment */
};

struct statistic_ratios statistic_ratios_of(const struct counter_table *table,
                                            const struct counter_sums *sums);

/* All figures are levels. */
struct counter_record figure_describe(enum figure figure);

/* From hardware counters. Its measured share is the least among those that it uses. */
struct counter_value figure_value_of(const struct counter_table *table,
                                     const struct counter_sums *sums, enum figure figure);
