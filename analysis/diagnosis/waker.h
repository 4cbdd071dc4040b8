/* Which thread ended a wait. Only a mutex tells; all else is inferred from timing and load. */
#pragma once

#include "analysis/diagnosis/timelines.h"

/* From the weakest. */
enum waker_evidence {
    WAKER_NONE,
    WAKER_BUSY,    /* it worked for as long as the wait lasted */
    WAKER_AWAKE,   /* it also rests, but frame after frame it is at work when the wait ends */
    WAKER_UNUSUAL, /* all through a hitch, it did something that it does not usually do */
    WAKER_RECORDS, /* it draws, and the waiter does not */
    WAKER_RESTS,   /* frame after frame, it begins to wait as the wait ends */
    WAKER_OWNS,    /* it held the mutex */
};

struct waker {
    struct timeline *thread; /* NULL if there is none */
    enum waker_evidence evidence;
    const struct timeline *rival; /* that fits as well, or NULL */
};

struct waker_search {
    const struct timelines *timelines;
    const struct timelines *usual; /* or NULL; who is busy but off the path in those is no waker */
    uint64_t latency_ns;           /* within which a wait ends after its cause */
    struct resource_budget *budget;
};

struct waker waker_find(const struct waker_search *search, const struct timeline *waiter,
                        const struct thread_wait *wait, const struct timeline *ruled_out);
