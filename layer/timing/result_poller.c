#include "layer/timing/result_poller.h"

#include <stdlib.h>

#include "common/os/lock.h"
#include "common/os/process.h"
#include "common/os/thread.h"
#include "layer/timing/hardware_counters.h"
#include "layer/timing/result_reader.h"
#include "runtime/process/process.h"
#include "runtime/recorder/ticker.h"

static os_mutex all_queues_lock = OS_MUTEX_INIT;
static struct queue *all_queues;
static bool process_is_exiting; /* under that lock */
static atomic_bool any_queue_needs_host;

/* What becomes of submissions that have not been read. */
enum read_mode {
    READ_FINISHED,
    READ_ALL,  /* and count the unfinished as dropped */
    READ_NONE, /* count all as dropped, without a look at the driver's memory */
};

/* Only the last chance is worth a wait. */
static bool lock_for_reading(struct queue *queue, bool last)
{
    if (!last)
        return os_mutex_try_lock(&queue->read_lock);
    os_mutex_lock(&queue->read_lock);
    return true;
}

static void read_results(struct queue *queue, enum read_mode what, uint64_t overdue)
{
    if (!lock_for_reading(queue, what != READ_FINISHED))
        return;
    uint64_t submitted = atomic_load_explicit(&queue->submitted, memory_order_acquire);
    uint64_t next = atomic_load_explicit(&queue->read_count, memory_order_relaxed);
    for (; next < submitted; next++) {
        const struct submission *submission = queue_pending_at(queue, next);
        bool finished = what != READ_NONE && submission_is_finished(submission);
        if ((!finished || submission->awaits_counters) && what == READ_FINISHED && next >= overdue)
            break;
        result_reader_read(queue, submission, finished);
        atomic_store_explicit(&queue->read_count, next + 1, memory_order_release);
    }
    os_mutex_unlock(&queue->read_lock);
}

void result_poller_catch_up(struct queue *queue, uint64_t overdue)
{
    read_results(queue, READ_FINISHED, overdue);
}

static bool has_results_to_fetch(const struct queue *queue)
{
    return queue->needs_host || queue->device->counts_hardware;
}

/* Returns whether the submission has run. At the last, all have. */
static bool fetch_submission(struct queue *queue, struct submission *submission, bool last)
{
    if (queue->needs_host)
        return submission_fetch(submission, queue->device);
    if (!last && !submission_is_finished(submission))
        return false;
    /* Without a mark, the slots may still hold the values of their last use. */
    if (submission->awaits_counters && submission->results)
        hardware_counters_fetch(submission, queue->device);
    submission->awaits_counters = false;
    return true;
}

static void fetch_results(struct queue *queue, bool last)
{
    if (!has_results_to_fetch(queue) || !lock_for_reading(queue, last))
        return;
    uint64_t submitted = atomic_load_explicit(&queue->submitted, memory_order_acquire);
    uint64_t next = atomic_load_explicit(&queue->read_count, memory_order_relaxed);
    while (next < submitted && fetch_submission(queue, queue_pending_at(queue, next), last))
        next++;
    os_mutex_unlock(&queue->read_lock);
}

void result_poller_fetch(const struct device *device)
{
    if (!atomic_load_explicit(&any_queue_needs_host, memory_order_relaxed) ||
        !os_mutex_try_lock(&all_queues_lock))
        return;
    for (struct queue *queue = all_queues; queue; queue = queue->next) {
        if (queue->device == device)
            fetch_results(queue, false);
    }
    os_mutex_unlock(&all_queues_lock);
}

static void poll_all_queues(bool last)
{
    static os_once once = OS_ONCE_INIT;
    /* A capture layer below us watches mapped memory by making its pages fault. */
    os_run_once(&once, os_thread_allow_faults);
    os_mutex_lock(&all_queues_lock);
    for (struct queue *queue = all_queues; queue; queue = queue->next) {
        if (!process_is_exiting)
            read_results(queue, last ? READ_ALL : READ_FINISHED, 0);
        else if (last)
            read_results(queue, READ_NONE, 0);
    }
    os_mutex_unlock(&all_queues_lock);
}

/* Registered after the driver's exit handlers, so it runs before they unmap the results. */
static void poll_before_driver_exits(void)
{
    if (!recording_is_running())
        return;
    os_mutexes_release_abandoned();
    os_mutex_lock(&all_queues_lock);
    for (struct queue *queue = all_queues; queue; queue = queue->next) {
        if (queue->device->counts_hardware)
            fetch_results(queue, false);
        read_results(queue, READ_FINISHED, 0);
    }
    process_is_exiting = true;
    os_mutex_unlock(&all_queues_lock);
}

static void lock_all_queues(void)
{
    os_mutex_lock_unlisted(&all_queues_lock);
}

static void unlock_all_queues(void)
{
    os_mutex_unlock(&all_queues_lock);
}

static void start_polling(void)
{
    /* The ticker takes the layer's other locks only inside this one, so a child finds them free. */
    os_at_fork(lock_all_queues, unlock_all_queues, unlock_all_queues);
    atexit(poll_before_driver_exits);
    ticker_set_poller(API_VULKAN, poll_all_queues);
}

void result_poller_add_queue(struct queue *queue)
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, start_polling);
    if (has_results_to_fetch(queue))
        atomic_store_explicit(&any_queue_needs_host, true, memory_order_relaxed);
    os_mutex_lock(&all_queues_lock);
    queue->next = all_queues;
    all_queues = queue;
    os_mutex_unlock(&all_queues_lock);
}

void result_poller_remove_queue(struct queue *queue)
{
    os_mutex_lock(&all_queues_lock);
    struct queue **link = &all_queues;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    os_mutex_unlock(&all_queues_lock);

    fetch_results(queue, true);
    read_results(queue, READ_ALL, 0);
}
