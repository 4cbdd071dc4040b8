/* The threads that drawprof runs inside the program. */
#pragma once

#include "common/os/lock.h"

/* `name` is a literal. The thread must end with the recording, which joins it. */
bool own_thread_start(const char *name, void (*run)(void));

/*
 * For one that the program's thread starts at any time, and which so has the program's descriptors,
 * as a driver needs. It sleeps on `wake`, and must end once own_threads_are_ending.
 */
bool own_thread_start_helper(const char *name, void (*run)(void), os_semaphore *wake);
void own_threads_end_helpers(void);
bool own_threads_are_ending(void);

/* How many are alive. */
unsigned own_thread_count(void);

/* Whether any has a core or waits for one. */
bool own_threads_are_busy(void);

/* For the one that ends last. */
void own_threads_join(void);
