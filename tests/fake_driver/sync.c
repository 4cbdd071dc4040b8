/* Fences, semaphores and events, and the host's waits for the GPU. */
#include <time.h>

#include "tests/fake_driver/driver.h"

/* What a wait for a lost device or a changed GPU speed takes at most to notice. */
#define LONGEST_SLEEP_NS (100 * NS_PER_MS)

VkResult wait_until(VkDevice device, condition *holds, const void *subject, uint64_t timeout_ns)
{
    uint64_t start = now_ns();
    uint64_t deadline = start + MIN(timeout_ns, UINT64_MAX - start);
    VkResult result;
    pthread_mutex_lock(&device->lock);
    for (;;) {
        uint64_t next = gpu_advance_locked(device);
        result = holds(subject) ? VK_SUCCESS : VK_TIMEOUT;
        if (device->lost)
            result = VK_ERROR_DEVICE_LOST;
        if (result != VK_TIMEOUT || now_ns() >= deadline)
            break;
        next = MIN(MIN(next, deadline), now_ns() + LONGEST_SLEEP_NS);
        pthread_cond_timedwait(&device->changed, &device->lock,
                               &(struct timespec){next / NS_PER_S, next % NS_PER_S});
    }
    pthread_mutex_unlock(&device->lock);
    return result;
}

static struct signal *signal_create(VkDevice device, uint64_t value, const char *made_by)
{
    struct signal *signal = object_create(device, sizeof *signal, made_by);
    signal->value = value;
    return signal;
}

void signal_set(VkDevice device, struct signal *signal, uint64_t value)
{
    pthread_mutex_lock(&device->lock);
    signal->value = value;
    signal->time_ns = now_ns();
    if (value)
        pthread_cond_broadcast(&device->changed);
    pthread_mutex_unlock(&device->lock);
}

static bool is_signalled(const void *signal)
{
    RULE(!((const struct object *)signal)->destroyed, "a destroyed fence or event is read");
    return ((const struct signal *)signal)->value;
}

COMMAND(VkResult, vkCreateFence, VkDevice device, const VkFenceCreateInfo *info,
        const VkAllocationCallbacks *allocator, VkFence *out)
{
    MAY_FAIL();
    *out = HANDLE(VkFence,
                  signal_create(device, info->flags & VK_FENCE_CREATE_SIGNALED_BIT, __func__));
    return VK_SUCCESS;
}

COMMAND(VkResult, vkResetFences, VkDevice device, uint32_t count, const VkFence *fences)
{
    for (uint32_t i = 0; i < count; i++) {
        RULE(!OBJECT(object, fences[i])->pending_uses, "the fence is in use");
        signal_set(device, OBJECT(signal, fences[i]), 0);
    }
    return VK_SUCCESS;
}

COMMAND(VkResult, vkWaitForFences, VkDevice device, uint32_t count, const VkFence *fences,
        VkBool32 all, uint64_t timeout_ns)
{
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        result = wait_until(device, is_signalled, OBJECT(signal, fences[i]), timeout_ns);
    return result;
}

COMMAND(VkResult, vkGetFenceStatus, VkDevice device, VkFence fence)
{
    VkResult result = vkWaitForFences(device, 1, &fence, true, 0);
    return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

COMMAND(VkResult, vkCreateSemaphore, VkDevice device, const VkSemaphoreCreateInfo *info,
        const VkAllocationCallbacks *allocator, VkSemaphore *out)
{
    MAY_FAIL();
    const VkSemaphoreTypeCreateInfo *type =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    struct signal *semaphore = signal_create(device, type ? type->initialValue : 0, __func__);
    semaphore->is_timeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    *out = HANDLE(VkSemaphore, semaphore);
    return VK_SUCCESS;
}

COMMAND(VkResult, vkSignalSemaphore, VkDevice device, const VkSemaphoreSignalInfo *info)
{
    signal_set(device, OBJECT(signal, info->semaphore), info->value);
    return VK_SUCCESS;
}

COMMAND(VkResult, vkCreateEvent, VkDevice device, const VkEventCreateInfo *info,
        const VkAllocationCallbacks *allocator, VkEvent *out)
{
    MAY_FAIL();
    struct signal *event = signal_create(device, 0, __func__);
    event->is_timeline = true; /* a wait leaves it set */
    *out = HANDLE(VkEvent, event);
    return VK_SUCCESS;
}

COMMAND(VkResult, vkSetEvent, VkDevice device, VkEvent event)
{
    signal_set(device, OBJECT(signal, event), 1);
    return VK_SUCCESS;
}

COMMAND(VkResult, vkResetEvent, VkDevice device, VkEvent event)
{
    signal_set(device, OBJECT(signal, event), 0);
    return VK_SUCCESS;
}

COMMAND(VkResult, vkGetEventStatus, VkDevice device, VkEvent event)
{
    VkResult result = wait_until(device, is_signalled, OBJECT(signal, event), 0);
    if (result < 0)
        return result;
    return result == VK_SUCCESS ? VK_EVENT_SET : VK_EVENT_RESET;
}

static bool is_idle(const void *queue)
{
    return ((const struct VkQueue_T *)queue)->operations.count == 0;
}

COMMAND(VkResult, vkQueueWaitIdle, VkQueue queue)
{
    RULE(!atomic_exchange_explicit(&queue->in_use, true, memory_order_acquire),
         "two threads use the queue at once");
    VkResult result = wait_until(queue->device, is_idle, queue, UINT64_MAX);
    atomic_store_explicit(&queue->in_use, false, memory_order_release);
    return result;
}

COMMAND(VkResult, vkDeviceWaitIdle, VkDevice device)
{
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < device->queue_count && result == VK_SUCCESS; i++)
        result = vkQueueWaitIdle(&device->queues[i]);
    return result;
}
