/* The threads that call the API, from their first call until the ticker releases them. */
#pragma once

#include "runtime/calls/thread.h"

/* What a thread asks of the recorder, which defines them so that they work before constructors. */
struct thread_callbacks {
    void (*start_recording)(void);
    void (*wake_ticker)(void); /* for what would overflow before its next round */
    void (*set_up_sampler)(void);
    void (*at_exit)(struct thread *thread);
};

extern const struct thread_callbacks thread_callbacks;

/* Ended threads are kept for their line at the end of the window, unless there are more. */
enum {
    THREADS_KEPT_ENDED = 64
};

/* Gives the calling thread its state. NULL if there is no room for another. */
struct thread *thread_attach(void);

/* The list may be walked by the ticker, which alone shortens it, and by whoever holds its lock. */
void threads_lock(void);
bool threads_try_lock(void);
void threads_unlock(void);
struct thread *threads_first(void);

// NOLINTBEGIN(bugprone-macro-parentheses): `each` is a declarator
#define THREAD_FOR_EACH(each)                         \
    for (struct thread *each = threads_first(); each; \
         each = atomic_load_explicit(&each->next, memory_order_acquire))
// NOLINTEND(bugprone-macro-parentheses)

/* Ticker only, with the lock: recycles a thread that has ended. */
void thread_release_locked(struct thread *thread);
