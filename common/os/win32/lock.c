#include "common/os/lock.h"

#include "common/os/clock.h"
#include "common/os/win32/convert.h"
#include "common/util/macros.h"

/* Windows' own locks have no time limit. */
enum {
    UNLOCKED,
    LOCKED,
    LOCKED_WITH_WAITERS
};

BOOLEAN NTAPI RtlDllShutdownInProgress(void);

static DWORD ms_until(uint64_t deadline_ns)
{
    uint64_t ms = (subtract_or_zero(deadline_ns, os_monotonic_ns()) + NS_PER_MS - 1) / NS_PER_MS;
    return (DWORD)MIN(ms, INFINITE - 1);
}

/* While the process detaches its libraries all other threads are dead, maybe with the lock. */
static bool wait_for(os_mutex *mutex, uint64_t deadline_ns)
{
    DWORD saved_error = GetLastError();
    bool is_taken;
    for (uint32_t contended = LOCKED_WITH_WAITERS;;) {
        is_taken =
            atomic_exchange_explicit(&mutex->state, contended, memory_order_acquire) == UNLOCKED ||
            RtlDllShutdownInProgress();
        DWORD ms = is_taken ? 0 : ms_until(deadline_ns);
        if (ms == 0)
            break;
        WaitOnAddress((void *)&mutex->state, &contended, sizeof contended, ms);
    }
    SetLastError(saved_error);
    return is_taken;
}

bool os_mutex_try_lock(os_mutex *mutex)
{
    uint32_t expected = UNLOCKED;
    return atomic_compare_exchange_strong_explicit(&mutex->state, &expected, LOCKED,
                                                   memory_order_acquire, memory_order_relaxed);
}

void os_mutex_lock(os_mutex *mutex)
{
    if (!os_mutex_try_lock(mutex))
        wait_for(mutex, INT64_MAX);
}

void os_mutex_lock_unlisted(os_mutex *mutex)
{
    os_mutex_lock(mutex);
}

/* Handlers of the console run on a thread of their own. */
void os_mutexes_release_abandoned(void)
{
}

void os_mutex_unlock(os_mutex *mutex)
{
    atomic_store_explicit(&mutex->owner, 0, memory_order_relaxed);
    if (atomic_exchange_explicit(&mutex->state, UNLOCKED, memory_order_release) != LOCKED)
        WakeByAddressSingle((void *)&mutex->state);
}

enum os_lock_result os_mutex_lock_within(os_mutex *mutex, unsigned seconds)
{
    if (atomic_load_explicit(&mutex->owner, memory_order_relaxed) == GetCurrentThreadId())
        return OS_LOCK_ALREADY_OWNED;
    if (!os_mutex_try_lock(mutex) && !wait_for(mutex, os_monotonic_ns() + seconds * NS_PER_S))
        return OS_LOCK_TIMED_OUT;
    atomic_store_explicit(&mutex->owner, GetCurrentThreadId(), memory_order_relaxed);
    return OS_LOCK_TAKEN;
}

static BOOL CALLBACK run_once(INIT_ONCE *once, void *run, void **context)
{
    (void)once, (void)context;
    ((void (*)(void))run)();
    return TRUE;
}

void os_run_once(os_once *once, void (*run)(void))
{
    InitOnceExecuteOnce((INIT_ONCE *)once, run_once, (void *)run, NULL);
}

/*
 * A plain wait ends at the system's tick, every 15.6 ms. Shortening that tick would change how the
 * program's own sleeps behave, which a timer of high resolution does not.
 */
void os_semaphore_init(os_semaphore *semaphore)
{
    enum {
        HIGH_RESOLUTION = 2
    };
    semaphore->count = CreateSemaphoreW(NULL, 0, LONG_MAX, NULL);
    semaphore->timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
}

void os_semaphore_post(os_semaphore *semaphore)
{
    ReleaseSemaphore(semaphore->count, 1, NULL);
}

void os_semaphore_wait(os_semaphore *semaphore)
{
    WaitForSingleObject(semaphore->count, INFINITE);
}

bool os_semaphore_wait_until(os_semaphore *semaphore, uint64_t deadline_ns)
{
    uint64_t left_ns = subtract_or_zero(deadline_ns, os_monotonic_ns());
    LARGE_INTEGER from_now = {.QuadPart = -(int64_t)(left_ns / 100 + 1)};
    if (left_ns == 0 || !SetWaitableTimer(semaphore->timer, &from_now, 0, NULL, NULL, FALSE))
        return WaitForSingleObject(semaphore->count, ms_until(deadline_ns)) == WAIT_OBJECT_0;
    HANDLE both[] = {semaphore->count, semaphore->timer};
    return WaitForMultipleObjects(COUNT_OF(both), both, FALSE, INFINITE) == WAIT_OBJECT_0;
}
