/* Frame times over the range and over each window, once the frames have their kinds. */
#pragma once

#include "analysis/model/frame_table.h"
#include "analysis/model/gpu.h"

enum frame_measure {
    MEASURE_TIME,
    MEASURE_CPU,
    MEASURE_GPU
};

/* Reorders `values_ms`. */
struct frame_statistics frame_statistics_of(float *values_ms, size_t count);

/* Of `count` frames of the table from `first` on. Pauses and start-up are left out,
 * unless that is the one frame. */
struct frame_statistics frame_statistics_measure(const struct frame_table *frames,
                                                 const struct gpu_profile *gpu,
                                                 const struct frame *first, size_t count,
                                                 enum frame_measure measure);

/* Gives each window that has not settled its frames and their times. */
void frame_statistics_advance(struct frame_table *frames, struct cpu_profile *cpu,
                              const struct gpu_profile *gpu);

/* Fills the table's statistics, and the frame_ms of each stage. */
void frame_statistics_update(struct frame_table *frames, struct cpu_profile *cpu,
                             const struct gpu_profile *gpu);
