/* Locks and waits between threads. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include OS_TYPES_HEADER

/* An os_mutex starts as OS_MUTEX_INIT, and needs no destruction. */
void os_mutex_lock(os_mutex *mutex);
bool os_mutex_try_lock(os_mutex *mutex);
void os_mutex_unlock(os_mutex *mutex);

/*
 * A signal handler that exits or jumps leaves the mutexes of the code that it interrupted locked.
 * This gives back the calling thread's, so it is for places where a thread holds none by right.
 * os_mutex_lock takes over such a mutex by itself. What they guard may be half changed.
 */
void os_mutexes_release_abandoned(void);

/* For a mutex that is held while the program's own code runs, as its handlers of fork do. */
void os_mutex_lock_unlisted(os_mutex *mutex);

enum os_lock_result {
    OS_LOCK_TAKEN,
    OS_LOCK_ALREADY_OWNED, /* by the calling thread */
    OS_LOCK_TIMED_OUT,
};

/* For a mutex that started as OS_MUTEX_INIT_WITH_OWNER, which is never taken for abandoned. */
enum os_lock_result os_mutex_lock_within(os_mutex *mutex, unsigned seconds);

/* `once` starts as OS_ONCE_INIT. Other callers wait until `run` has returned. */
void os_run_once(os_once *once, void (*run)(void));

void os_semaphore_init(os_semaphore *semaphore);

/* Safe in a signal handler. */
void os_semaphore_post(os_semaphore *semaphore);

void os_semaphore_wait(os_semaphore *semaphore);

/* Returns whether it was posted before that time on os_monotonic_ns. */
bool os_semaphore_wait_until(os_semaphore *semaphore, uint64_t deadline_ns);
