/* The two halves of history_write_capture. A thread's id is its place in the history plus one. */
#pragma once

#include "tests/accuracy/simulated/history.h"
#include "tests/support/synthetic.h"

struct period {
    uint64_t from_ns, to_ns;
};

static inline uint32_t capture_tid(uint32_t thread)
{
    return SYNTHETIC_FIRST_TID + thread;
}

static inline bool capture_calls_api(uint32_t thread)
{
    return history.threads[thread].calls.count > 0;
}

static inline uint64_t segment_overlap_ns(const struct segment *segment, struct period period)
{
    return subtract_or_zero(MIN(segment->end_ns, period.to_ns),
                            MAX(segment->start_ns, period.from_ns));
}

const char *capture_call_name(enum call call);
enum stage capture_call_stage(enum call call);

/* The frame that is in progress. */
uint64_t capture_frame_at(uint64_t time_ns);

void capture_begin_samples(struct synthetic *capture);

/* Each call goes on where the last one ended. */
void capture_write_samples(struct synthetic *capture, struct period period);
