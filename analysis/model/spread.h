/* The least, the mean and the greatest of some values. All zero is empty. */
#pragma once

#include <math.h>
#include <stdint.h>

struct spread {
    uint64_t count;
    double min, max, sum;
};

static inline void spread_add(struct spread *spread, double value)
{
    if (spread->count == 0)
        spread->min = spread->max = value;
    spread->min = value < spread->min ? value : spread->min;
    spread->max = value > spread->max ? value : spread->max;
    spread->sum += value;
    spread->count++;
}

static inline void spread_join(struct spread *sum, const struct spread *part)
{
    if (part->count == 0)
        return;
    sum->min = sum->count ? fmin(sum->min, part->min) : part->min;
    sum->max = fmax(sum->max, part->max);
    sum->sum += part->sum;
    sum->count += part->count;
}

/* Adds zeros until there are `count` values. */
static inline void spread_pad(struct spread *spread, uint64_t count)
{
    if (spread->count < count) {
        spread_add(spread, 0);
        spread->count = count;
    }
}

/* NAN if it is empty. */
static inline double spread_mean(const struct spread *spread)
{
    return spread->count ? spread->sum / (double)spread->count : NAN;
}
