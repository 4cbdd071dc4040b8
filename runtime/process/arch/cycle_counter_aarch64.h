/* The virtual counter of aarch64. */
#pragma once

#include <stdint.h>

static inline uint64_t cycle_counter_read(void)
{
    uint64_t value;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(value));
    return value;
}
