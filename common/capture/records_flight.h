/* Records of a run that is left on: what it leaves out, and what stands in for that. */
#pragma once

#include "common/capture/codec.h"

/* It comes before the first slice, and only with --flight or --keep. */
struct tier_record {
    bool is_flight;
    uint32_t unwrapped_stages; /* a bit for each stage whose calls are neither counted nor timed */
    uint64_t keep_ns;          /* 0: all is kept */
};

enum gap_reason {
    GAP_NOT_KEPT,
    GAP_PAUSED,
};

/*
 * Time that the capture does not cover. It stands in the place of that time's records, so the next
 * slice starts at its end. Gaps come in order and do not overlap, but may touch.
 */
struct gap_record {
    uint64_t start_ns;
    uint64_t duration_ns;
    uint32_t reason;
};

struct mark_record {
    uint64_t time_ns;
    uint64_t frame; /* in progress then */
    const char *text;
};

/* With --keep, one for each second that was not paused. It stays when that time's records go. */
struct second_record {
    uint64_t end_ns;
    uint64_t duration_ns;
    uint32_t frames;
    uint32_t hitches; /* as the recorder judged them */
    uint64_t longest_frame_ns;
    uint64_t cpu_ns, gpu_ns; /* a frame's mean, or NOT_MEASURED */
};

record_coder tier_record_code, gap_record_code, mark_record_code, second_record_code;
