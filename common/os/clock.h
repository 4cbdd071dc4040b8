/* The kernel's clocks, in nanoseconds. */
#pragma once

#include <errno.h>
#include <semaphore.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

#include "common/util/macros.h"

static inline uint64_t clock_read_ns(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_nsec;
}

static inline uint64_t clock_monotonic_ns(void)
{
    return clock_read_ns(CLOCK_MONOTONIC);
}

/* The calling thread's time on a core. A system call. */
static inline uint64_t clock_thread_running_ns(void)
{
    return clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
}

/* Returns whether the semaphore was posted before that time on CLOCK_MONOTONIC. */
static inline bool clock_wait_until(sem_t *semaphore, uint64_t monotonic_ns)
{
    struct timespec deadline = {(time_t)(monotonic_ns / NS_PER_S), (long)(monotonic_ns % NS_PER_S)};
    /* GCC 12's TSan does not know that sem_clockwait synchronises, but knows it of sem_getvalue. */
    int value;
    return TEMP_FAILURE_RETRY(sem_clockwait(semaphore, CLOCK_MONOTONIC, &deadline)) == 0 &&
           sem_getvalue(semaphore, &value) == 0;
}
