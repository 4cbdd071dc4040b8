/*
 * Sums draws by pipeline, so that the capture does not grow with the number of draws.
 * Any thread, but not the draw path.
 */
#pragma once

#include "common/capture/records_gpu.h"

enum {
    GPU_DRAW_BATCH_SIZE = 128
};

/* Lets many draws share one turn of the lock. Start with a count of 0. */
struct gpu_draw_batch {
    uint32_t count;
    struct gpu_draw draws[GPU_DRAW_BATCH_SIZE];
};

void gpu_sums_add_draw(struct gpu_draw_batch *batch, struct gpu_draw draw);
void gpu_sums_flush_draws(struct gpu_draw_batch *batch);

/* Marks the per-draw times of this run as not to be ranked by. `reason` completes "because". */
void gpu_sums_distrust_draws(const char *reason);

/* Ticker only, at the end of a slice. */
void gpu_sums_send(void);
