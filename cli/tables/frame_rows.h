/* The rows of one frame's details, where the frame's comparison does not hold them as they are
 * shown. */
#pragma once

#include "cli/tables/cost_rows.h"

/* NAN if the frame had no normal neighbours to take `usual` from. */
static inline double frame_usual(const struct frame_comparison *comparison, double usual)
{
    return comparison->usual.count ? usual : NAN;
}

/* What is left of a frame beside the GPU's work. NAN if that was not measured. */
static inline double frame_gpu_idle_ms(double frame_ms, double busy_ms)
{
    return busy_ms > frame_ms ? 0 : frame_ms - busy_ms;
}

/* These have no rates and keep the order of the profile. The caller finishes the array. */
cost_rows frame_thread_stages(const struct frame_comparison *comparison,
                              const struct thread_average *thread);
cost_rows frame_rule_stages(const struct frame_comparison *comparison);
cost_rows frame_long_zones(const struct profile *profile,
                           const struct frame_comparison *comparison);

/* The part of `app` that the thread did not run for, or NAN. */
double frame_thread_waiting_ms(const struct profile *profile, const struct frame *frame,
                               uint32_t thread);

/* The first of the longest. `count` is at least 1. */
const struct frame *longest_frame(const struct frame *frames, size_t count);
