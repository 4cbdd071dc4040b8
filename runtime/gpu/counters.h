/*
 * Defines counters in the capture, and sums their values by label, so that it does not grow with
 * the number of passes. Any thread, but not the draw path.
 */
#pragma once

#include "common/counters/known.h"

#define NO_COUNTER UINT32_MAX

/* Returns its id, which is the same for the same name, or NO_COUNTER if there are too many. */
uint32_t counters_define(struct counter_record counter);

struct counted_pass {
    uint32_t label;
    uint64_t pixels; /* or NOT_MEASURED */
    uint64_t ns;     /* or 0 if it is not known */
};

/* A value may be NAN. With a `count` of 0 it is a pass in which no counter had its turn. */
void counters_add(enum counter_source source, struct counted_pass pass, uint32_t count,
                  const uint32_t *ids, const double *values);

/* A value may be NOT_MEASURED. */
void counters_add_statistics(struct counted_pass pass, const uint64_t values[STATISTIC_COUNT]);

/* Ticker only, at the end of a slice. */
void counters_send(void);
