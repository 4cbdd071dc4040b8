#include "layer/objects/queue.h"

#include <stdlib.h>

#include "common/util/text.h"
#include "layer/timing/device_timing.h"
#include "layer/timing/result_poller.h"
#include "layer/timing/result_reader.h"
#include "runtime/gpu/gpu_spans.h"
#include "runtime/process/log.h"

enum {
    /* A fence takes a submit of its own, so one serves several submissions. */
    SUBMISSIONS_PER_FENCE = 8,
    MAX_UNREAD = 256,
    FIRST_CAPACITY = 1024,
    /* Only submits retire labels, and a queue that presents may never see one. */
    MAX_PENDING_FOR_LABELS = 8192,
    LOCK_PATIENCE_S = 2,
};

static void add_queue_locked(struct device *device, VkQueue handle, uint32_t family, uint32_t index)
{
    struct queue *queue = calloc(1, sizeof *queue);
    struct submission **pending = calloc(FIRST_CAPACITY, sizeof(struct submission *));
    struct result_reader *reader = result_reader_create(queue);
    if (!queue || !pending || !reader ||
        !handle_table_add_object(&device->queues, HANDLE_KEY(handle), queue)) {
        /* No buffer may get stamps that this queue could not reset. */
        atomic_store_explicit(&device->stamps_are_off, true, memory_order_relaxed);
        log_problem("GPU timing stops here: out of memory.");
        free(reader);
        free(pending);
        free(queue);
        return;
    }
    queue->reader = reader;
    queue->pending = pending;
    queue->pending_capacity = FIRST_CAPACITY;
    queue->device = device;
    queue->handle = handle;
    queue->family = family;
    queue->index = index;
    queue->stamp_ns = NOT_MEASURED;
    queue->needs_host = family_needs_host(&device->families[family]);
    queue->submit_lock = (os_mutex)OS_MUTEX_INIT_WITH_OWNER;
    queue->read_lock = (os_mutex)OS_MUTEX_INIT;
    submission_keep_spare(queue);
    result_poller_add_queue(queue);
}

void queue_track(struct device *device, VkQueue handle, uint32_t family, uint32_t index)
{
    if (!handle || family >= device->family_count)
        return;

    /* Two threads may ask for one queue at once. */
    static os_mutex lock = OS_MUTEX_INIT;
    os_mutex_lock(&lock);
    if (!queue_of(device, handle))
        add_queue_locked(device, handle, family, index);
    os_mutex_unlock(&lock);
}

static void retire_until(struct queue *queue, uint64_t end)
{
    for (; queue->retired < end; queue->retired++) {
        struct submission *submission = queue_pending_at(queue, queue->retired);
        queue->ring.freed = MAX(queue->ring.freed, submission->ring_end);
        submission_recycle(submission, queue);
    }
}

/*
 * A debug callback's exception, a longjmp or a signal handler's exit has left the last submit. If
 * that was in the middle of our own part, the queue's lists are not touched again.
 */
static void end_abandoned_submit(struct queue *queue)
{
    queue->is_torn |= !queue->is_in_driver;
    queue->is_in_driver = false;
    if (queue->is_torn)
        return;
    queue_expect_no_results(queue);
    queue_publish(queue);
}

/* A thread that has abandoned its submit keeps the lock, and cannot be told from a slow one. */
bool queue_lock(struct queue *queue)
{
    bool was_held = atomic_load_explicit(&queue->is_held, memory_order_relaxed);
    enum os_lock_result result =
        os_mutex_lock_within(&queue->submit_lock, was_held ? 0 : LOCK_PATIENCE_S);
    atomic_store_explicit(&queue->is_held, result == OS_LOCK_TIMED_OUT, memory_order_relaxed);
    if (result == OS_LOCK_ALREADY_OWNED)
        end_abandoned_submit(queue);
    if (result == OS_LOCK_TIMED_OUT) {
        log_problem("GPU timing stops here: another thread's submit has not returned, or was left "
                    "by an exception or a longjmp.");
    } else if (queue->is_torn) {
        os_mutex_unlock(&queue->submit_lock);
        log_problem("GPU timing stops here: a signal or a longjmp has left a submit half done.");
    } else {
        return true;
    }
    atomic_store_explicit(&queue->device->stamps_are_off, true, memory_order_relaxed);
    return false;
}

void queue_release(void *object)
{
    struct queue *queue = object;
    struct device *device = queue->device;
    if (os_mutex_try_lock(&queue->submit_lock))
        os_mutex_unlock(&queue->submit_lock);
    else
        end_abandoned_submit(queue);
    result_poller_remove_queue(queue);
    if (queue->is_torn)
        return;
    retire_until(queue, atomic_load_explicit(&queue->submitted, memory_order_relaxed));
    for (struct submission *spare = queue->spare_submissions, *next; spare; spare = next) {
        next = spare->next;
        submission_free(spare, queue);
    }
    if (queue->pool)
        device->next.vkDestroyCommandPool(device->handle, queue->pool, NULL);
    host_buffer_finish(&queue->ring.buffer, device);
    free(queue->reader);
    free(queue->pending);
    free(queue);
}

static void check_fences(struct queue *queue)
{
    const struct device *device = queue->device;
    for (uint64_t next = queue->proven; next < queue->unfenced; next++) {
        struct submission *submission = queue_pending_at(queue, next);
        if (!submission->fenced)
            continue;
        if (device->next.vkGetFenceStatus(device->handle, submission->fence) != VK_SUCCESS ||
            device->next.vkResetFences(device->handle, 1, &submission->fence) != VK_SUCCESS)
            return;
        submission->fenced = false;
        queue->proven = next + 1;
    }
}

/* Ahead of the program's submit, so whatever proves that finished also covers our fence. */
static void add_fence(struct queue *queue, uint64_t submitted)
{
    const struct device *device = queue->device;
    struct submission *newest = queue_pending_at(queue, submitted - 1);
    VkFenceCreateInfo info = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence = newest->fence;
    if (!fence && device->next.vkCreateFence(device->handle, &info, NULL, &fence) != VK_SUCCESS)
        return;
    newest->fence = fence;
    newest->fenced = device->next.vkQueueSubmit(queue->handle, 0, NULL, fence) == VK_SUCCESS;
    if (newest->fenced)
        queue->unfenced = submitted;
}

static void announce(struct queue *queue)
{
    const struct device *device = queue->device;
    const struct family *family = &device->families[queue->family];
    char name[48];
    text_print(name, sizeof name, "%s queue %u.%u",
               family->flags & VK_QUEUE_GRAPHICS_BIT  ? "graphics"
               : family->flags & VK_QUEUE_COMPUTE_BIT ? "compute"
                                                      : "transfer",
               queue->family, queue->index);
    queue->id = gpu_queue_announce((struct gpu_queue_record){
        .api = API_VULKAN,
        .name = name,
        .device = device->properties.deviceName,
        .software = device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
        .timed = !family->untimed_because,
        .calibrated = device->get_calibrated_timestamps != NULL,
    });
    if (family->untimed_because)
        log_note("GPU work on %s is not timed: %s.", name, family->untimed_because);
    device_timing_warn_of_tiles(device);
}

void queue_tidy(struct queue *queue)
{
    if (!queue->id)
        announce(queue);

    uint64_t submitted = atomic_load_explicit(&queue->submitted, memory_order_relaxed);
    uint64_t read_count = atomic_load_explicit(&queue->read_count, memory_order_acquire);
    bool filling = result_ring_is_filling(&queue->ring);
    result_poller_fetch(queue->device);
    /* Before the check: a capture layer shows results only from the next submit on. */
    uint64_t overdue = queue->needs_host ? 0 : queue->proven;
    check_fences(queue);
    if (read_count < queue->proven && (filling || queue->proven - read_count > MAX_UNREAD)) {
        result_poller_catch_up(queue, overdue);
        read_count = atomic_load_explicit(&queue->read_count, memory_order_acquire);
    }
    retire_until(queue, MIN(read_count, queue->proven));

    if (submitted - queue->unfenced >= (filling ? 1 : SUBMISSIONS_PER_FENCE))
        add_fence(queue, submitted);
}

static uint64_t prepared_number(const struct queue *queue, uint64_t index)
{
    return atomic_load_explicit(&queue->submitted, memory_order_relaxed) + index;
}

static uint64_t pending_count(const struct queue *queue)
{
    return prepared_number(queue, queue->prepared) - queue->retired;
}

/* No limit: each submission's slots need their reset, however many the program leaves pending. */
bool queue_make_room(struct queue *queue)
{
    if (pending_count(queue) < queue->pending_capacity)
        return true;
    size_t capacity = 2 * queue->pending_capacity;
    struct submission **pending =
        queue->is_lost ? NULL : calloc(capacity, sizeof(struct submission *));
    if (!pending)
        return false;
    for (uint64_t i = queue->retired; i < queue->retired + queue->pending_capacity; i++)
        pending[i & (capacity - 1)] = queue_pending_at(queue, i);

    os_mutex_lock(&queue->read_lock);
    free(queue->pending);
    queue->pending = pending;
    queue->pending_capacity = capacity;
    os_mutex_unlock(&queue->read_lock);
    return true;
}

void queue_prepare(struct queue *queue, struct submission *submission)
{
    submission->ring_end = queue->ring.taken;
    uint64_t number = prepared_number(queue, queue->prepared++);
    queue->pending[number & (queue->pending_capacity - 1)] = submission;
}

struct submission *queue_prepared_at(const struct queue *queue, uint64_t index)
{
    return queue_pending_at(queue, prepared_number(queue, index));
}

void queue_publish(struct queue *queue)
{
    atomic_store_explicit(&queue->submitted, prepared_number(queue, queue->prepared),
                          memory_order_release);
    queue->prepared = 0;
    arena_clear(&queue->scratch);
    submission_keep_spare(queue);
}

void queue_expect_no_results(struct queue *queue)
{
    for (uint64_t i = 0; i < queue->prepared; i++)
        queue_prepared_at(queue, i)->results = NULL;
}

static void publish_label_locked(struct queue *queue, struct command_log *command_log)
{
    bool has_room = pending_count(queue) < MAX_PENDING_FOR_LABELS && queue_make_room(queue);
    struct submission *submission = has_room ? submission_create(queue) : NULL;
    if (submission) {
        submission_add(submission, command_log);
        queue_prepare(queue, submission);
        queue_publish(queue);
    }
}

/* It keeps its order by going through the queue like a command buffer. */
void queue_label(struct device *device, VkQueue handle, const VkDebugUtilsLabelEXT *label)
{
    struct queue *queue = queue_of(device, handle);
    struct command_log *command_log =
        queue ? command_log_create(device, &device->families[queue->family]) : NULL;
    if (!command_log)
        return;
    struct logged_command logged = {LOGGED_POP_LABEL, NO_SLOT};
    if (label)
        logged = (struct logged_command){LOGGED_PUSH_LABEL, NO_SLOT,
                                         command_log_keep_label(command_log, label->pLabelName)};

    if (ARRAY_PUSH(&command_log->commands, logged) && queue_lock(queue)) {
        publish_label_locked(queue, command_log);
        os_mutex_unlock(&queue->submit_lock);
    }
    command_log_release(command_log);
}

static bool allocate_own_buffer(struct queue *queue, VkCommandBuffer *buffer)
{
    const struct device *device = queue->device;
    VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                         VK_COMMAND_POOL_CREATE_TRANSIENT_BIT |
                                             VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                         queue->family};
    VkCommandPool pool = queue->pool;
    if (!pool &&
        device->next.vkCreateCommandPool(device->handle, &pool_info, NULL, &pool) != VK_SUCCESS)
        return false;
    queue->pool = pool;

    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, pool,
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer allocated;
    /* The loader never saw this buffer, and the layers below find their state by its mark. */
    if (device->next.vkAllocateCommandBuffers(device->handle, &info, &allocated) != VK_SUCCESS ||
        device->set_loader_data(device->handle, allocated) != VK_SUCCESS)
        return false;
    *buffer = allocated;
    return true;
}

bool queue_begin_own_buffer(struct queue *queue, VkCommandBuffer *buffer)
{
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return (*buffer || allocate_own_buffer(queue, buffer)) &&
           queue->device->next.vkBeginCommandBuffer(*buffer, &info) == VK_SUCCESS;
}
