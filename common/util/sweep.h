/*
 * Hands out intervals in order of their start, though they arrive somewhat out of order, in
 * bounded memory. With `sweep_cover` that gives the length of their union.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/util/macros.h"

struct interval {
    uint64_t start;
    uint64_t end;
    uint64_t tag;
};

struct sweep {
    struct interval *pending;
    size_t capacity;
    size_t count;
    void (*visit)(void *context, const struct interval *interval);
    void *context;
};

/* An interval may arrive up to capacity / 2 places late and still be visited in order. */
void sweep_add(struct sweep *sweep, struct interval interval);

/* Visits all that is pending. */
void sweep_flush(struct sweep *sweep);

/* How much of the interval lies past `covered_until`, which moves to its end. */
static inline uint64_t sweep_cover(uint64_t *covered_until, const struct interval *interval)
{
    uint64_t fresh = subtract_or_zero(interval->end, MAX(interval->start, *covered_until));
    *covered_until = MAX(*covered_until, interval->end);
    return fresh;
}
