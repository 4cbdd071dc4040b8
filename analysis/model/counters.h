/* Pipeline statistics and hardware counters, by label and by window. Each source has a table. */
#pragma once

#include "analysis/model/cpu.h"
#include "common/counters/known.h"

/* One counter, over the passes in which it had its turn. */
struct counter_total {
    double passes, ns;
    double total; /* for a level, of each value times its pass's ns */
};

/* All zero is empty. */
struct counter_sums {
    double passes;
    double pixels; /* or NAN */
    double culled; /* summed by record, so that splitting elsewhere hides none; or NAN */
    ARRAY(struct counter_total) totals; /* by id */
};

struct scoped_counters {
    struct counter_sums sums[SCOPE_COUNT]; /* steady in the steady slices */
};

struct window_counters {
    uint64_t window; /* an index in cpu_profile's windows */
    struct counter_sums sums;
};

struct counter_table {
    struct counter_record counters[COUNTER_LIMIT]; /* by id; without a name if it is not defined */
    struct scoped_counters all;
    ARRAY(struct scoped_counters) passes;
    ARRAY(struct window_counters) windows;
    struct map passes_by_label;
};

struct sensor_value {
    uint64_t window;
    uint32_t sensor;
    double value;
};

struct counters {
    struct counter_table
        tables[COUNTER_SOURCE_COUNT];     /* that of the sensors has only definitions */
    struct spread sensors[COUNTER_LIMIT]; /* in the range */
    ARRAY(struct sensor_value) readings;
};

/* Takes the kinds of records_counter.h. */
bool counters_collect(struct counters *counters, const struct cpu_profile *cpu,
                      const struct collector_context *context, const struct record *record);
void counters_finish(struct counters *counters);

/* NULL if there are none. */
const struct counter_sums *counters_of_pass(const struct counter_table *table, uint32_t label,
                                            enum scope scope);
const struct counter_sums *counters_of_window(const struct counter_table *table, size_t window);

void counter_sums_join(struct counter_sums *sums, const struct counter_sums *part);
void counter_sums_finish(struct counter_sums *sums);

/* Its id, or COUNTER_LIMIT. */
uint32_t counter_find(const struct counter_table *table, const char *name);

/* NAN if it never had a turn. An amount is scaled up to all passes, and a level is the mean. */
struct counter_value {
    double value;
    double measured_share; /* of the passes */
    double per_gpu_second; /* of an amount */
};

struct counter_value counter_value_of(const struct counter_table *table,
                                      const struct counter_sums *sums, uint32_t id);

/* Statistics take no turns, so these are NAN unless every pass has them. */
double statistic_value(const struct counter_table *table, const struct counter_sums *sums,
                       enum statistic statistic);

/* The readings of a sensor, by its id, in the windows from `first` to before `end`. */
struct spread sensor_spread(const struct counters *counters, uint32_t id, size_t first, size_t end);

/* NAN if there is no reading. */
double sensor_in_window(const struct counters *counters, enum sensor sensor, size_t window);
