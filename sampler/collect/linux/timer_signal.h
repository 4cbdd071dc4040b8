/*
 * The part of the timer source that runs on the program's threads: the signal handler, and the
 * preparation for it. Neither takes a lock, allocates, or uses anything thread-local.
 */
#pragma once

#include <signal.h>
#include <stdatomic.h>
#include <sys/types.h>

#include "sampler/collect/stack_snapshot.h"

/*
 * Ignored by default, so that one that arrives after exec, or after the program has reset its
 * handlers, kills nothing. SIGPROF stays the program's.
 */
#define TIMER_SIGNAL SIGURG

enum {
    TIMER_SLOT_COUNT = sizeof(void *) == 4 ? 256 : 1024,
    TIMER_SLOT_ENTRIES = 16,
};

enum timer_state {
    TIMER_UNPREPARED,
    TIMER_READY,
    TIMER_SIGNAL_BLOCKED,
    TIMER_STACK_TOO_SMALL,
};

/* As the system calls that we make directly have it, whatever libc's time_t is. */
struct kernel_time {
    long seconds, nanoseconds;
};

struct timer_entry {
    uint64_t time_ns;
    uint32_t expirations;
    bool has_open_call;
    uint64_t open_call;
    struct stack_memory stack;
    struct registers registers;
};

/* One thread's. It is given to another only once that thread is gone, and is never freed. */
struct timer_slot {
    _Atomic pid_t tid; /* 0 while free; publishes the plain fields */
    _Atomic int state;
    _Atomic int timer_id;
    _Atomic uint32_t written, read;
    _Atomic uint32_t dropped_expirations;
    _Atomic uintptr_t open_call_address; /* or 0, until the thread has set itself up */
    stack_t signal_stack;
    uint8_t *stack_copies; /* one for each entry */
    size_t stack_copy_size;
    struct timer_entry *entries;
};

extern struct timer_slot timer_slots[TIMER_SLOT_COUNT];

/* False if the program handles or ignores the signal itself. */
bool timer_signal_install(void);
bool timer_signal_is_installed(void);

/* Gives the calling thread a signal stack, if it has an unprepared slot, and sets the state. */
void timer_signal_set_up_thread(uintptr_t open_call_address);
