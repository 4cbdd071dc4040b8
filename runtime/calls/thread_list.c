#include "runtime/calls/thread_list.h"

#include <string.h>

#include "common/capture/records_wait.h"
#include "common/os/lock.h"
#include "common/os/memory.h"
#include "common/os/process.h"
#include "common/os/thread.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/process/clock.h"
#include "runtime/process/process.h"

/* Mapping a thread's memory and touching its pages costs more than starting the thread does. */
enum {
    MAX_SPARES = 2 * THREADS_KEPT_ENDED
};

/* Mapped rather than allocated: the pages of commands that a thread never calls cost nothing. */
struct thread_memory {
    struct thread thread;
    alignas(CACHE_LINE_SIZE) struct thread_recorded recorded;
};

_Thread_local struct thread *thread_current __attribute__((tls_model("initial-exec")));

static os_mutex lock = OS_MUTEX_INIT;
static struct thread *_Atomic first;
static atomic_uint count;
static atomic_uint ended_count; /* ever */
static uint32_t last_id;
static struct thread *spares;
static unsigned spare_count;
static os_exit_hook exit_hook;
static bool has_exit_hook;

static void note_exit(void *argument)
{
    struct thread *thread = argument;
    thread_callbacks.at_exit(thread);
    thread_current = NULL;
    os_current_thread_name(thread->end_name);
    thread_recorded_end(thread);
    atomic_store_explicit(&thread->ended, true, memory_order_release);
    unsigned ended = atomic_fetch_add_explicit(&ended_count, 1, memory_order_relaxed) + 1;
    if (ended % THREADS_KEPT_ENDED == 0)
        thread_callbacks.wake_ticker();
}

/* In a forked child the other threads are gone, and may have left with a lock. */
static void forget_threads_in_child(void)
{
    THREAD_FOR_EACH (thread) {
        if (thread != thread_current && !thread_has_ended(thread))
            recording_set_ended();
    }
    thread_current = NULL;
    atomic_store_explicit(&first, NULL, memory_order_relaxed);
    atomic_store_explicit(&count, 0, memory_order_relaxed);
    spares = NULL;
    spare_count = 0;
    lock = (os_mutex)OS_MUTEX_INIT;
    if (has_exit_hook)
        os_exit_hook_set(exit_hook, NULL);
}

static void install_hooks(void)
{
    has_exit_hook = os_exit_hook_create(&exit_hook, note_exit);
    os_at_fork(NULL, NULL, forget_threads_in_child);
}

/* All zero, or NULL. */
static struct thread_memory *take_memory(void)
{
    threads_lock();
    struct thread *spare = spares;
    if (spare) {
        spares = atomic_load_explicit(&spare->next, memory_order_relaxed);
        spare_count--;
    }
    threads_unlock();
    return spare ? (struct thread_memory *)spare : os_memory_reserve(sizeof(struct thread_memory));
}

static void give_back_locked(struct thread *thread)
{
    if (spare_count == MAX_SPARES) {
        os_memory_release(thread, sizeof(struct thread_memory));
        return;
    }
    thread_recorded_clear(thread);
    uint32_t used_count = atomic_load_explicit(&thread->used_count, memory_order_relaxed);
    for (uint32_t i = 0; i < used_count; i++)
        memset(&thread->calls[thread->used[i]], 0, sizeof *thread->calls);
    memset(thread, 0, offsetof(struct thread, slow_calls));
    atomic_init(&thread->next, spares);
    spares = thread;
    spare_count++;
}

struct thread *thread_attach(void)
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, install_hooks);
    unsigned attached = atomic_load_explicit(&count, memory_order_relaxed);
    if (!has_exit_hook || attached >= THREAD_LIMIT)
        return NULL;
    /* Only the ticker makes room by releasing threads that have ended. */
    if (attached >= THREAD_LIMIT / 4)
        thread_callbacks.start_recording();

    struct thread_memory *memory = take_memory();
    if (!memory)
        return NULL;
    struct thread *thread = &memory->thread;
    if (!os_exit_hook_set(exit_hook, thread)) {
        os_memory_release(memory, sizeof *memory);
        return NULL;
    }

    bool light = process_settings()->zones == ZONES_LIGHT;
    clock_init();
    thread->tid = os_current_thread();
    thread->recorded = &memory->recorded;
    thread->slow_call_ticks = clock_ns_to_ticks(NS_PER_MS);
    thread->short_call_ticks = clock_ns_to_ticks(SHORT_CALL_MIN_US * NS_PER_US);
    atomic_init(&thread->wants_light, light);
    atomic_init(&thread->light, light);
    thread_recorded_init(thread, atomic_load_explicit(&ended_count, memory_order_relaxed) >=
                                     THREADS_KEPT_ENDED);
    atomic_init(&thread->since_ticks, clock_ticks());

    threads_lock();
    thread->id = ++last_id;
    atomic_init(&thread->next, threads_first());
    atomic_store_explicit(&first, thread, memory_order_release);
    atomic_fetch_add_explicit(&count, 1, memory_order_relaxed);
    threads_unlock();
    thread_current = thread;
    if (light)
        thread_callbacks.wake_ticker();
    return thread;
}

void threads_lock(void)
{
    os_mutex_lock(&lock);
}

bool threads_try_lock(void)
{
    return os_mutex_try_lock(&lock);
}

void threads_unlock(void)
{
    os_mutex_unlock(&lock);
}

struct thread *threads_first(void)
{
    return atomic_load_explicit(&first, memory_order_acquire);
}

void thread_release_locked(struct thread *thread)
{
    struct thread *_Atomic *link = &first;
    while (atomic_load_explicit(link, memory_order_relaxed) != thread)
        link = &atomic_load_explicit(link, memory_order_relaxed)->next;
    atomic_store_explicit(link, atomic_load_explicit(&thread->next, memory_order_relaxed),
                          memory_order_release);
    atomic_fetch_sub_explicit(&count, 1, memory_order_relaxed);
    give_back_locked(thread);
}
