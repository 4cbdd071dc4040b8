#include "layer/objects/buffer_work.h"

#include <stdlib.h>

#include "common/os/process.h"
#include "layer/objects/command_buffer.h"
#include "runtime/calls/thread_work.h"
#include "runtime/process/process.h"
#include "runtime/recorder/frame_ends.h"

static os_mutex lock = OS_MUTEX_INIT;
static struct buffer_work *spares;

/* In a forked child, a thread that has gone may hold the lock. */
static void forget_spares_in_child(void)
{
    lock = (os_mutex)OS_MUTEX_INIT;
    spares = NULL;
}

static void watch_for_fork(void)
{
    os_at_fork(NULL, NULL, forget_spares_in_child);
}

struct buffer_work *buffer_work_create(VkCommandBuffer handle)
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, watch_for_fork);
    os_mutex_lock(&lock);
    struct buffer_work *created = spares;
    if (created)
        spares = created->next_spare;
    os_mutex_unlock(&lock);

    if (!created && !(created = malloc(sizeof *created)))
        return NULL;
    created->work = (struct frame_work_record){0};
    atomic_store_explicit(&created->handle, handle, memory_order_relaxed);
    return created;
}

void buffer_work_release(struct buffer_work *work)
{
    if (!work)
        return;
    atomic_store_explicit(&work->handle, NULL, memory_order_relaxed);
    os_mutex_lock(&lock);
    work->next_spare = spares;
    spares = work;
    os_mutex_unlock(&lock);
}

static struct buffer_work *find(const struct device *device, VkCommandBuffer handle)
{
    const struct command_buffer *buffer = command_buffer_of(device, handle);
    return buffer ? buffer->work : NULL;
}

static void add_buffer(struct frame_work_record *sum, const struct device *device,
                       VkCommandBuffer handle)
{
    const struct buffer_work *buffer = find(device, handle);
    if (buffer)
        frame_work_add(sum, buffer->work);
}

void buffer_work_begin(struct device *device, VkCommandBuffer handle)
{
    struct buffer_work *buffer = find(device, handle);
    if (buffer)
        buffer->work = (struct frame_work_record){0};
}

void buffer_work_add_draws(struct device *device, VkCommandBuffer handle, uint32_t command,
                           uint32_t draws)
{
    call_timer_add_draws(command, draws);
    struct buffer_work *buffer = find(device, handle);
    if (!buffer)
        return;
    buffer->work.draws += MAX(draws, 1);
    /* A draw that is timed always takes its wrapper. */
    if (thread_current && !device->times_draws)
        thread_current->last_buffer_work = buffer;
}

void buffer_work_add_secondaries(struct device *device, VkCommandBuffer handle, uint32_t count,
                                 const VkCommandBuffer *secondaries)
{
    struct buffer_work *buffer = find(device, handle);
    for (uint32_t i = 0; buffer && i < count; i++)
        add_buffer(&buffer->work, device, secondaries[i]);
}

void buffer_work_add_bytes(struct device *device, VkCommandBuffer handle, uint32_t command,
                           uint64_t bytes)
{
    call_timer_add_bytes(command, bytes);
    bool reads_back = command_get(command)->stage == STAGE_READBACK;
    struct frame_work_record work = {0, reads_back ? 0 : bytes, reads_back ? bytes : 0};
    struct buffer_work *buffer = find(device, handle);
    if (buffer)
        frame_work_add(&buffer->work, work);
    else if (!handle)
        thread_work_submit(work);
}

struct submitted_work buffer_work_of_batches(const struct device *device, uint32_t count,
                                             const VkSubmitInfo *batches)
{
    struct submitted_work submitted = {0};
    for (uint32_t batch = 0; batch < count; batch++) {
        submitted.has_buffers |= batches[batch].commandBufferCount > 0;
        for (uint32_t i = 0; i < batches[batch].commandBufferCount; i++)
            add_buffer(&submitted.work, device, batches[batch].pCommandBuffers[i]);
    }
    return submitted;
}

struct submitted_work buffer_work_of_batches2(const struct device *device, uint32_t count,
                                              const VkSubmitInfo2 *batches)
{
    struct submitted_work submitted = {0};
    for (uint32_t batch = 0; batch < count; batch++) {
        submitted.has_buffers |= batches[batch].commandBufferInfoCount > 0;
        for (uint32_t i = 0; i < batches[batch].commandBufferInfoCount; i++)
            add_buffer(&submitted.work, device,
                       batches[batch].pCommandBufferInfos[i].commandBuffer);
    }
    return submitted;
}

void buffer_work_submitted(struct device *device, VkQueue queue,
                           const struct submitted_work *submitted)
{
    if (!submitted->has_buffers)
        return;
    thread_work_submit(submitted->work);
    if (frame_ends_are_at(FRAME_END_SUBMIT))
        frame_ends_hand_over(HANDLE_KEY(queue));
    else if (frame_ends_are_at(FRAME_END_FLUSH))
        atomic_store_explicit(&device->has_unfinished_work, true, memory_order_relaxed);
}

void buffer_work_finished(struct device *device)
{
    if (atomic_exchange_explicit(&device->has_unfinished_work, false, memory_order_relaxed))
        frame_ends_hand_over(HANDLE_KEY(device->handle));
}
