/* Lets a test program measure what its zones should come to. */
#pragma once

#include <time.h>

static inline double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

/* Returns how long it really took. */
static inline double spin_ms(double ms)
{
    double start = now_ms(), elapsed;
    while ((elapsed = now_ms() - start) < ms)
        continue;
    return elapsed;
}
