/* One thread during some frames: its waits, and the work between them. */
#pragma once

#include "analysis/model/model.h"

struct thread_wait {
    uint64_t end_ns, start_ns;
    uint64_t blur_ns;    /* by how much its edges may be off */
    const char *command; /* or NULL */
    enum stage stage;
    enum wait_kind kind; /* outside the API, as far as samples show it */
    uint32_t owner_tid;  /* of the mutex, or 0 */

    /* A wait or present also runs, and any wait ends with one for a core. */
    float running_share, preempted_share;
};

/* What the time between a thread's waits is made of, in one frame. */
struct work_mix {
    uint64_t end_ns;
    float preempted_share;
    float stage_shares[STAGE_COUNT]; /* of the rest */
};

typedef ARRAY(struct thread_wait) thread_waits;

struct timeline {
    uint32_t tid;
    const char *name;
    bool calls_api, draws;
    bool is_drivers;              /* as far as its stacks show it */
    bool is_unsampled;            /* only how much it ran is known, so it has no waits */
    thread_waits waits;           /* in order, and apart */
    ARRAY(struct work_mix) mixes; /* in order; the last holds for all that follows */
    double submit_ms;

    /* Shares of the whole span. */
    double running, preempted;
    double busy;                    /* with the wait for a core, and outside its waits */
    double asleep;                  /* because it asked to be */
    double in_calls, outside_calls; /* in its waits */
    double polling;                 /* running, but only to read the clock or to yield */
    double held;                    /* waiting for a file or a lock */

    /* In a hitch, the most by which one function's share of running time exceeds its usual one. */
    double unusual;
    bool is_on_path; /* set by a walk */
};

/* Sorts them, and cuts from each what the one before covers. */
void thread_waits_tidy(thread_waits *waits);

/* The last wait that begins before this moment, or NULL. */
const struct thread_wait *timeline_wait_before(const struct timeline *timeline, uint64_t time_ns);

/* Whether it keeps the thread from its work, unlike a wait for more work. */
static inline bool thread_wait_holds(const struct thread_wait *wait)
{
    return wait->kind == WAIT_FILE || wait->kind == WAIT_LOCK || wait->owner_tid;
}

static inline uint64_t thread_wait_ns(const struct thread_wait *wait)
{
    return wait->end_ns - wait->start_ns;
}
