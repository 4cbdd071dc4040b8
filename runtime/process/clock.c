#include "runtime/process/clock.h"

#include <stdatomic.h>

#include "common/os/lock.h"

/* The first measurement delays the program's first call, so it is short, and good to about 0.1%. */
#define FIRST_MEASUREMENT_NS (100 * NS_PER_US)
/* A longer one gains nothing, and could span a suspend, which the two clocks count differently. */
#define LAST_MEASUREMENT_NS (2 * NS_PER_S)

bool clock_counts_cycles;
static struct clock_moment origin;
static _Atomic double ns_per_tick = 1;
static double read_cost_ns;

/* The tightest of a few tries, since an interrupt may fall between the two clocks. */
struct clock_moment clock_moment_now(void)
{
    struct clock_moment best = {0};
    uint64_t best_spread = UINT64_MAX;
    for (int i = 0; i < 4; i++) {
        uint64_t before = clock_ticks();
        uint64_t ns = os_monotonic_ns();
        uint64_t spread = clock_ticks() - before;
        if (spread < best_spread) {
            best_spread = spread;
            best = (struct clock_moment){before + spread / 2, ns};
        }
    }
    return best;
}

static void measure_tick(void)
{
    struct clock_moment now = clock_moment_now();
    if (clock_counts_cycles && now.ticks > origin.ticks)
        atomic_store_explicit(&ns_per_tick,
                              (double)(now.ns - origin.ns) / (double)(now.ticks - origin.ticks),
                              memory_order_relaxed);
}

static void init_once(void)
{
    enum {
        READS = 64
    };
    clock_counts_cycles = os_trusts_cycle_counter();
    origin = clock_moment_now();

    uint64_t fastest = UINT64_MAX;
    do {
        uint64_t first = clock_ticks(), last = first;
        for (int i = 0; i < READS; i++)
            last = clock_ticks();
        fastest = MIN(fastest, last - first);
    } while (clock_now_ns() < FIRST_MEASUREMENT_NS);

    measure_tick();
    read_cost_ns = (double)clock_ticks_to_ns(fastest) / READS;
}

void clock_init(void)
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, init_once);
}

void clock_refine(void)
{
    if (clock_now_ns() < LAST_MEASUREMENT_NS)
        measure_tick();
}

uint64_t clock_origin_ns(void)
{
    return origin.ns;
}

uint64_t clock_now_ns(void)
{
    return os_monotonic_ns() - origin.ns;
}

uint64_t clock_ticks_to_ns(uint64_t ticks)
{
    double ns = (double)ticks * atomic_load_explicit(&ns_per_tick, memory_order_relaxed);
    return (uint64_t)MIN(ns, (double)INT64_MAX);
}

uint64_t clock_time_of_ticks(struct clock_moment later, uint64_t ticks)
{
    uint64_t age_ns = clock_ticks_to_ns(subtract_or_zero(later.ticks, ticks));
    return subtract_or_zero(later.ns - origin.ns, age_ns);
}

uint64_t clock_ns_to_ticks(uint64_t ns)
{
    return (uint64_t)((double)ns / atomic_load_explicit(&ns_per_tick, memory_order_relaxed));
}

double clock_read_cost_ns(void)
{
    return read_cost_ns;
}
