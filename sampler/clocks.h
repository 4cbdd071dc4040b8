/* The kernel's clocks, for the sampler's own threads. */
#pragma once

#include <time.h>

#include "util/macros.h"

static inline uint64_t clocks_read_ns(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_nsec;
}

/* The sampler keeps this time throughout, as perf does, until it writes a record. */
static inline uint64_t clocks_now_ns(void)
{
    return clocks_read_ns(CLOCK_MONOTONIC);
}

static inline uint64_t clocks_own_running_ns(void)
{
    return clocks_read_ns(CLOCK_THREAD_CPUTIME_ID);
}

static inline struct timespec clocks_timespec(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S)};
}
