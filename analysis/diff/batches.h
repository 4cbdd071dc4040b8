/*
 * The time that a diff counts, cut into batches that are long enough to be nearly independent. It
 * is the steady frames. In a run that has none, the slices stand in for them.
 */
#pragma once

#include "analysis/outline/scopes.h"

enum {
    COST_BATCHES = 16
};

struct counted_frame {
    uint64_t start_ns, end_ns;
    size_t index; /* in the outline and the frame table */
};

struct batches {
    bool has_frames;
    struct time_range range;
    ARRAY(struct counted_frame) frames;
    ARRAY(uint64_t) numbers; /* of the same frames */
    size_t count;
    size_t starts[COST_BATCHES + 1]; /* indices in `frames` */
};

/* How much of each batch something was measured over. */
struct batch_coverage {
    double frames[COST_BATCHES]; /* with fractions */
    double seconds[COST_BATCHES];
};

void batches_init(struct batches *batches, const struct outline *outline,
                  const struct scopes *scopes);
void batches_finish(struct batches *batches);

/* The batch that a moment lies in or follows; before all, the first. */
size_t batch_at(const struct batches *batches, uint64_t time_ns);

/* The batch of the frame with this number, or COST_BATCHES if that does not count. */
size_t batch_of_frame(const struct batches *batches, uint64_t number);

/* The frames that count between two moments, with fractions. */
double batches_counted_frames(const struct batches *batches, uint64_t start_ns, uint64_t end_ns);

/* Adds to each batch its milliseconds between two moments, times `weight`. */
void batches_spread(const struct batches *batches, uint64_t start_ns, uint64_t end_ns,
                    double weight, double ms[COST_BATCHES]);

/* Adds what lies between two moments. */
void batches_cover(const struct batches *batches, uint64_t start_ns, uint64_t end_ns,
                   struct batch_coverage *coverage);
