/* Threads as coroutines on a simulated clock. Each has a core, apart from short interruptions. */
#pragma once

#include "tests/accuracy/game/machine.h"
#include "tests/accuracy/simulated/history.h"

/* Runs `function` as the thread "game", and all others, until it returns. */
void machine_run(void (*function)(void));

/* The rest is for the driver. Stacks are written as for synthetic_stack. */
struct thread_history *machine_thread(void);
void machine_begin_call(enum call call);
void machine_end_call(void);
void machine_run_in(const char *stack, uint64_t ns);
void machine_spin_in(const char *stack, uint64_t until_ns);
void machine_block_in(const char *stack, uint64_t until_ns);
void machine_post_in(const char *stack, enum semaphore semaphore);
void machine_take_in(const char *stack, enum semaphore semaphore);
