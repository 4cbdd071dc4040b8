/* A figure per frame or per second from the batches of a run, with how sure it is. */
#pragma once

#include "analysis/diff/batches.h"

struct batch_sums {
    double ms[COST_BATCHES];
    double counts[COST_BATCHES];
};

/* A margin is NAN if the run is too short to tell. */
struct estimate {
    double ms, margin_ms;
    double typical_ms, typical_margin_ms; /* of the median batch, which a hitch does not move */
    double count;                         /* of calls, passes or draws; NAN if there are none */
};

#define NO_ESTIMATE ((struct estimate){NAN, NAN, NAN, NAN, NAN})

/* `units` are the frames or seconds in each batch. One without any does not count. */
struct estimate estimate_of(const struct batch_sums *sums, const double units[COST_BATCHES]);

/*
 * The median, as the mean of the middle fifth: where the values alternate between two, the middle
 * one alone would jump from run to run. It sorts the values. NAN if there are none.
 */
double stable_median(float *values, size_t count);

/* The stable median of the batches, with its margin. */
struct estimate estimate_of_median(const struct batch_sums *sums, const double units[COST_BATCHES]);
