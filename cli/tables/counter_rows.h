/* The rows of counters, of what follows from them, and of sensors. */
#pragma once

#include "analysis/model/counter_figures.h"
#include "cli/tables/period.h"

/* The sums of a period by slices or by windows. The caller finishes them. */
struct counter_sums period_counters(const struct period *period, enum counter_source source);

struct counter_row {
    struct counter_record counter;
    bool is_derived;
    double value;                 /* an amount's total, or a level's mean; or NAN */
    double per_second, per_frame; /* of an amount; else NAN */
    double measured_share;        /* below 1 it is an estimate */
};

struct counter_rows {
    size_t count;
    struct counter_row items[FIGURE_COUNT + COUNTER_LIMIT];
};

/* First the derived ones that the run has, then all counters: the same rows for any `sums`, also
 * NULL. */
struct counter_rows counter_rows_of(const struct period *period, enum counter_source source,
                                    const struct counter_sums *sums);

static inline bool counter_row_is_estimate(const struct counter_row *row)
{
    return row->measured_share < 1 && !isnan(row->value);
}

struct sensor_rows {
    size_t count;
    struct sensor_row {
        struct counter_record sensor;
        struct spread readings; /* empty if there was none in the period */
    } items[COUNTER_LIMIT];
};

/* Those that have a reading in the run. */
struct sensor_rows sensor_rows_of(const struct period *period);

/* With its unit, as "42%", "1.2 GB/s", "1,800 MHz" or "3.4 M". */
struct formatted format_in_unit(double value, const char *unit, bool is_estimate);
