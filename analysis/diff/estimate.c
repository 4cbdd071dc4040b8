#include "analysis/diff/estimate.h"

#include "analysis/model/frame_statistics.h"

enum {
    FEWEST_BATCHES = 3,
    FEWEST_BATCHES_FOR_MEDIAN = 8,
};

/* From a median deviation to the median's standard error, doubled since it is itself rough. */
#define MEDIAN_ERROR_FACTOR (2 * 1.4826 * 1.2533)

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

struct estimate estimate_of(const struct batch_sums *sums, const struct batch_sizes *sizes)
{
    double ms = 0, count = 0, units = 0, squares = 0;
    float rates[COST_BATCHES];
    size_t batches = 0;
    for (size_t i = sizes->first; i < sizes->end; i++) {
        ms += sums->ms[i];
        count += sums->counts[i];
        units += sizes->units[i];
        if (sizes->units[i] > 0)
            rates[batches++] = sums->ms[i] / sizes->units[i];
    }
    if (batches == 0)
        return (struct estimate){NAN, NAN, NAN, NAN, NAN};

    struct estimate estimate = {ms / units, NAN, NAN, NAN, count > 0 ? count / units : NAN};
    for (size_t i = sizes->first; i < sizes->end; i++)
        squares += pow(sums->ms[i] - estimate.ms * sizes->units[i], 2);
    if (batches >= FEWEST_BATCHES)
        estimate.margin_ms =
            margin_of(sqrt(squares / ((double)batches - 1)) * (double)batches / units, batches);
    estimate_typical(&estimate, rates, batches);
    return estimate;
}
