#include "runtime/process/own_threads.h"

#include <stdatomic.h>

#include "common/os/thread.h"

enum {
    MAX_OWN_THREADS = 8
};

static struct own_thread {
    struct os_thread thread;
    void (*run)(void);
    os_semaphore *wake; /* of a helper */
    _Atomic os_thread_id tid;
} threads[MAX_OWN_THREADS];

static os_mutex lock = OS_MUTEX_INIT;
static size_t started_count;
static atomic_uint alive_count;
static atomic_bool are_ending;

static void run_own_thread(struct os_thread *thread)
{
    struct own_thread *self = (struct own_thread *)thread;
    atomic_store_explicit(&self->tid, os_current_thread(), memory_order_relaxed);
    self->run();
    atomic_fetch_sub_explicit(&alive_count, 1, memory_order_relaxed);
}

bool own_thread_start_helper(const char *name, void (*run)(void), os_semaphore *wake)
{
    bool started = false;
    os_mutex_lock(&lock);
    if (started_count < MAX_OWN_THREADS && !(wake && own_threads_are_ending())) {
        threads[started_count].wake = wake;
        threads[started_count].thread = (struct os_thread){name, run_own_thread};
        threads[started_count].run = run;
        started = os_thread_start(&threads[started_count].thread);
    }
    started_count += started;
    atomic_fetch_add_explicit(&alive_count, started, memory_order_relaxed);
    os_mutex_unlock(&lock);
    return started;
}

bool own_thread_start(const char *name, void (*run)(void))
{
    return own_thread_start_helper(name, run, NULL);
}

void own_threads_end_helpers(void)
{
    os_mutex_lock(&lock);
    atomic_store(&are_ending, true);
    for (size_t i = 0; i < started_count; i++) {
        if (threads[i].wake)
            os_semaphore_post(threads[i].wake);
    }
    os_mutex_unlock(&lock);
}

bool own_threads_are_ending(void)
{
    return atomic_load(&are_ending);
}

unsigned own_thread_count(void)
{
    return atomic_load_explicit(&alive_count, memory_order_relaxed);
}

bool own_threads_are_busy(void)
{
    for (size_t i = 0; i < MAX_OWN_THREADS; i++) {
        os_thread_id tid = atomic_load_explicit(&threads[i].tid, memory_order_relaxed);
        if (tid && os_thread_is_ready(tid))
            return true;
    }
    return false;
}

void own_threads_join(void)
{
    os_mutex_lock(&lock);
    for (size_t i = 0; i < started_count; i++) {
        os_mutex_unlock(&lock);
        os_thread_join(&threads[i].thread);
        os_mutex_lock(&lock);
    }
    os_mutex_unlock(&lock);
}
