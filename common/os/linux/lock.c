#include "common/os/lock.h"

#include <errno.h>
#include <unistd.h>

#include "common/util/macros.h"

void os_mutex_lock(os_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

bool os_mutex_try_lock(os_mutex *mutex)
{
    return pthread_mutex_trylock(mutex) == 0;
}

void os_mutex_unlock(os_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

enum os_lock_result os_mutex_lock_within(os_mutex *mutex, unsigned seconds)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += seconds;
    int failure = pthread_mutex_timedlock(mutex, &deadline);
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
