/*
 * A zone times one API call on the calling thread:
 *
 *     struct zone zone = zone_begin(COMMAND);
 *     next(arguments);
 *     zone_end(zone, COMMAND);
 *
 * The inline paths take no lock, make no system call and write only the thread's own memory. The
 * general path serves first calls, nested calls and slow stages. Neither changes errno.
 *
 * A zone that an exception or a longjmp has left is closed by a later one that cannot lie inside
 * it.
 */
#pragma once

#include "runtime/calls/thread.h"
#include "runtime/process/clock.h"

struct zone {
    struct thread *thread; /* NULL if the call is not counted */
    enum zone_path path;
};

/* Wrappers of slow stages call these two directly. */
struct thread *zone_begin_general(uint32_t command);
void zone_end_general(struct thread *thread, uint32_t command);

void zone_end_long(struct thread *thread, uint32_t command, uint64_t now_ticks);

/* Does what other threads have asked of this one, unless it is inside a call. */
void zone_serve_requests(struct thread *thread);

static inline uint64_t word_of(uint64_t count, uint32_t command_and_flag)
{
    return count << WORD_COUNT_SHIFT | command_and_flag;
}

/* Begins the zone if an inline path serves it. It calls nothing, so a wrapper that leaves all else
 * to another function need not save its arguments. */
ALWAYS_INLINE bool zone_try_begin(struct zone *zone, uint32_t command)
{
    struct thread *thread = thread_current;
    if (UNLIKELY(!thread))
        return false;
    struct call_counter *counter = &thread->calls[command];
    uint64_t count = atomic_load_explicit(&counter->count, memory_order_relaxed);
    if (UNLIKELY(!count || atomic_load_explicit(&thread->word, memory_order_relaxed)))
        return false;

    uint32_t path = atomic_load_explicit(&thread->path, memory_order_relaxed);
    if (LIKELY(path == ZONE_LIGHT)) {
        atomic_store_explicit(&counter->count, count + 1, memory_order_relaxed);
        atomic_store_explicit(&thread->word, word_of(count, command | WORD_LIGHT),
                              memory_order_relaxed);
        *zone = (struct zone){thread, ZONE_LIGHT};
        return true;
    }
    if (LIKELY(path == ZONE_EXACT)) {
        uint64_t since = atomic_load_explicit(&thread->since_ticks, memory_order_relaxed);
        atomic_store_explicit(&counter->count, count + 1, memory_order_relaxed);
        uint64_t now = cycle_counter_read();
        counter_add(&counter->lead_in_ticks, now - since);
        atomic_store_explicit(&thread->since_ticks, now, memory_order_relaxed);
        atomic_store_explicit(&thread->word, word_of(count, command), memory_order_release);
        *zone = (struct zone){thread, ZONE_EXACT};
        return true;
    }
    return false;
}

ALWAYS_INLINE struct zone zone_begin(uint32_t command)
{
    struct zone zone;
    if (UNLIKELY(!zone_try_begin(&zone, command)))
        zone = (struct zone){zone_begin_general(command), ZONE_GENERAL};
    return zone;
}

ALWAYS_INLINE void zone_end(struct zone zone, uint32_t command)
{
    struct thread *thread = zone.thread;
    if (zone.path == ZONE_LIGHT) {
        atomic_store_explicit(&thread->word, 0, memory_order_relaxed);
    } else if (zone.path == ZONE_EXACT) {
        uint64_t now = cycle_counter_read();
        uint64_t ticks = now - atomic_load_explicit(&thread->since_ticks, memory_order_relaxed);
        counter_add(&thread->api_ticks, ticks);
        /* Cleared first, so that a reader never takes the call for both open and finished. */
        atomic_store_explicit(&thread->word, 0, memory_order_release);
        if (UNLIKELY(ticks >= thread->slow_call_ticks)) {
            zone_end_long(thread, command, now);
            return;
        }
        counter_add(&thread->calls[command].self_ticks, ticks);
        atomic_store_explicit(&thread->since_ticks, now, memory_order_release);
    } else {
        zone_end_general(thread, command);
    }
}

/* Counts bytes that a call moved, during or after its zone. */
ALWAYS_INLINE void zone_add_bytes(uint32_t command, uint64_t bytes)
{
    if (LIKELY(thread_current))
        counter_add(&thread_current->calls[command].bytes, bytes);
}
