/* Turns the stamps inside a finished span into the times of its draws. */
#pragma once

#include "gl_shim/timing/timeline.h"

/*
 * Sends the span's draws, if it has stamps for them. Returns the time of all its steps, without
 * what a software renderer spent waiting for a flush. The clock must be bound to the span.
 */
uint64_t gl_draw_times_read(struct gl_timeline *timeline, const struct gl_span *span,
                            const struct gl_stamp *stamps, uint64_t first_ticks);
