#include "sampler/collect/linux/cpu_timer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/os/linux/procfs.h"
#include "common/os/memory.h"
#include "common/util/macros.h"
#include "sampler/collect/linux/signal_stack.h"

enum {
    LARGEST_PAGE_SIZE = 65536,
    LOOKS_FOR_FAULTS = 50,
};

static const int fault_signals[] = {SIGSEGV, SIGBUS};

static bool give_memory(struct timer_slot *slot, size_t stack_size)
{
    size_t entries_size = TIMER_SLOT_ENTRIES * sizeof *slot->entries;
    slot->stack_copies = os_memory_reserve(entries_size + TIMER_SLOT_ENTRIES * stack_size);
    if (!slot->stack_copies)
        return false;
    slot->entries = (struct timer_entry *)(slot->stack_copies + TIMER_SLOT_ENTRIES * stack_size);
    slot->stack_copy_size = stack_size;
    return true;
}

bool cpu_timer_init(struct cpu_timer *timer, pid_t tid, uint64_t found_ns, size_t stack_size)
{
    struct timer_slot *slot = timer_slots;
    while (atomic_load_explicit(&slot->tid, memory_order_relaxed)) {
        if (++slot == timer_slots + TIMER_SLOT_COUNT)
            return false;
    }
    if ((!slot->stack_copies && !give_memory(slot, stack_size)) ||
        !signal_stack_init(&slot->signal_stack, tid, found_ns))
        return false;

    uint32_t position = atomic_load_explicit(&slot->written, memory_order_acquire);
    *timer = (struct cpu_timer){slot, tid, .position = position};
    atomic_store_explicit(&slot->read, position, memory_order_relaxed);
    atomic_store_explicit(&slot->dropped_expirations, 0, memory_order_relaxed);
    atomic_store_explicit(&slot->open_call_address, 0, memory_order_relaxed);
    atomic_store_explicit(&slot->state, TIMER_UNPREPARED, memory_order_relaxed);
    atomic_store_explicit(&slot->tid, tid, memory_order_release);
    return true;
}

void cpu_timer_finish(struct cpu_timer *timer)
{
    cpu_timer_disarm(timer);
    if (timer->slot) {
        atomic_store_explicit(&timer->slot->tid, 0, memory_order_relaxed);
        signal_stack_finish(&timer->slot->signal_stack);
    }
    *timer = (struct cpu_timer){0};
}

enum timer_state cpu_timer_state(const struct cpu_timer *timer)
{
    return atomic_load_explicit(&timer->slot->state, memory_order_acquire);
}

static void set_state(struct cpu_timer *timer, enum timer_state state)
{
    atomic_store_explicit(&timer->slot->state, state, memory_order_relaxed);
}

static uint64_t read_blocked_signals(pid_t tid)
{
    static const char label[] = "\nSigBlk:";
    char status[4096];
    const char *line =
        procfs_read_task(tid, "status", status, sizeof status) > 0 ? strstr(status, label) : NULL;
    return line ? strtoull(line + strlen(label), NULL, 16) : UINT64_MAX;
}

static bool has_signal(uint64_t set, int number)
{
    return set >> (number - 1) & 1;
}

/*
 * Another thread's signal stack cannot be seen, and a signal that lands on a small one while a
 * fault is handled there is fatal. But a thread blocks the fault's signal for just that time.
 */
void cpu_timer_look_at_thread(struct cpu_timer *timer)
{
    uint64_t blocked = read_blocked_signals(timer->tid);
    if (has_signal(blocked, TIMER_SIGNAL)) {
        set_state(timer, TIMER_SIGNAL_BLOCKED);
        return;
    }

    uint32_t looks_needed = 1;
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++) {
        struct sigaction action;
        if (sigaction(fault_signals[i], NULL, &action) != 0 || !(action.sa_flags & SA_ONSTACK))
            continue;
        if (action.sa_flags & SA_NODEFER || has_signal(blocked, fault_signals[i])) {
            set_state(timer, TIMER_STACK_TOO_SMALL);
            return;
        }
        looks_needed = LOOKS_FOR_FAULTS;
    }
    if (++timer->looks >= looks_needed)
        set_state(timer, TIMER_READY);
}

void cpu_timer_check_mask(struct cpu_timer *timer)
{
    if (has_signal(read_blocked_signals(timer->tid), TIMER_SIGNAL))
        set_state(timer, TIMER_SIGNAL_BLOCKED);
}

/* `before` gets the old interval, and the time that was left of it. */
static bool set_interval(struct cpu_timer *timer, uint64_t period_ns, struct kernel_time before[2])
{
    struct kernel_time period = {(long)(period_ns / NS_PER_S), (long)(period_ns % NS_PER_S)};
    struct kernel_time interval_and_first[] = {period, period};
    int id = atomic_load_explicit(&timer->slot->timer_id, memory_order_relaxed);
    if (syscall(SYS_timer_settime, id, 0, interval_and_first, before) != 0)
        return false;
    timer->period_ns = period_ns;
    return true;
}

bool cpu_timer_arm(struct cpu_timer *timer, uint64_t period_ns)
{
    /* Without libc, whose timer_t would hide the number that the handler needs to disarm it. */
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = TIMER_SIGNAL,
                             .sigev_value.sival_ptr = timer->slot,
                             ._sigev_un._tid = timer->tid};
    int id;
    if (syscall(SYS_timer_create, kernel_thread_clock(timer->tid), &event, &id) != 0)
        return false;
    atomic_store_explicit(&timer->slot->timer_id, id, memory_order_relaxed);

    timer->armed = true;
    timer->carried_ns = 0;
    if (!set_interval(timer, period_ns, NULL))
        cpu_timer_disarm(timer);
    return timer->armed;
}

void cpu_timer_set_period(struct cpu_timer *timer, uint64_t period_ns)
{
    uint64_t old_period_ns = timer->period_ns;
    struct kernel_time before[2];
    if (period_ns == old_period_ns || !set_interval(timer, period_ns, before))
        return;
    uint64_t left_ns = (uint64_t)before[1].seconds * NS_PER_S + (uint64_t)before[1].nanoseconds;
    timer->carried_ns += subtract_or_zero(old_period_ns, left_ns);
}

void cpu_timer_disarm(struct cpu_timer *timer)
{
    if (timer->armed)
        syscall(SYS_timer_delete,
                atomic_exchange_explicit(&timer->slot->timer_id, -1, memory_order_relaxed));
    timer->armed = false;
}

void cpu_timer_release_copies(struct cpu_timer *timer)
{
    /* Whole pages of any size, so that the entries behind them stay. */
    size_t size = TIMER_SLOT_ENTRIES * timer->slot->stack_copy_size;
    madvise(timer->slot->stack_copies, size - size % LARGEST_PAGE_SIZE, MADV_DONTNEED);
}

void cpu_timer_start_over(struct cpu_timer *timer)
{
    cpu_timer_disarm(timer);
    timer->looks = 0;
    set_state(timer, TIMER_UNPREPARED);
}

bool cpu_timer_has_more(const struct cpu_timer *timer)
{
    return timer->position != atomic_load_explicit(&timer->slot->written, memory_order_acquire);
}

bool cpu_timer_next(struct cpu_timer *timer, struct stack_snapshot *snapshot)
{
    /* Only now is the last entry given back, since the unwinder read it where it lies. */
    struct timer_slot *slot = timer->slot;
    atomic_store_explicit(&slot->read, timer->position, memory_order_release);
    if (!cpu_timer_has_more(timer))
        return false;

    size_t index = timer->position++ % TIMER_SLOT_ENTRIES;
    const struct timer_entry *entry = &slot->entries[index];
    *snapshot = (struct stack_snapshot){
        .time_ns = entry->time_ns,
        .weight_ns = entry->expirations * timer->period_ns + timer->carried_ns,
        .registers = entry->registers,
        .stack = entry->stack,
        .has_open_call = entry->has_open_call,
        .open_call = entry->open_call,
    };
    timer->carried_ns = 0;
    return true;
}

uint64_t cpu_timer_take_dropped_ns(struct cpu_timer *timer)
{
    return timer->period_ns *
           atomic_exchange_explicit(&timer->slot->dropped_expirations, 0, memory_order_relaxed);
}

uintptr_t cpu_timer_fault_handlers(void)
{
    uintptr_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++) {
        struct sigaction action = {0};
        sigaction(fault_signals[i], NULL, &action);
        sum += (uintptr_t)action.sa_sigaction ^ (uintptr_t)action.sa_flags;
    }
    return sum;
}
