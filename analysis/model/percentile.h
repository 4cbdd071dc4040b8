/* Medians and percentiles without sorting. */
#pragma once

#include <stddef.h>

/* The value that sorting would put at `rank`. It goes there, with no smaller one after it. */
float percentile_select(float *values, size_t count, size_t rank);
