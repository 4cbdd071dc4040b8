/* The time-stamp counter of x86-64 and i386. */
#pragma once

#include <stdint.h>

/* The kernel uses this clock source only where the counter is steady and agrees between cores. */
#define CYCLE_COUNTER_CLOCK_SOURCE "tsc"

/* Virtual machines often prefer a clock of their own, but still list a counter that they trust. */
#define CYCLE_COUNTER_SOURCES_FILE "available_clocksource"

static inline uint64_t cycle_counter_read(void)
{
    return __builtin_ia32_rdtsc();
}
