/*
 * What stamps say of when hardware was busy. The time between two of them is all work only if the
 * later one had been flushed when the GPU reached the earlier: else it may have run out of
 * commands.
 */
#pragma once

#include "common/capture/records_gpu.h"

struct gl_span;

/* All zero is the start. */
struct gl_busy_time {
    uint64_t last_end_ns, last_flush_ns; /* of the span before; 0 if that was not read */
    uint64_t total_ns, doubtful_ns;
    bool has_warned;
};

/*
 * For each span in order, with a `result` from a calibrated clock. Takes the wait for the display
 * out of it, and returns how long the GPU worked between the span before and this one.
 */
uint64_t gl_busy_time_take(struct gl_busy_time *busy, const struct gl_span *span,
                           struct gpu_span *result);

/* For any other span. */
void gl_busy_time_skip(struct gl_busy_time *busy);
