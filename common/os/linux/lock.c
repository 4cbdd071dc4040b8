#include "common/os/lock.h"

#include <errno.h>
#include <unistd.h>

#include "common/util/macros.h"

/* Volatile, for a signal handler. Other models of TLS may allocate. */
static _Thread_local volatile unsigned held_count __attribute__((tls_model("initial-exec")));

void os_mutex_lock(os_mutex *mutex)
{
    held_count++;
    pthread_mutex_lock(mutex);
}

bool os_mutex_try_lock(os_mutex *mutex)
{
    held_count++;
    if (pthread_mutex_trylock(mutex) == 0)
        return true;
    held_count--;
    return false;
}

void os_mutex_unlock(os_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
    held_count--;
}

bool os_mutex_any_is_held(void)
{
    return held_count > 0;
}

enum os_lock_result os_mutex_lock_within(os_mutex *mutex, unsigned seconds)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += seconds;
    held_count++;
    int failure = pthread_mutex_timedlock(mutex, &deadline);
    held_count -= failure == ETIMEDOUT || failure == EDEADLK;
    if (failure == ETIMEDOUT)
        return OS_LOCK_TIMED_OUT;
    return failure == EDEADLK ? OS_LOCK_ALREADY_OWNED : OS_LOCK_TAKEN;
}

void os_run_once(os_once *once, void (*run)(void))
{
    pthread_once(once, run);
}

void os_semaphore_init(os_semaphore *semaphore)
{
    sem_init(semaphore, 0, 0);
}

void os_semaphore_post(os_semaphore *semaphore)
{
    sem_post(semaphore);
}

void os_semaphore_wait(os_semaphore *semaphore)
{
    TEMP_FAILURE_RETRY(sem_wait(semaphore));
}

bool os_semaphore_wait_until(os_semaphore *semaphore, uint64_t deadline_ns)
{
    struct timespec deadline = {(time_t)(deadline_ns / NS_PER_S), (long)(deadline_ns % NS_PER_S)};
    /* GCC 12's TSan does not know that sem_clockwait synchronises, but knows it of sem_getvalue. */
    int value;
    return TEMP_FAILURE_RETRY(sem_clockwait(semaphore, CLOCK_MONOTONIC, &deadline)) == 0 &&
           sem_getvalue(semaphore, &value) == 0;
}
