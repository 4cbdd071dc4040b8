#include "layer/queue_watch.h"

#include <signal.h>
#include <stdlib.h>

#include "layer/collect.h"
#include "runtime/recorder/recorder.h"
#include "runtime/recorder/ticker.h"

static pthread_mutex_t all_queues_lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue *all_queues;
static bool process_is_exiting; /* under that lock */
static atomic_bool any_queue_needs_host;

/* What becomes of submissions that have not been collected. */
enum collecting {
    COLLECT_FINISHED,
    COLLECT_ALL,  /* and count the unfinished as dropped */
    COLLECT_NONE, /* count all as dropped, without a look at the driver's memory */
};

/* Only the last chance is worth a wait. */
static bool lock_for_collecting(struct queue *queue, bool last)
{
    return (last ? pthread_mutex_lock : pthread_mutex_trylock)(&queue->collect_lock) == 0;
}

static void collect(struct queue *queue, enum collecting what, uint64_t overdue)
{
    if (!lock_for_collecting(queue, what != COLLECT_FINISHED))
        return;
    uint64_t submitted = atomic_load_explicit(&queue->submitted, memory_order_acquire);
    uint64_t next = atomic_load_explicit(&queue->collected, memory_order_relaxed);
    for (; next < submitted; next++) {
        bool finished =
            what != COLLECT_NONE && submission_is_finished(queue_pending_at(queue, next));
        if (!finished && what == COLLECT_FINISHED && next >= overdue)
            break;
        collect_submission(queue, queue_pending_at(queue, next), finished);
        atomic_store_explicit(&queue->collected, next + 1, memory_order_release);
    }
    pthread_mutex_unlock(&queue->collect_lock);
}

void queue_watch_catch_up(struct queue *queue, uint64_t overdue)
{
    collect(queue, COLLECT_FINISHED, overdue);
}

static void fetch_results(struct queue *queue, bool last)
{
    if (!queue->needs_host || !lock_for_collecting(queue, last))
        return;
    uint64_t submitted = atomic_load_explicit(&queue->submitted, memory_order_acquire);
    uint64_t next = atomic_load_explicit(&queue->collected, memory_order_relaxed);
    while (next < submitted && submission_fetch(queue_pending_at(queue, next), queue->device))
        next++;
    pthread_mutex_unlock(&queue->collect_lock);
}

void queue_watch_fetch(const struct device *device)
{
    if (!atomic_load_explicit(&any_queue_needs_host, memory_order_relaxed) ||
        pthread_mutex_trylock(&all_queues_lock) != 0)
        return;
    for (struct queue *queue = all_queues; queue; queue = queue->next) {
        if (queue->device == device)
            fetch_results(queue, false);
    }
    pthread_mutex_unlock(&all_queues_lock);
}

/* A capture layer below us watches mapped memory by making its pages fault. */
static void let_ticker_fault(void)
{
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

static void collect_all_queues(bool last)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, let_ticker_fault);
    pthread_mutex_lock(&all_queues_lock);
    for (struct queue *queue = all_queues; queue; queue = queue->next) {
        if (!process_is_exiting)
            collect(queue, last ? COLLECT_ALL : COLLECT_FINISHED, 0);
        else if (last)
            collect(queue, COLLECT_NONE, 0);
    }
    pthread_mutex_unlock(&all_queues_lock);
}

/* Registered after the driver's exit handlers, so it runs before they unmap the results. */
static void collect_before_driver_exits(void)
{
    if (!recorder_is_running())
        return;
    pthread_mutex_lock(&all_queues_lock);
    for (struct queue *queue = all_queues; queue; queue = queue->next)
        collect(queue, COLLECT_FINISHED, 0);
    process_is_exiting = true;
    pthread_mutex_unlock(&all_queues_lock);
}

static void lock_all_queues(void)
{
    pthread_mutex_lock(&all_queues_lock);
}

static void unlock_all_queues(void)
{
    pthread_mutex_unlock(&all_queues_lock);
}

static void start_watching(void)
{
    /* The ticker takes the layer's other locks only inside this one, so a child finds them free. */
    pthread_atfork(lock_all_queues, unlock_all_queues, unlock_all_queues);
    atexit(collect_before_driver_exits);
    ticker_set_poller(API_VULKAN, collect_all_queues);
}

void queue_watch_begin(struct queue *queue)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_watching);
    if (queue->needs_host)
        atomic_store_explicit(&any_queue_needs_host, true, memory_order_relaxed);
    pthread_mutex_lock(&all_queues_lock);
    queue->next = all_queues;
    all_queues = queue;
    pthread_mutex_unlock(&all_queues_lock);
}

void queue_watch_end(struct queue *queue)
{
    pthread_mutex_lock(&all_queues_lock);
    struct queue **link = &all_queues;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    pthread_mutex_unlock(&all_queues_lock);

    fetch_results(queue, true);
    collect(queue, COLLECT_ALL, 0);
}
