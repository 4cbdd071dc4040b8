/* Runs the queues' operations in the order of their times, up to the present. */
#include <stdio.h>
#include <string.h>

#include "tests/fake_driver/driver.h"

/* From a submit until an idle queue starts on it. */
#define LATENCY_NS (20 * NS_PER_US)

void operation_count_uses_locked(const struct operation *operation, int change)
{
    struct object *objects[] = {operation->target, (struct object *)operation->buffer};
    if (operation->kind == OPERATION_PRESENT)
        return;
    if (operation->kind == OPERATION_RELEASE) {
        ((VkCommandBuffer)operation->target)->pending_uses += change;
        return;
    }
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        if (objects[i]) {
            RULE(change < 0 || !objects[i]->destroyed, "a destroyed object is submitted");
            objects[i]->pending_uses += change;
        }
    }
}

/* When it can run on a queue that is free from `free_ns` on, or UINT64_MAX. */
static uint64_t start_time(const struct operation *operation, uint64_t free_ns)
{
    if (operation->kind == OPERATION_START)
        return MAX(free_ns, operation->value + LATENCY_NS);
    if (operation->kind == OPERATION_WAIT) {
        const struct signal *signal = operation->target;
        return signal->value < operation->value ? UINT64_MAX : MAX(free_ns, signal->time_ns);
    }
    return free_ns;
}

static uint64_t duration_ns(VkDevice device, const struct operation *operation)
{
    switch (operation->kind) {
    case OPERATION_WORK:
        return (uint64_t)((double)operation->value * device->slowdown * NS_PER_US);
    case OPERATION_BARRIER:
        if (operation->flags & VK_PIPELINE_STAGE_HOST_BIT)
            return 0;
        return (uint64_t)(config.barrier_us * device->slowdown * NS_PER_US);
    case OPERATION_TIMESTAMP:
        return (uint64_t)((config.flush_us + config.stamp_us) * NS_PER_US);
    case OPERATION_COPY_QUERIES:
        return (uint64_t)(config.query_copy_us * NS_PER_US);
    default:
        return 0;
    }
}

static uint64_t next_time(VkQueue queue)
{
    if (queue->done == queue->operations.count)
        return UINT64_MAX;
    return start_time(&queue->operations.items[queue->done], queue->time_ns);
}

/* When the queue next signals, presents, stops or runs empty. Until then no wait can end. */
static uint64_t next_event_time(VkQueue queue)
{
    uint64_t event_ns = UINT64_MAX, free_ns = queue->time_ns;
    for (size_t i = queue->done; i < queue->operations.count; i++) {
        const struct operation *operation = &queue->operations.items[i];
        uint64_t start_ns = start_time(operation, free_ns);
        if (start_ns == UINT64_MAX)
            break;
        event_ns = start_ns;
        if (operation->kind == OPERATION_SIGNAL || operation->kind == OPERATION_PRESENT ||
            (operation->kind == OPERATION_WORK && operation->value == HANG_US))
            break;
        free_ns = start_ns + duration_ns(queue->device, operation);
    }
    return event_ns;
}

/* As i915 does, which lowers the clock of a GPU that has time to spare. */
void gpu_govern_locked(VkDevice device, uint64_t time_ns)
{
    const double max_slowdown = 2;
    const uint64_t interval_ns = 100 * NS_PER_MS;
    uint64_t busy_ns = device->work_ns + device->barriers_ns;
    if (!config.target_busy || time_ns < device->governed_ns + interval_ns ||
        busy_ns == device->governed_busy_ns)
        return;
    double busy =
        (double)(busy_ns - device->governed_busy_ns) / (double)(time_ns - device->governed_ns);
    device->slowdown = MIN(MAX(device->slowdown * config.target_busy / busy, 1), max_slowdown);
    device->governed_ns = time_ns;
    device->governed_busy_ns = busy_ns;
}

static void write_buffer(const struct operation *operation)
{
    static atomic_uint fills;
    const struct buffer *source = operation->target;
    uint8_t *to = operation->buffer->bytes + operation->offset;
    if (operation->offset + operation->count > operation->buffer->size) {
        violation(__func__, "a write past the end of a buffer");
    } else if (source) {
        memmove(to, source->bytes + operation->value, operation->count);
    } else if (atomic_fetch_add_explicit(&fills, 1, memory_order_relaxed) + 1 != config.lost_fill) {
        /* The host may poll such a word, and ThreadSanitizer sees this GPU as a thread. */
        for (uint32_t i = 0; i < operation->count / sizeof(uint32_t); i++)
            atomic_store_explicit((_Atomic uint32_t *)to + i, operation->value,
                                  memory_order_release);
    }
}

static void run_work(VkQueue queue, const struct operation *work)
{
    if (config.trace && work->flags & VK_QUEUE_COMPUTE_BIT)
        printf("= started_ms %f\n", (double)queue->time_ns / NS_PER_MS);
    if (work->value == HANG_US)
        queue->device->lost = true;
    queue->vertices += work->count;
    queue->work_us += work->value;
}

static void run(VkQueue queue, const struct operation *operation)
{
    struct signal *signal = operation->target;
    switch (operation->kind) {
    case OPERATION_WORK:
        run_work(queue, operation);
        break;
    case OPERATION_BARRIER:
        queue->barrier_number++;
        if (operation->flags & VK_PIPELINE_STAGE_HOST_BIT)
            queue->unflushed_results = false;
        break;
    case OPERATION_FILL:
    case OPERATION_COPY:
        write_buffer(operation);
        break;
    case OPERATION_TIMESTAMP:
    case OPERATION_RESET_QUERIES:
    case OPERATION_COPY_QUERIES:
    case OPERATION_BEGIN_QUERY:
    case OPERATION_END_QUERY:
        query_run_locked(queue, operation);
        break;
    case OPERATION_SIGNAL:
        RULE(operation->flags != SIGNAL_IS_FENCE || !queue->unflushed_results,
             "a fence follows copied results without a barrier for the host");
        signal->value = operation->value;
        signal->time_ns = queue->time_ns;
        break;
    case OPERATION_WAIT:
        if (!signal->is_timeline)
            signal->value = 0;
        break;
    case OPERATION_PRESENT:
        swapchain_run_present_locked(queue, operation);
        break;
    default:
        break;
    }
}

static void take_time(VkQueue queue, const struct operation *operation)
{
    VkDevice device = queue->device;
    uint64_t ns = duration_ns(device, operation);
    queue->time_ns += ns;
    if (operation->kind == OPERATION_WORK)
        device->work_ns += ns;
    else if (operation->kind == OPERATION_BARRIER)
        device->barriers_ns += ns;
    else
        device->queries_ns += ns;
}

static void retire_next(VkQueue queue)
{
    operation_count_uses_locked(&queue->operations.items[queue->done], -1);
    if (++queue->done == queue->operations.count)
        queue->done = queue->operations.count = 0;
}

/* A program with frames in flight never lets a queue run empty. */
static void forget_done(VkQueue queue)
{
    operation_list *list = &queue->operations;
    if (queue->done > list->count / 2) {
        list->count -= queue->done;
        memmove(list->items, list->items + queue->done, list->count * sizeof *list->items);
        queue->done = 0;
    }
}

uint64_t gpu_advance_locked(VkDevice device)
{
    VkQueue end = device->queues + device->queue_count;
    for (uint64_t now = now_ns(); !device->lost;) {
        VkQueue earliest = device->queues;
        for (VkQueue queue = device->queues + 1; queue < end; queue++)
            earliest = next_time(queue) < next_time(earliest) ? queue : earliest;
        uint64_t time = next_time(earliest);
        if (time > now) {
            uint64_t event_ns = UINT64_MAX;
            for (VkQueue queue = device->queues; queue < end; queue++) {
                forget_done(queue);
                event_ns = MIN(event_ns, next_event_time(queue));
            }
            return event_ns;
        }
        earliest->time_ns = time;
        run(earliest, &earliest->operations.items[earliest->done]);
        take_time(earliest, &earliest->operations.items[earliest->done]);
        retire_next(earliest);
    }
    for (VkQueue queue = device->queues; queue < end; queue++) {
        while (queue->operations.count)
            retire_next(queue);
    }
    return UINT64_MAX;
}
