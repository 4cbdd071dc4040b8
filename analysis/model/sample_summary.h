/* How much was sampled, and how well. */
#pragma once

#include "common/capture/records_sample.h"

struct unsampled_thread {
    uint32_t tid;
    const char *name;
    enum unsampled_reason reason;
    uint64_t running_ns;
};

struct sample_summary {
    bool has_run; /* else the sampler was off, and the rest means nothing */
    enum sample_source source;
    double asked_hz;
    double achieved_hz; /* samples per second of running time that could be sampled, or 0 */
    uint64_t lost;
    uint64_t counts[SAMPLE_STATE_COUNT];
    uint64_t us[SAMPLE_STATE_COUNT];
    uint64_t stall_us;
    bool rules_matched;                       /* some stage rule claims a sample */
    const struct unsampled_thread *unsampled; /* busiest first */
    size_t unsampled_count;
};

/* Of one thread's samples with a stack; each wait counts once for each piece that it is sent in. */
struct stack_quality {
    uint64_t ends[2][STACK_END_COUNT]; /* by SAMPLE_RUNNING or SAMPLE_BLOCKED */
    uint64_t guessed;
};
