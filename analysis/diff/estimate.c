#include "analysis/diff/estimate.h"

#include "analysis/model/frame_statistics.h"

enum {
    FEWEST_BATCHES = 3,
    FEWEST_BATCHES_FOR_MEDIAN = 8,
};

/* From a median deviation to the median's standard error, doubled since it is itself rough. */
#define MEDIAN_ERROR_FACTOR (2 * 1.4826 * 1.2533)

/* A median scatters more than a mean: 1.25 times for a bell curve, and 1.7 for an even spread. */
#define MEDIAN_OVER_MEAN 1.5

/* Near Student's t for 99.8%, since a capture has hundreds of rows. */
static double margin_of(double deviation, size_t batches)
{
    return (3 + 10 / ((double)batches - 1)) * deviation / sqrt((double)batches);
}

static void estimate_typical(struct estimate *estimate, float *rates, size_t count)
{
    estimate->typical_ms = frame_statistics_of(rates, count).p50_ms;
    for (size_t i = 0; i < count; i++)
        rates[i] = fabs(rates[i] - estimate->typical_ms);
    if (count >= FEWEST_BATCHES_FOR_MEDIAN)
        estimate->typical_margin_ms =
            margin_of(MEDIAN_ERROR_FACTOR * frame_statistics_of(rates, count).p50_ms, count);
}

/* Returns how many batches count. */
static size_t list_rates(const struct batch_sums *sums, const double *units, float *rates)
{
    size_t count = 0;
    for (size_t i = 0; i < COST_BATCHES; i++) {
        if (units[i] > 0)
            rates[count++] = sums->ms[i] / units[i];
    }
    return count;
}

struct estimate estimate_of(const struct batch_sums *sums, const double units[COST_BATCHES])
{
    float rates[COST_BATCHES];
    size_t batches = list_rates(sums, units, rates);
    if (batches == 0)
        return NO_ESTIMATE;

    double ms = 0, count = 0, total = 0, squares = 0;
    for (size_t i = 0; i < COST_BATCHES; i++) {
        if (units[i] > 0) {
            ms += sums->ms[i];
            count += sums->counts[i];
            total += units[i];
        }
    }
    struct estimate estimate = {ms / total, NAN, NAN, NAN, count > 0 ? count / total : NAN};
    for (size_t i = 0; i < COST_BATCHES; i++) {
        if (units[i] > 0)
            squares += pow(sums->ms[i] - estimate.ms * units[i], 2);
    }
    if (batches >= FEWEST_BATCHES)
        estimate.margin_ms =
            margin_of(sqrt(squares / ((double)batches - 1)) * (double)batches / total, batches);
    estimate_typical(&estimate, rates, batches);
    return estimate;
}

static int compare_floats(const void *a, const void *b)
{
    return COMPARE(*(const float *)a, *(const float *)b);
}

double stable_median(float *values, size_t count)
{
    if (count == 0)
        return NAN;
    array_sort(values, count, sizeof *values, compare_floats);
    double from = 0.4 * (double)count, to = 0.6 * (double)count, sum = 0;
    for (size_t i = (size_t)from; (double)i < to; i++)
        sum += values[i] * (fmin((double)i + 1, to) - fmax((double)i, from));
    return sum / (to - from);
}

struct estimate estimate_of_median(const struct batch_sums *sums, const double units[COST_BATCHES])
{
    float rates[COST_BATCHES];
    double ms = stable_median(rates, list_rates(sums, units, rates));
    struct estimate mean = estimate_of(sums, units);
    double margin_ms = fmin(MEDIAN_OVER_MEAN * mean.margin_ms, mean.typical_margin_ms);
    return (struct estimate){ms, margin_ms, ms, NAN, NAN};
}
