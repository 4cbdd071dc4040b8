#include "sampler/collect/linux/timer_signal.h"

#include <sys/auxv.h>
#include <sys/syscall.h>
#include <time.h>

#include "common/util/macros.h"
#include "sampler/unwind/linux/kernel_abi.h"
#include "sampler/unwind/wine_frame.h"

enum {
    OLD_SIGNAL_FRAME_SIZE = 4096, /* for kernels that do not tell */
    ROOM_FOR_HANDLERS = 16384,
};

struct timer_slot timer_slots[TIMER_SLOT_COUNT];

/* Our signal may arrive while one of the program's handlers runs on the same stack. */
static size_t smallest_signal_stack;

static enum timer_state judge_stack(const struct timer_slot *slot, stack_t *stack)
{
    if (stack->ss_flags & SS_DISABLE || stack->ss_size == 0)
        *stack = slot->signal_stack;
    return stack->ss_size >= smallest_signal_stack ? TIMER_READY : TIMER_STACK_TOO_SMALL;
}

static void take_snapshot(struct timer_slot *slot, uint32_t expirations, const ucontext_t *context)
{
    uint32_t written = atomic_load_explicit(&slot->written, memory_order_relaxed);
    if (written - atomic_load_explicit(&slot->read, memory_order_acquire) >= TIMER_SLOT_ENTRIES) {
        atomic_fetch_add_explicit(&slot->dropped_expirations, expirations, memory_order_relaxed);
        return;
    }

    size_t index = written % TIMER_SLOT_ENTRIES;
    struct timer_entry *entry = &slot->entries[index];
    struct kernel_time now = {0};
    raw_system_call(SYS_clock_gettime, CLOCK_MONOTONIC, (long)&now, 0, 0, 0);
    entry->time_ns = (uint64_t)now.seconds * NS_PER_S + (uint64_t)now.nanoseconds;
    entry->expirations = expirations;
    uintptr_t address = atomic_load_explicit(&slot->open_call_address, memory_order_relaxed);
    entry->has_open_call =
        address && safe_read_all(address, &entry->open_call, sizeof entry->open_call);
    registers_from_context(&entry->registers, context);
    uint8_t *room = slot->stack_copies + index * slot->stack_copy_size;
    entry->stack.base = entry->registers.values[arch.stack_pointer];
    entry->stack.bytes = room;
    entry->stack.size = safe_read(entry->stack.base, room, slot->stack_copy_size);
    entry->stack.windows_size = 0;
    wine_frame_copy_windows_stack(&entry->stack, room, slot->stack_copy_size);
    atomic_store_explicit(&slot->written, written + 1, memory_order_release);
}

static void handle_signal(int number, siginfo_t *info, void *context_pointer)
{
    (void)number;
    ucontext_t *context = context_pointer;
    uintptr_t distance = (uintptr_t)info->si_value.sival_ptr - (uintptr_t)timer_slots;
    if (info->si_code != SI_TIMER || distance >= sizeof timer_slots)
        return;
    struct timer_slot *slot = &timer_slots[distance / sizeof *slot];
    if (!atomic_load_explicit(&slot->tid, memory_order_acquire))
        return;

    /* The kernel installs uc_stack when we return, and would undo a call to sigaltstack. */
    if (judge_stack(slot, &context->uc_stack) == TIMER_READY) {
        take_snapshot(slot, 1 + (uint32_t)info->si_overrun, context);
        return;
    }
    static const struct kernel_time never[2];
    raw_system_call(SYS_timer_settime, atomic_load_explicit(&slot->timer_id, memory_order_relaxed),
                    0, (long)never, 0, 0);
    atomic_store_explicit(&slot->state, TIMER_STACK_TOO_SMALL, memory_order_release);
}

bool timer_signal_install(void)
{
    smallest_signal_stack =
        2 * MAX(getauxval(AT_MINSIGSTKSZ), OLD_SIGNAL_FRAME_SIZE) + ROOM_FOR_HANDLERS;
    struct sigaction action;
    if (sigaction(TIMER_SIGNAL, NULL, &action) != 0 || action.sa_handler != SIG_DFL)
        return false;
    action = (struct sigaction){.sa_sigaction = handle_signal,
                                .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigfillset(&action.sa_mask);
    return sigaction(TIMER_SIGNAL, &action, NULL) == 0;
}

bool timer_signal_is_installed(void)
{
    struct sigaction action;
    return sigaction(TIMER_SIGNAL, NULL, &action) == 0 && action.sa_sigaction == handle_signal;
}

static enum timer_state prepare(const struct timer_slot *slot)
{
    sigset_t blocked;
    if (pthread_sigmask(SIG_BLOCK, NULL, &blocked) != 0 || sigismember(&blocked, TIMER_SIGNAL))
        return TIMER_SIGNAL_BLOCKED;

    stack_t stack = {0};
    raw_system_call(SYS_sigaltstack, 0, (long)&stack, 0, 0, 0);
    void *before = stack.ss_size ? stack.ss_sp : NULL;
    enum timer_state state = judge_stack(slot, &stack);
    if (stack.ss_sp != before && raw_system_call(SYS_sigaltstack, (long)&stack, 0, 0, 0, 0) != 0)
        return TIMER_STACK_TOO_SMALL;
    return state;
}

void timer_signal_set_up_thread(uintptr_t open_call_address)
{
    pid_t tid = (pid_t)raw_system_call(SYS_gettid, 0, 0, 0, 0, 0);
    for (struct timer_slot *slot = timer_slots; slot < timer_slots + TIMER_SLOT_COUNT; slot++) {
        if (atomic_load_explicit(&slot->tid, memory_order_acquire) != tid)
            continue;
        atomic_store_explicit(&slot->open_call_address, open_call_address, memory_order_relaxed);
        if (atomic_load_explicit(&slot->state, memory_order_relaxed) == TIMER_UNPREPARED)
            atomic_store_explicit(&slot->state, prepare(slot), memory_order_release);
    }
}
