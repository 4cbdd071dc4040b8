/* Turns batches into a queue's operations, and checks what may share a batch. */
#include <signal.h>

#include "tests/fake_driver/driver.h"

struct batch {
    VkQueue queue;
    bool is_protected;
    bool suspends;        /* the pass in progress will be suspended */
    bool in_gap;          /* between a suspended pass and its resumption */
    operation_list waits; /* for semaphores, not yet in the queue */
};

static void enqueue(VkQueue queue, struct operation operation)
{
    operation_count_uses_locked(&operation, 1);
    operation_append(&queue->operations, operation);
}

static void enqueue_semaphore(VkQueue queue, enum operation_kind kind, VkSemaphore handle,
                              uint64_t value)
{
    struct signal *semaphore = OBJECT(signal, handle);
    enqueue(queue, (struct operation){kind, .target = semaphore,
                                      .value = semaphore->is_timeline ? value : 1});
}

static void add_wait(struct batch *batch, VkSemaphore handle, uint64_t value)
{
    struct signal *semaphore = OBJECT(signal, handle);
    struct operation wait = {OPERATION_WAIT, .target = semaphore,
                             .value = semaphore->is_timeline ? value : 1};
    if (config.late_waits)
        operation_append(&batch->waits, wait);
    else
        enqueue(batch->queue, wait);
}

static void enqueue_late_waits(struct batch *batch)
{
    ARRAY_FOR_EACH (wait, &batch->waits)
        enqueue(batch->queue, *wait);
    ARRAY_FINISH(&batch->waits);
}

static void follow_suspension(struct batch *batch, const struct operation *operation)
{
    bool begins = operation->kind == OPERATION_BEGIN_PASS;
    bool resumes = begins && operation->flags & VK_RENDERING_RESUMING_BIT;
    RULE(resumes || !batch->in_gap, "a command between a suspended pass and its resumption");
    RULE(!resumes || batch->in_gap, "a pass is resumed that this batch did not suspend");
    if (begins) {
        batch->suspends = operation->flags & VK_RENDERING_SUSPENDING_BIT;
        batch->in_gap = false;
    } else if (operation->kind == OPERATION_END_PASS) {
        batch->in_gap = batch->suspends;
    }
}

static void enqueue_buffer(struct batch *batch, VkCommandBuffer commands)
{
    bool is_protected = commands->pool->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT;
    RULE(commands->state == BUFFER_EXECUTABLE, "the command buffer is not executable");
    RULE(commands->pool->family == batch->queue->family, "the buffer is of another queue family");
    RULE(is_protected == batch->is_protected, "protected and ordinary work share a batch");
    RULE(!commands->pending_uses || commands->usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
         "the command buffer is pending twice");
    if (commands->usage & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)
        commands->state = BUFFER_INVALID;

    ARRAY_FOR_EACH (operation, &commands->operations) {
        if (operation->kind == OPERATION_EXECUTE) {
            enqueue_buffer(batch, operation->target);
        } else {
            follow_suspension(batch, operation);
            if (operation->kind == OPERATION_BARRIER || operation->kind == OPERATION_WORK)
                enqueue_late_waits(batch);
            enqueue(batch->queue, *operation);
        }
    }
    enqueue(batch->queue, (struct operation){OPERATION_RELEASE, .target = commands});
}

static void begin_submit(VkQueue queue)
{
    RULE(!atomic_exchange_explicit(&queue->in_use, true, memory_order_acquire),
         "two threads use the queue at once");
    pthread_mutex_lock(&queue->device->lock);
    if (queue->operations.count == 0)
        pthread_cond_broadcast(&queue->device->changed);
    enqueue(queue, (struct operation){OPERATION_START, .value = now_ns()});
}

static VkResult end_submit(VkQueue queue, VkFence handle)
{
    struct signal *fence = OBJECT(signal, handle);
    if (fence) {
        RULE(!fence->value && !fence->object.pending_uses, "the fence is signalled or in use");
        enqueue(queue, (struct operation){OPERATION_SIGNAL, SIGNAL_IS_FENCE, fence, .value = 1});
    }
    bool lost = queue->device->lost;
    if (lost)
        gpu_advance_locked(queue->device);
    pthread_mutex_unlock(&queue->device->lock);
    atomic_store_explicit(&queue->in_use, false, memory_order_release);
    return lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

static void enqueue_batch(VkQueue queue, const VkSubmitInfo *info)
{
    const VkTimelineSemaphoreSubmitInfo *values =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    const VkProtectedSubmitInfo *protection =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
    const VkDeviceGroupSubmitInfo *group =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
    RULE(!group || group->commandBufferCount == info->commandBufferCount,
         "the device masks do not match the command buffers");

    struct batch batch = {queue, protection && protection->protectedSubmit};
    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++)
        add_wait(&batch, info->pWaitSemaphores[i], values ? values->pWaitSemaphoreValues[i] : 1);
    for (uint32_t i = 0; i < info->commandBufferCount; i++)
        enqueue_buffer(&batch, info->pCommandBuffers[i]);
    enqueue_late_waits(&batch);
    RULE(!batch.in_gap, "a suspended pass is not resumed in its batch");
    for (uint32_t i = 0; i < info->signalSemaphoreCount; i++) {
        enqueue_semaphore(queue, OPERATION_SIGNAL, info->pSignalSemaphores[i],
                          values ? values->pSignalSemaphoreValues[i] : 1);
    }
}

COMMAND(VkResult, vkQueueSubmit, VkQueue queue, uint32_t count, const VkSubmitInfo *infos,
        VkFence fence)
{
    static atomic_uint submits;
    if (count && config.signal_in_submit &&
        atomic_fetch_add_explicit(&submits, 1, memory_order_relaxed) + 1 == config.signal_in_submit)
        raise(SIGUSR1);
    MAY_FAIL();
    begin_submit(queue);
    for (uint32_t i = 0; i < count; i++)
        enqueue_batch(queue, &infos[i]);
    return end_submit(queue, fence);
}

static void enqueue_semaphores(VkQueue queue, enum operation_kind kind,
                               const VkSemaphoreSubmitInfo *infos, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        enqueue_semaphore(queue, kind, infos[i].semaphore, infos[i].value);
}

COMMAND(VkResult, vkQueueSubmit2, VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos,
        VkFence fence)
{
    RULE(queue->device->synchronization2, "synchronization2 is not enabled");
    MAY_FAIL();
    begin_submit(queue);
    for (const VkSubmitInfo2 *info = infos; info < infos + count; info++) {
        struct batch batch = {queue, info->flags & VK_SUBMIT_PROTECTED_BIT};
        for (uint32_t i = 0; i < info->waitSemaphoreInfoCount; i++)
            add_wait(&batch, info->pWaitSemaphoreInfos[i].semaphore,
                     info->pWaitSemaphoreInfos[i].value);
        for (uint32_t i = 0; i < info->commandBufferInfoCount; i++)
            enqueue_buffer(&batch, info->pCommandBufferInfos[i].commandBuffer);
        enqueue_late_waits(&batch);
        RULE(!batch.in_gap, "a suspended pass is not resumed in its batch");
        enqueue_semaphores(queue, OPERATION_SIGNAL, info->pSignalSemaphoreInfos,
                           info->signalSemaphoreInfoCount);
    }
    return end_submit(queue, fence);
}

COMMAND(VkResult, vkQueuePresentKHR, VkQueue queue, const VkPresentInfoKHR *info)
{
    const VkPresentIdKHR *ids = chain_find(info->pNext, VK_STRUCTURE_TYPE_PRESENT_ID_KHR);
    RULE(!ids ||
             (ids->swapchainCount == info->swapchainCount && !chain_find(ids->pNext, ids->sType)),
         "the ids do not match the swapchains");
    begin_submit(queue);
    for (uint32_t i = 0; i < info->swapchainCount; i++)
        swapchain_number_present(queue->device, info->pSwapchains[i],
                                 ids ? ids->pPresentIds[i] : 0);
    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++)
        enqueue_semaphore(queue, OPERATION_WAIT, info->pWaitSemaphores[i], 1);
    for (uint32_t i = 0; i < info->swapchainCount; i++)
        enqueue(queue, (struct operation){OPERATION_PRESENT,
                                          .target = OBJECT(object, info->pSwapchains[i]),
                                          info->pImageIndices[i]});
    VkResult result = end_submit(queue, VK_NULL_HANDLE);
    for (uint32_t i = 0; i < info->swapchainCount; i++)
        swapchain_finish_present(queue->device, info->pSwapchains[i]);
    return result;
}
