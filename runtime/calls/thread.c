#include "runtime/calls/thread.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/calls/thread_snapshot.h"
#include "runtime/process/clock.h"
#include "runtime/recorder/recorder.h"
#include "runtime/zones/zone_timer.h"
#include "runtime/zones/zone_tree.h"

/* Mapped rather than allocated: the pages of commands that a thread never calls cost nothing. */
struct thread_memory {
    struct thread thread;
    alignas(CACHE_LINE_SIZE) struct thread_books books;
};

_Thread_local struct thread *thread_current __attribute__((tls_model("initial-exec")));

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct thread *_Atomic first;
static atomic_uint count;
static uint32_t last_id;
static pthread_key_t exit_key;
static bool has_exit_key;

static void note_exit(void *argument)
{
    struct thread *thread = argument;
    user_zones_end_all(thread);
    thread_current = NULL;
    prctl(PR_GET_NAME, thread->end_name);
    if (!procfs_thread_runnable_ns(thread->tid, &thread->end_runnable_ns))
        thread->end_runnable_ns = NOT_MEASURED;
    thread->end_running_ns = clock_thread_running_ns();
    thread->end_ns = clock_now_ns();
    atomic_store_explicit(&thread->ended, true, memory_order_release);
}

static void create_exit_key(void)
{
    has_exit_key = pthread_key_create(&exit_key, note_exit) == 0;
}

struct thread *thread_attach(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
    unsigned attached = atomic_load_explicit(&count, memory_order_relaxed);
    if (!has_exit_key || attached >= THREAD_LIMIT)
        return NULL;
    /* Only the ticker makes room by releasing threads that have ended. */
    if (attached >= THREAD_LIMIT / 4)
        recorder_start();

    struct thread_memory *memory = mmap(NULL, sizeof *memory, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    struct thread *thread = &memory->thread;
    if (pthread_setspecific(exit_key, thread) != 0) {
        munmap(memory, sizeof *memory);
        return NULL;
    }

    bool light = recorder_settings()->zones == ZONES_LIGHT;
    clock_init();
    thread->tid = (pid_t)syscall(SYS_gettid);
    thread->books = &memory->books;
    thread->slow_call_ticks = clock_ns_to_ticks(NS_PER_MS);
    atomic_init(&thread->wants_light, light);
    atomic_init(&thread->light, light);
    books_open(thread);
    atomic_init(&thread->since_ticks, clock_ticks());

    threads_lock();
    thread->id = ++last_id;
    atomic_init(&thread->next, threads_first());
    atomic_store_explicit(&first, thread, memory_order_release);
    atomic_fetch_add_explicit(&count, 1, memory_order_relaxed);
    threads_unlock();
    return thread_current = thread;
}

void threads_lock(void)
{
    pthread_mutex_lock(&lock);
}

bool threads_try_lock(void)
{
    return pthread_mutex_trylock(&lock) == 0;
}

void threads_unlock(void)
{
    pthread_mutex_unlock(&lock);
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
    user_tree_destroy(user_tree_of(thread));
    munmap(thread, sizeof(struct thread_memory));
}

bool threads_others_exist(void)
{
    THREAD_FOR_EACH (thread) {
        if (thread != thread_current && !thread_has_ended(thread))
            return true;
    }
    return false;
}

void threads_forget(void)
{
    thread_current = NULL;
    atomic_store_explicit(&first, NULL, memory_order_relaxed);
    atomic_store_explicit(&count, 0, memory_order_relaxed);
    pthread_mutex_init(&lock, NULL);
    if (has_exit_key)
        pthread_setspecific(exit_key, NULL);
}

/* The thread sets its path before it looks for requests, so with this order none is missed. */
static void divert(struct thread *thread)
{
    atomic_store_explicit(&thread->path, ZONE_GENERAL, memory_order_seq_cst);
}

void thread_request_attention(struct thread *thread)
{
    atomic_store_explicit(&thread->wants_attention, true, memory_order_seq_cst);
    divert(thread);
}

void thread_request_light(struct thread *thread, bool light)
{
    atomic_store_explicit(&thread->wants_light, light, memory_order_seq_cst);
    divert(thread);
}
