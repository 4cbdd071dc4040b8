/* The capture's clock, and the cheaper ticks that timers count in. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/os/clock.h"
#include "common/util/macros.h"

#include CYCLE_COUNTER_HEADER

/* False where the cycle counter is not steady; a tick is then a nanosecond from the system. */
extern HIDDEN bool clock_counts_cycles;

/* Sets time 0 and measures the tick, once. Everything below needs it. */
void clock_init(void);

/* os_monotonic_ns at time 0 of the capture. */
uint64_t clock_origin_ns(void);

/* Nanoseconds since time 0: the clock of every record. */
uint64_t clock_now_ns(void);

static inline uint64_t clock_ticks(void)
{
    return LIKELY(clock_counts_cycles) ? cycle_counter_read() : os_monotonic_ns();
}

uint64_t clock_ticks_to_ns(uint64_t ticks);
uint64_t clock_ns_to_ticks(uint64_t ns);

/* Both clocks, read together. */
struct clock_moment {
    uint64_t ticks;
    uint64_t ns; /* os_monotonic_ns */
};

struct clock_moment clock_moment_now(void);

/* The time since time 0 at which clock_ticks gave `ticks`, shortly before `later`. */
uint64_t clock_time_of_ticks(struct clock_moment later, uint64_t ticks);

/* What one clock_ticks call costs. */
double clock_read_cost_ns(void);

/* Ticker only: improves the length of a tick while the run is young. */
void clock_refine(void);
