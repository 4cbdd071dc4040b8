/*
 * A queue's submissions, in order. The program's submits add and retire them, and result_poller.h
 * reads their results in between.
 */
#pragma once

#include "common/os/lock.h"
#include "common/util/arena.h"
#include "layer/dispatch/device.h"
#include "layer/timing/result_ring.h"
#include "layer/timing/submission.h"
#include "runtime/gpu/label_stack.h"

struct queue {
    struct device *device;
    VkQueue handle;
    uint32_t family;
    uint32_t index;
    uint32_t id;     /* in the capture; 0 until its first submit */
    bool needs_host; /* to reset its slots and fetch their results */
    struct queue *next;

    /* Held around a submit. Only a queue that synchronises itself sees two at once. */
    os_mutex submit_lock;
    atomic_bool is_held; /* the last wait for that lock was in vain */
    VkCommandPool pool;
    struct result_ring ring;
    struct submission *spare_submissions;
    struct arena scratch; /* for the submit in progress, */
    uint64_t prepared;    /* and how many submissions it has put behind the submitted ones */
    uint64_t retired;
    uint64_t proven;           /* the submissions before this one are known to be done */
    uint64_t unfenced;         /* the first that no fence covers */
    uint32_t since_own_stamps; /* submissions with a head */
    bool has_timed_itself;
    bool is_lost;
    volatile bool is_in_driver; /* with the program's submit; a signal handler's exit reads it */
    bool is_torn;

    os_mutex read_lock;
    struct result_reader *reader;
    struct label_stack labels;
    uint64_t stamp_ns; /* the least that one was seen to take, or NOT_MEASURED */

    _Atomic uint64_t submitted;
    _Atomic uint64_t read_count;
    struct submission **pending; /* a ring, which grows under both locks */
    size_t pending_capacity;     /* a power of two */
};

static inline struct queue *queue_of(const struct device *device, VkQueue handle)
{
    return handle_table_find(&device->queues, HANDLE_KEY(handle)).object;
}

/* Needs one of the two locks. */
static inline struct submission *queue_pending_at(const struct queue *queue, uint64_t number)
{
    return queue->pending[number & (queue->pending_capacity - 1)];
}

void queue_track(struct device *device, VkQueue handle, uint32_t family, uint32_t index);

/* For vkDestroyDevice, when the program's work has ended. */
void queue_release(void *object);

/* Opens a label, or with NULL closes one. */
void queue_label(struct device *device, VkQueue handle, const VkDebugUtilsLabelEXT *label);

/* Takes the submit lock, which the rest need. If another thread keeps it, ends the GPU's timing. */
bool queue_lock(struct queue *queue);

/* Frees what finished submissions hold, and fences the others now and then. Never waits. */
void queue_tidy(struct queue *queue);

/* Makes room to prepare another submission. Publishing hands those to the poller. */
bool queue_make_room(struct queue *queue);
void queue_prepare(struct queue *queue, struct submission *submission);
void queue_publish(struct queue *queue);

/* For prepared submissions that may or may not run. They will be counted as dropped. */
void queue_expect_no_results(struct queue *queue);

struct submission *queue_prepared_at(const struct queue *queue, uint64_t index);

/* Begins one of the layer's command buffers, which it allocates if that is NULL. */
bool queue_begin_own_buffer(struct queue *queue, VkCommandBuffer *buffer);
