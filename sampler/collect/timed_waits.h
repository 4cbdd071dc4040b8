/*
 * A thread's waits, timed by its context switches. A stack can be read only while the wait lasts,
 * so one that falls between two rounds takes the stack of an earlier wait that was about as long
 * and followed about as much work. Its sample is marked as estimated.
 */
#pragma once

#include "sampler/collect/context_switch.h"
#include "sampler/collect/open_wait.h"

enum {
    KNOWN_WAITS = 8
};

struct timed_wait {
    uint64_t start_ns, end_ns;
    uint64_t awake_ns; /* since the wait before it */
};

struct known_wait {
    struct timed_wait times;
    struct wait_stack stack;
};

/* Start from all zero, with a SWITCH_GAP. */
struct timed_waits {
    struct context_switch last;
    uint64_t woke_ns;

    /* Since the waits were last sent. */
    ARRAY(struct timed_wait) ended;
    uint64_t preempted_ns;
    bool has_gap;

    struct known_wait known[KNOWN_WAITS];
    uint64_t short_ns; /* of waits that are too short for a sample each */
    bool lacks_stack;  /* a wait was left out the last time, since none was like it */
};

void timed_waits_add(struct timed_waits *waits, struct context_switch change);

/*
 * Sends the waits that have ended. If `open` is, it is the first of them, and is closed.
 * `runnable_ns` is the time that the thread has waited for a core since the last call. Waits under
 * `shortest_ns` are summed up to that length.
 */
void timed_waits_send(struct timed_waits *waits, struct open_wait *open, struct wait_output output,
                      uint64_t runnable_ns, uint64_t shortest_ns);

/* For when what the thread does now is unlike its past. */
void timed_waits_forget(struct timed_waits *waits);

void timed_waits_finish(struct timed_waits *waits);
