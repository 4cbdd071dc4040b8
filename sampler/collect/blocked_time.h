/*
 * A look at a blocked thread stands for the time since the last one. That is fair only if looks
 * come at random moments, and on a busy machine they come when the thread gives up its core. So the
 * sum of the weights is held close to the blocked time that follows from the kernel's figures.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct blocked_time {
    bool has_started;
    uint64_t counted_ns;
};

/* `total_ns` is the wall time less all time on, or waiting for, a core. Returns the fair weight. */
uint64_t blocked_time_correct(struct blocked_time *time, uint64_t total_ns, uint64_t weight_ns,
                              uint64_t period_ns);
