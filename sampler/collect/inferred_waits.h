/*
 * A thread's waits where its context switches are not known. Between two looks it was blocked for
 * the time that it neither ran nor waited for a core. That time goes to the waits which those looks
 * found. Where its place is not known, its sample is marked as estimated.
 */
#pragma once

#include "sampler/collect/open_wait.h"

/* What a thread did since the last look. */
struct thread_look {
    uint64_t before_ns, now_ns;
    uint64_t ran_ns, runnable_ns;
    uint64_t runs; /* how often it got a core */
    bool is_blocked;
};

/* Start from all zero. */
struct inferred_waits {
    int64_t unseen_ns;    /* blocked time that no look found */
    uint64_t unplaced_ns; /* the open wait's share of the time before its first look */
    bool is_long;         /* a second look has found the open wait */
};

/* For a look at a thread that is still in the open wait. */
void inferred_waits_continue(struct inferred_waits *waits, const struct open_wait *open,
                             struct wait_output output);

/* For any other look. Closes `open`, and returns when the wait that was found began. */
uint64_t inferred_waits_add(struct inferred_waits *waits, struct open_wait *open,
                            struct wait_output output, const struct thread_look *look);
