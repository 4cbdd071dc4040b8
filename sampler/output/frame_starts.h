/* The scribe's copy of when recent frames began, on the capture's clock. */
#pragma once

#include "sampler/interface.h"

enum {
    TIMELINE_FRAMES = 8192
};

/* Start from all zero, with `stall_ns` set. */
struct timeline {
    uint64_t stall_ns;
    uint64_t oldest, newest;
    uint64_t starts_ns[TIMELINE_FRAMES]; /* by the frame's number, modulo the size */
};

/* The end of a stretch of time, as far back as it is all stall or all not. */
struct timeline_piece {
    uint64_t start_ns;
    uint64_t frame; /* in which it ends */
    bool stall;
};

void timeline_update(struct timeline *timeline, const struct sampler_host *host, uint64_t now_ns);

/* Unless the stretch is empty, its piece is not. */
struct timeline_piece timeline_last_piece(const struct timeline *timeline, uint64_t start_ns,
                                          uint64_t end_ns);

uint64_t timeline_newest_start_ns(const struct timeline *timeline);
