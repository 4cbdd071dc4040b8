/* The figures of what top shows: one window, or all so far. */
#pragma once

#include "cli/top/capture_tail.h"

struct amount {
    double count, ms;
};

struct stretch {
    const struct profile *profile;
    const struct ledger *ledger;
    bool is_whole;
    size_t first_window, window_count;
    uint64_t start_ns, end_ns;
    double seconds;
    size_t frame_count, frames_end; /* the second is a place in the profile's frames */
    struct spread frame_ms, cpu_ms, gpu_ms;
    struct amount *amounts; /* by the ledger's account */
};

#define WHOLE_RUN SIZE_MAX

/* The follower must have a window to show. It holds until the next poll. */
void stretch_init(struct stretch *stretch, const struct follower *follower, size_t window);
void stretch_finish(struct stretch *stretch);
