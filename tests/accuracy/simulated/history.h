/* All that happened in a simulated run. Each list is in order of time. */
#pragma once

#include "common/capture/records_gpu.h"
#include "common/util/array.h"
#include "common/util/string_set.h"

enum {
    HISTORY_MAX_THREADS = 8
};

enum call {
    CALL_NONE,
    CALL_WAIT,
    CALL_ACQUIRE,
    CALL_CLEAR,
    CALL_DRAW,
    CALL_COMPILE,
    CALL_UPLOAD,
    CALL_SUBMIT,
    CALL_PRESENT,
    CALL_COUNT,
};

enum thread_state {
    STATE_RUNNING,
    STATE_BLOCKED,
    STATE_WOKEN, /* and still without a core */
    STATE_PREEMPTED,
};

/* A thread's segments follow one another without a gap. */
struct segment {
    uint64_t start_ns, end_ns;
    enum thread_state state;
    enum call call;
    const char *stack;   /* what lies below the callers and the call's wrapper */
    uint32_t callers;    /* in history.callers, such as ";simulate;move_objects" */
    uint32_t lock_owner; /* the id of the thread for whose lock it waits, or 0 */
};

struct call_made {
    uint64_t start_ns, end_ns;
    enum call call;
};

struct thread_history {
    const char *name;
    bool is_drivers;
    ARRAY(struct segment) segments;
    ARRAY(struct call_made) calls;
};

struct submission {
    uint64_t frame, submit_ns, start_ns, end_ns;
};

struct history {
    struct thread_history threads[HISTORY_MAX_THREADS];
    uint32_t thread_count;
    uint32_t presenter;
    ARRAY(uint64_t) frame_ends_ns;
    ARRAY(struct submission) submissions;
    struct string_set callers;
    uint64_t end_ns;
};

extern struct history history;

/* Writes what the recorder and the sampler would have seen of it. */
void history_write_capture(const char *path);
