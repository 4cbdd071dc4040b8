/*
 * Records of when threads waited, and for whom. They come in batches, up to about half a second
 * after the frames that they lie in. One thread's records of a kind are in order of time.
 */
#pragma once

#include "common/capture/codec.h"

enum {
    WAIT_BATCH_SIZE = 256,
    /* From this length on, a call of any stage may have blocked, and is listed. */
    SHORT_CALL_MIN_US = 50,
};

struct short_call {
    uint32_t command;
    uint32_t duration_us;
    uint64_t start_us;
};

/*
 * Calls too short for a slow_call_record, in the order in which they returned: submits, presents
 * and waits of any length, and from SHORT_CALL_MIN_US on also polls and all other calls that are
 * timed exactly. Where a thread makes too many, the shortest are left out.
 */
struct short_calls_record {
    uint32_t thread;   /* of a thread_record */
    uint32_t left_out; /* since the thread's last such record */
    uint32_t count;
    struct short_call calls[WAIT_BATCH_SIZE];
};

enum core_state {
    CORE_RUNNING,
    CORE_BLOCKED,   /* until it ran again, so with its wait for a core after the wake-up */
    CORE_PREEMPTED, /* or it yielded */
    CORE_MIXED,     /* running, with breaks that were too short and too many to list */
    CORE_STATE_COUNT,
};

struct core_interval {
    uint32_t state;
    uint32_t duration_us;
    uint32_t blocked_us, preempted_us; /* the breaks within CORE_MIXED; else 0 */
};

/*
 * When a sampled thread was on a core, from the kernel's context switches. The intervals follow one
 * another from `start_us`. A state that lasts may go on in the next interval or record. Nothing is
 * known of time that no record covers, which is how a loss shows.
 */
struct switches_record {
    uint32_t tid;
    uint64_t start_us;
    uint32_t count;
    struct core_interval intervals[WAIT_BATCH_SIZE];
};

/* At this moment a thread was blocked on a mutex that another thread of the process held. */
struct mutex_wait_record {
    uint64_t time_us;
    uint32_t tid;
    uint32_t owner_tid;
};

record_coder short_calls_record_code, switches_record_code, mutex_wait_record_code;
