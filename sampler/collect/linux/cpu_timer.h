/*
 * Samples one thread by a timer on its CPU clock, where perf is denied. Such a timer expires only
 * while the thread runs, so it cuts no wait short. All zero has no slot. One thread only.
 */
#pragma once

#include "sampler/collect/linux/timer_signal.h"

struct cpu_timer {
    struct timer_slot *slot;
    pid_t tid;
    bool armed;
    uint64_t period_ns;
    uint64_t carried_ns; /* from before a change of the period, for the next sample */
    uint32_t position;
    uint32_t looks; /* at a thread that cannot be asked, without seeing a danger */
};

/* Gives a thread that existed at `found_ns` a slot, TIMER_UNPREPARED. False if there is none. */
bool cpu_timer_init(struct cpu_timer *timer, pid_t tid, uint64_t found_ns, size_t stack_size);

/* Only once the thread is gone, since it may be using the slot's signal stack. */
void cpu_timer_finish(struct cpu_timer *timer);

enum timer_state cpu_timer_state(const struct cpu_timer *timer);

/*
 * For a thread that never prepares itself, while it runs: looks at it from outside. After enough
 * looks the state changes, and the first signal will install the stack.
 */
void cpu_timer_look_at_thread(struct cpu_timer *timer);

/* Moves to TIMER_SIGNAL_BLOCKED if the thread has come to block the signal. */
void cpu_timer_check_mask(struct cpu_timer *timer);

bool cpu_timer_arm(struct cpu_timer *timer, uint64_t period_ns);
void cpu_timer_disarm(struct cpu_timer *timer);

/* Once it is disarmed and has no new sample: gives back the memory of its copies of the stack. */
void cpu_timer_release_copies(struct cpu_timer *timer);

/* While it is armed, and has no new sample. */
void cpu_timer_set_period(struct cpu_timer *timer, uint64_t period_ns);

/* Disarms, and returns to TIMER_UNPREPARED. */
void cpu_timer_start_over(struct cpu_timer *timer);

bool cpu_timer_has_more(const struct cpu_timer *timer);

/* False if there is no new sample. */
bool cpu_timer_next(struct cpu_timer *timer, struct stack_snapshot *snapshot);

/* The running time whose samples found no room, since the last call. */
uint64_t cpu_timer_take_dropped_ns(struct cpu_timer *timer);

/* A number that changes when the program replaces its fault handlers. */
uintptr_t cpu_timer_fault_handlers(void);
