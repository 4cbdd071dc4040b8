/* Between the capture's whole numbers and the figures of the analysis. */
#pragma once

#include <math.h>

#include "common/capture/format.h"
#include "common/util/macros.h"

/* NAN for NOT_MEASURED. */
static inline double ms_of(uint64_t ns)
{
    return ns == NOT_MEASURED ? NAN : (double)ns / NS_PER_MS;
}

/* A plain cast is undefined for what does not fit, and a capture's sums may be anything. */
static inline uint64_t whole_number_of(double figure)
{
    return figure > 0 ? (uint64_t)MIN(figure, 1e19) : 0;
}
