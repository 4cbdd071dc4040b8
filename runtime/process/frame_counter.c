#include "runtime/process/frame_counter.h"

#include <stdatomic.h>

static _Atomic uint64_t current;
static _Atomic uint64_t last_end_ns;

uint64_t frame_counter_current(void)
{
    return atomic_load_explicit(&current, memory_order_acquire);
}

uint64_t frame_counter_last_end_ns(void)
{
    return atomic_load_explicit(&last_end_ns, memory_order_relaxed);
}

void frame_counter_advance(uint64_t end_ns)
{
    atomic_store_explicit(&last_end_ns, end_ns, memory_order_relaxed);
    atomic_store_explicit(&current, frame_counter_current() + 1, memory_order_release);
}
