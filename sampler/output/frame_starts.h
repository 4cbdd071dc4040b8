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
    uint64_t judged_frame, judged_newest;
    struct rhythm rhythm; /* around that frame, when that was the newest */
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

/* Whether the frame, as far as it has come by this time, is one of a rhythm's usual long ones. */
bool frame_starts_is_in_rhythm(struct frame_starts *frames, uint64_t frame, uint64_t time_ns);

/* Whether all that stalled from frame `first` on are. A rhythm's start shows only afterwards. */
bool frame_starts_stalls_are_rhythm(struct frame_starts *frames, uint64_t first, uint64_t now_ns);

uint64_t frame_starts_newest_ns(const struct frame_starts *frames);
