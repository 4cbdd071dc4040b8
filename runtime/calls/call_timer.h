/*
 * A call timer times one API call on the calling thread:
 *
 *     struct call_timer timer = call_timer_start(COMMAND);
 *     next(arguments);
 *     call_timer_stop(timer, COMMAND);
 *
 * The inline paths take no lock, make no system call and write only the thread's own memory. The
 * general path serves first calls, nested calls and slow stages. Neither changes errno.
 *
 * A timer that an exception or a longjmp has left is stopped by a later one that cannot lie inside
 * it.
 */
#pragma once

#include "runtime/calls/thread.h"
#include "runtime/process/clock.h"

struct call_timer {
    struct thread *thread; /* NULL if the call is not counted */
    enum call_path path;
};

/* Wrappers of slow stages call these two directly. */
struct thread *call_timer_start_general(uint32_t command);
void call_timer_stop_general(struct thread *thread, uint32_t command);

void call_timer_stop_long(struct thread *thread, uint32_t command, uint64_t now_ticks);

/* An estimate of what timing one call costs the program. */
double call_timer_cost_ns(bool light);

/* Does what other threads have asked of this one, unless it is inside a call. */
void call_timer_serve_requests(struct thread *thread);

static inline uint64_t open_call_of(uint64_t count, uint32_t command_and_flag)
{
    return count << OPEN_CALL_COUNT_SHIFT | command_and_flag;
}

/* Starts the timer if an inline path serves it. It calls nothing, so a wrapper that leaves all else
 * to another function need not save its arguments. */
ALWAYS_INLINE bool call_timer_try_start(struct call_timer *timer, uint32_t command)
{
    struct thread *thread = thread_current;
    if (UNLIKELY(!thread))
        return false;
    struct call_counter *counter = &thread->calls[command];
    uint64_t count = atomic_load_explicit(&counter->count, memory_order_relaxed);
    if (UNLIKELY(!count || atomic_load_explicit(&thread->open_call, memory_order_relaxed)))
        return false;

    uint32_t path = atomic_load_explicit(&thread->path, memory_order_relaxed);
    if (LIKELY(path == CALL_PATH_LIGHT)) {
        atomic_store_explicit(&counter->count, count + 1, memory_order_relaxed);
        atomic_store_explicit(&thread->open_call, open_call_of(count, command | OPEN_CALL_LIGHT),
                              memory_order_relaxed);
        *timer = (struct call_timer){thread, CALL_PATH_LIGHT};
        return true;
    }
    if (LIKELY(path == CALL_PATH_EXACT)) {
        uint64_t since = atomic_load_explicit(&thread->since_ticks, memory_order_relaxed);
        atomic_store_explicit(&counter->count, count + 1, memory_order_relaxed);
        uint64_t now = cycle_counter_read();
        counter_add(&counter->lead_in_ticks, now - since);
        atomic_store_explicit(&thread->since_ticks, now, memory_order_relaxed);
        atomic_store_explicit(&thread->open_call, open_call_of(count, command),
                              memory_order_release);
        *timer = (struct call_timer){thread, CALL_PATH_EXACT};
        return true;
    }
    return false;
}

ALWAYS_INLINE struct call_timer call_timer_start(uint32_t command)
{
    struct call_timer timer;
    if (UNLIKELY(!call_timer_try_start(&timer, command)))
        timer = (struct call_timer){call_timer_start_general(command), CALL_PATH_GENERAL};
    return timer;
}

ALWAYS_INLINE void call_timer_stop(struct call_timer timer, uint32_t command)
{
    struct thread *thread = timer.thread;
    if (timer.path == CALL_PATH_LIGHT) {
        atomic_store_explicit(&thread->open_call, 0, memory_order_relaxed);
    } else if (timer.path == CALL_PATH_EXACT) {
        uint64_t now = cycle_counter_read();
        uint64_t ticks = now - atomic_load_explicit(&thread->since_ticks, memory_order_relaxed);
        counter_add(&thread->api_ticks, ticks);
        /* Cleared first, so that a reader never takes the call for both open and finished. */
        atomic_store_explicit(&thread->open_call, 0, memory_order_release);
        if (UNLIKELY(ticks >= thread->short_call_ticks)) {
            call_timer_stop_long(thread, command, now);
            return;
        }
        counter_add(&thread->calls[command].self_ticks, ticks);
        atomic_store_explicit(&thread->since_ticks, now, memory_order_release);
    } else {
        call_timer_stop_general(thread, command);
    }
}

/* Counts bytes that a call moved, during or after its timer. */
ALWAYS_INLINE void call_timer_add_bytes(uint32_t command, uint64_t bytes)
{
    if (LIKELY(thread_current))
        counter_add(&thread_current->calls[command].bytes, bytes);
}

/* Counts the draws of a call that may make several; see draws_of. */
ALWAYS_INLINE void call_timer_add_draws(uint32_t command, int64_t draws)
{
    if (draws > 1)
        call_timer_add_bytes(command, (uint64_t)draws - 1);
}
