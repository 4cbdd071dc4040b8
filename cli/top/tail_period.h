/* The figures of what top shows: one window, or all so far. */
#pragma once

#include "cli/top/capture_tail.h"

struct amount {
    double count, ms;
};

struct period {
    const struct profile *profile;
    const struct interval_deltas *ledger;
    bool is_whole;
    size_t first_window, window_count;
    uint64_t start_ns, end_ns;
    double seconds;
    size_t frame_count, frames_end; /* the second is an index in the profile's frames */
    struct spread frame_ms, cpu_ms, gpu_ms;
    struct amount *amounts; /* by the ledger's account */
};

#define WHOLE_RUN SIZE_MAX

/* The tail must have a window to show. It holds until the next poll. */
void period_init(struct period *period, const struct capture_tail *tail, size_t window);
void period_finish(struct period *period);
