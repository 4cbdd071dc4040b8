/* A figure per frame or per second from the batches of a run, with how sure it is. */
#pragma once

#include <stddef.h>

enum {
    COST_BATCHES = 16
};

struct batch_sums {
    double ms[COST_BATCHES];
    double counts[COST_BATCHES];
};

/* The frames or seconds in each batch. */
struct batch_sizes {
    double units[COST_BATCHES];
    size_t first, end; /* the batches that count */
};

/* A margin is NAN if the run is too short to tell. */
struct estimate {
    double ms, margin_ms;
    double typical_ms, typical_margin_ms; /* of the median batch, which a hitch does not move */
    double count;                         /* of calls, passes or draws; NAN if there are none */
};

struct estimate estimate_of(const struct batch_sums *sums, const struct batch_sizes *sizes);
