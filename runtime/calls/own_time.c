#include "runtime/calls/own_time.h"

#include "runtime/calls/thread.h"
#include "runtime/process/clock.h"

void own_time_exclude(uint64_t ns)
{
    struct thread *thread = thread_current;
    if (!thread)
        return;
    uint64_t since = atomic_load_explicit(&thread->since_ticks, memory_order_relaxed);
    uint64_t now = clock_ticks();
    atomic_store_explicit(&thread->since_ticks, MIN(since + clock_ns_to_ticks(ns), now),
                          memory_order_release);
}
