/*
 * The signal stack for a thread that has none. The program's handlers with SA_ONSTACK move to it
 * from the thread's own stack, so it is no smaller than that. For the collector's thread.
 */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* False if there is no room. It installs nothing. The thread existed at `found_ns`. */
bool signal_stack_init(stack_t *stack, pid_t tid, uint64_t found_ns);

/* Only once the thread is gone. */
void signal_stack_finish(const stack_t *stack);

/* Whether the room for them should be left to threads that run. */
bool signal_stacks_are_scarce(void);
