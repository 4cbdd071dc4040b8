/* When recent frames began, on the capture's clock, which tells a stall's samples from others. */
#pragma once

#include "common/capture/hitch_rule.h"
#include "sampler/interface.h"

enum {
    KEPT_FRAME_STARTS = 8192
};

/* Start from all zero, with `stall_ns` set. */
struct frame_starts {
    uint64_t stall_ns;
    uint64_t oldest, newest;
    uint64_t starts_ns[KEPT_FRAME_STARTS]; /* by the frame's number, modulo the size */
};

/* The end of a sample's time, as far back as it is all stall or all not. */
struct sample_piece {
    uint64_t start_ns;
    uint64_t frame; /* in which it ends */
    bool stall;
};

void frame_starts_update(struct frame_starts *frames, const struct sampler_host *host,
                         uint64_t now_ns);

/* The piece is empty only if the times are equal. */
struct sample_piece frame_starts_last_piece(const struct frame_starts *frames, uint64_t start_ns,
                                            uint64_t end_ns);

/* These take a frame after `oldest`. The newest one has no end, and lasts until now. */
uint64_t frame_starts_end_ns(const struct frame_starts *frames, uint64_t frame);
uint64_t frame_starts_length_ns(const struct frame_starts *frames, uint64_t frame, uint64_t now_ns);

/* Whether it is over `stall_ns` and a hitch, or has too few neighbours to be anything else. */
bool frame_starts_is_stall(const struct frame_starts *frames, uint64_t frame, uint64_t now_ns);
