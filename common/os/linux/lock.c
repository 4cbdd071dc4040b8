#include "common/os/lock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/util/macros.h"

enum {
    MAX_NESTING = 7,
    LOOKS_FOR_OWNER = 20,
};

/*
 * The mutexes that the thread holds or is about to, for a signal handler that never returns. Free
 * entries are NULL. Other models of TLS may allocate.
 */
static _Thread_local struct {
    os_mutex *volatile mutexes[MAX_NESTING];
    volatile unsigned used; /* entries from here on are free */
} held __attribute__((tls_model("initial-exec")));

/* glibc notes the owner a moment after the mutex is taken, and forgets it a moment before. */
static bool is_ours(const volatile os_mutex *mutex)
{
    for (int i = 0; i < LOOKS_FOR_OWNER; i++, usleep(1000)) {
        int owner = mutex->__data.__owner;
        if (owner || !mutex->__data.__lock)
            return owner == gettid();
    }
    return true;
}

__attribute__((cold, noinline)) static void give_back(unsigned index)
{
    os_mutex *mutex = held.mutexes[index];
    held.mutexes[index] = NULL;
    if (!mutex)
        return;
    int saved_errno = errno;
    if (is_ours(mutex))
        pthread_mutex_unlock(mutex);
    /* The signal may have come between the release and the wake-up. */
    syscall(SYS_futex, &mutex->__data.__lock, FUTEX_WAKE_PRIVATE, INT_MAX);
    errno = saved_errno;
}

void os_mutexes_release_abandoned(void)
{
    for (; UNLIKELY(held.used); held.used--)
        give_back(held.used - 1);
}

static void remember(os_mutex *mutex)
{
    unsigned used = held.used;
    if (used < MAX_NESTING) {
        held.used = used + 1;
        held.mutexes[used] = mutex;
    }
}

static void forget(const os_mutex *mutex)
{
    for (unsigned i = held.used; i-- > 0;) {
        if (held.mutexes[i] == mutex) {
            held.mutexes[i] = NULL;
            break;
        }
    }
    while (held.used && !held.mutexes[held.used - 1])
        held.used--;
}

void os_mutex_lock(os_mutex *mutex)
{
    for (unsigned i = 0; i < held.used; i++) {
        if (held.mutexes[i] == mutex)
            give_back(i);
    }
    remember(mutex);
    pthread_mutex_lock(mutex);
}

void os_mutex_lock_unlisted(os_mutex *mutex)
{
    os_mutex_lock(mutex);
    forget(mutex);
}

bool os_mutex_try_lock(os_mutex *mutex)
{
    remember(mutex);
    bool is_taken = pthread_mutex_trylock(mutex) == 0;
    if (!is_taken)
        forget(mutex);
    return is_taken;
}

void os_mutex_unlock(os_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
    forget(mutex);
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
