/* The system's clocks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The clock that drivers and sample sources stamp with, too. */
uint64_t os_monotonic_ns(void);

uint64_t os_unix_time_ns(void);

/* A moment's local date and time, as strftime writes them. */
void os_format_local_time(char *text, unsigned size, const char *format, uint64_t unix_ns);

/* Whether the processor's cycle counter is steady, and agrees between cores. */
bool os_trusts_cycle_counter(void);
