/* What the scenarios share. Each is a function named in main.c, and prints what it measured. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/sampler/stub_driver.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps a function on the stack under its own name. */
#define ON_STACK __attribute__((noinline, used))

#define CHECK(condition)                                                    \
    do {                                                                    \
        if (!(condition)) {                                                 \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            exit(1);                                                        \
        }                                                                   \
    } while (0)

double running_ms(void);
double wall_ms(void);
void present(void);
void sleep_ms(double ms);

/* The time that this thread has been off the core by its own wish. Only differences mean anything.
 */
double blocked_ms(void);

pthread_t start_thread(void *(*run)(void *), void *argument);
void name_thread(const char *name);
void wait_for_sampler(void);

/* Uses about `ms` of this thread's CPU time in the calling function, and returns how much. */
ALWAYS_INLINE double burn(double ms)
{
    double start = running_ms(), used;
    do {
        for (volatile int i = 0; i < 100000; i = i + 1)
            continue;
        used = running_ms() - start;
    } while (used < ms);
    return used;
}

typedef void scenario(char **arguments);
scenario scenario_split, scenario_sleeps, scenario_stages, scenario_hang, scenario_odd_frames,
    scenario_deep, scenario_cores, scenario_waits, scenario_churn, scenario_exceptions,
    scenario_fibers, scenario_deep_handler, scenario_faults, scenario_own_signals,
    scenario_fork_exec, scenario_threads, scenario_crowd, scenario_generated, scenario_named_code,
    scenario_fresh_pages, scenario_wild_stack, scenario_moved_thread_pointer,
    scenario_runtime_signals, scenario_exec_chain, scenario_failed_execs, scenario_large_fork,
    scenario_new_tls, scenario_shares, scenario_bursts, scenario_naps, scenario_one_core,
    scenario_ping_pong, scenario_mutex, scenario_kernel, scenario_idle_callers;

#ifdef __cplusplus
}
#endif
