/* Runs the queues' operations in the order of their times, up to the present. */
#include <stdio.h>
#include <string.h>

#include "tests/fake_driver/driver.h"

/* From a submit until an idle queue starts on it. */
#define LATENCY_NS (20 * NS_PER_US)

void operation_count_uses_locked(const struct operation *operation, int change)
{
    struct object *objects[] = {operation->target, (struct object *)operation->buffer};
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

/* When the queue's next operation can run, or UINT64_MAX. */
static uint64_t next_time(VkQueue queue)
{
    if (queue->done == queue->operations.count)
        return UINT64_MAX;
    const struct operation *next = &queue->operations.items[queue->done];
    if (next->kind == OPERATION_START)
        return MAX(queue->time_ns, next->value + LATENCY_NS);
    if (next->kind == OPERATION_WAIT) {
        const struct signal *signal = next->target;
        return signal->value < next->value ? UINT64_MAX : MAX(queue->time_ns, signal->time_ns);
    }
    return queue->time_ns;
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
    queue->time_ns += work->value * NS_PER_US;
    queue->vertices += work->count;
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
        query_run_locked(queue, operation);
        queue->time_ns += (uint64_t)config.flush_us * NS_PER_US;
        break;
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
    default:
        break;
    }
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
            for (VkQueue queue = device->queues; queue < end; queue++)
                forget_done(queue);
            return time;
        }
        earliest->time_ns = time;
        run(earliest, &earliest->operations.items[earliest->done]);
        retire_next(earliest);
    }
    for (VkQueue queue = device->queues; queue < end; queue++) {
        while (queue->operations.count)
            retire_next(queue);
    }
    return UINT64_MAX;
}
