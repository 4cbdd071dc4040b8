/* The time-stamp counter of x86-64 and i386. */
#pragma once

#include <stdint.h>

static inline uint64_t cycle_counter_read(void)
{
    return __builtin_ia32_rdtsc();
}
