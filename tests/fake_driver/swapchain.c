/* A swapchain that shows nothing, but holds each image for as long as a display would. */
#include <time.h>

#include "tests/fake_driver/driver.h"

enum {
    MIN_IMAGES = 2,
    USUAL_IMAGES = 3,
    MAX_IMAGES = 8,
    KEPT_PRESENTS = 64,
};

#define NOT_KNOWN UINT64_MAX

/* Its images are acquired in turn. One is free again when the next replaces it on the display. */
struct swapchain {
    struct object object;
    struct object images[MAX_IMAGES];
    uint64_t free_ns[MAX_IMAGES];
    uint32_t image_count;
    bool is_fifo;
    uint32_t next_image;
    uint32_t shown_image;
    uint64_t presents_called, presents_run;
    uint64_t shown_ns, shown_before_ns; /* of the last two presents that have run */
    struct numbered_present {
        uint64_t id, shown_ns;
    } presents[KEPT_PRESENTS];
    uint64_t last_id;
    atomic_bool is_retired;
    atomic_int waiters;
};

COMMAND(VkResult, vkCreateHeadlessSurfaceEXT, VkInstance instance,
        const VkHeadlessSurfaceCreateInfoEXT *info, const VkAllocationCallbacks *allocator,
        VkSurfaceKHR *out)
{
    *out = HANDLE(VkSurfaceKHR, instance);
    return VK_SUCCESS;
}

COMMAND(VkResult, vkCreateXlibSurfaceKHR, VkInstance instance,
        const VkXlibSurfaceCreateInfoKHR *info, const VkAllocationCallbacks *allocator,
        VkSurfaceKHR *out)
{
    *out = HANDLE(VkSurfaceKHR, instance);
    return VK_SUCCESS;
}

COMMAND(void, vkDestroySurfaceKHR, VkInstance instance, VkSurfaceKHR surface,
        const VkAllocationCallbacks *allocator)
{
}

COMMAND(VkResult, vkGetPhysicalDeviceSurfaceCapabilitiesKHR, VkPhysicalDevice physical,
        VkSurfaceKHR surface, VkSurfaceCapabilitiesKHR *capabilities)
{
    *capabilities = (VkSurfaceCapabilitiesKHR){
        .minImageCount = MIN_IMAGES,
        .maxImageCount = MAX_IMAGES,
        .currentExtent = {64, 64},
        .supportedUsageFlags =
            VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
    };
    return VK_SUCCESS;
}

COMMAND(VkResult, vkGetPhysicalDeviceSurfacePresentModesKHR, VkPhysicalDevice physical,
        VkSurfaceKHR surface, uint32_t *count, VkPresentModeKHR *out)
{
    static const VkPresentModeKHR modes[] = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_MAILBOX_KHR,
                                             VK_PRESENT_MODE_IMMEDIATE_KHR};
    return enumerate(count, out, modes, COUNT_OF(modes), sizeof *out);
}

static void retire(struct swapchain *swapchain)
{
    if (swapchain) {
        swapchain->is_retired = true;
        RULE(swapchain->waiters == 0, "a thread is waiting for one of its presents");
    }
}

COMMAND(void, vkDestroySwapchainKHR, VkDevice device, VkSwapchainKHR handle,
        const VkAllocationCallbacks *allocator)
{
    retire(OBJECT(swapchain, handle));
    object_destroy(device, OBJECT(object, handle));
}

COMMAND(VkResult, vkCreateSwapchainKHR, VkDevice device, const VkSwapchainCreateInfoKHR *info,
        const VkAllocationCallbacks *allocator, VkSwapchainKHR *out)
{
    retire(OBJECT(swapchain, info->oldSwapchain));
    struct swapchain *swapchain = object_create(device, sizeof *swapchain, __func__);
    swapchain->image_count =
        info->minImageCount < MIN_IMAGES ? USUAL_IMAGES : MIN(info->minImageCount, MAX_IMAGES);
    swapchain->is_fifo = config.refresh_hz && info->presentMode == VK_PRESENT_MODE_FIFO_KHR;
    *out = HANDLE(VkSwapchainKHR, swapchain);
    return VK_SUCCESS;
}

COMMAND(VkResult, vkGetSwapchainImagesKHR, VkDevice device, VkSwapchainKHR handle, uint32_t *count,
        VkImage *out)
{
    struct swapchain *swapchain = OBJECT(swapchain, handle);
    VkImage images[MAX_IMAGES];
    for (size_t i = 0; i < MAX_IMAGES; i++)
        images[i] = HANDLE(VkImage, &swapchain->images[i]);
    return enumerate(count, out, images, swapchain->image_count, sizeof *out);
}

static uint64_t refresh_ns(void)
{
    return (uint64_t)(NS_PER_S / config.refresh_hz);
}

COMMAND(VkResult, vkGetRefreshCycleDurationGOOGLE, VkDevice device, VkSwapchainKHR handle,
        VkRefreshCycleDurationGOOGLE *cycle)
{
    RULE(device->display_timing, "display timing is not enabled");
    cycle->refreshDuration = config.refresh_hz ? refresh_ns() : 0;
    return VK_SUCCESS;
}

void swapchain_run_present_locked(VkQueue queue, const struct operation *present)
{
    struct swapchain *swapchain = present->target;
    uint64_t shown_ns = queue->time_ns;
    if (swapchain->is_fifo)
        shown_ns = (MAX(shown_ns, swapchain->shown_ns) / refresh_ns() + 1) * refresh_ns();
    swapchain->presents[swapchain->presents_run % KEPT_PRESENTS].shown_ns = shown_ns;
    if (swapchain->presents_run++ > 0)
        swapchain->free_ns[swapchain->shown_image] = shown_ns;
    swapchain->shown_image = present->first;
    swapchain->shown_before_ns = swapchain->shown_ns;
    swapchain->shown_ns = shown_ns;
    gpu_govern_locked(queue->device, queue->time_ns);
}

void swapchain_number_present(VkDevice device, VkSwapchainKHR handle, uint64_t id)
{
    struct swapchain *swapchain = OBJECT(swapchain, handle);
    RULE(!id || (device->present_ids && id > swapchain->last_id),
         "ids are not enabled, or do not grow");
    swapchain->last_id = MAX(id, swapchain->last_id);
    swapchain->presents[swapchain->presents_called % KEPT_PRESENTS] =
        (struct numbered_present){id, NOT_KNOWN};
}

static uint64_t find_shown_ns(VkDevice device, const struct swapchain *swapchain, uint64_t id)
{
    uint64_t shown_ns = NOT_KNOWN;
    pthread_mutex_lock(&device->lock);
    gpu_advance_locked(device);
    for (size_t i = 0; i < KEPT_PRESENTS; i++) {
        if (swapchain->presents[i].id >= id)
            shown_ns = MIN(shown_ns, swapchain->presents[i].shown_ns);
    }
    pthread_mutex_unlock(&device->lock);
    return shown_ns;
}

COMMAND(VkResult, vkWaitForPresentKHR, VkDevice device, VkSwapchainKHR handle, uint64_t id,
        uint64_t timeout_ns)
{
    struct swapchain *swapchain = OBJECT(swapchain, handle);
    swapchain->waiters++;
    RULE(!swapchain->is_retired, "the swapchain is retired");
    uint64_t end_ns = now_ns() + MIN(timeout_ns, 100 * NS_PER_S), shown_ns;
    while ((shown_ns = find_shown_ns(device, swapchain, id)) > now_ns() && now_ns() < end_ns) {
        uint64_t wake_ns = MIN(end_ns, shown_ns == NOT_KNOWN ? now_ns() + NS_PER_MS : shown_ns);
        struct timespec until = {wake_ns / NS_PER_S, wake_ns % NS_PER_S};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    }
    swapchain->waiters--;
    return shown_ns <= now_ns() ? VK_SUCCESS : VK_TIMEOUT;
}

/* When the present before the last one is on the display. */
static uint64_t previous_shown_ns(const struct swapchain *swapchain)
{
    uint64_t waiting = swapchain->presents_called - swapchain->presents_run;
    if (waiting > 1)
        return NOT_KNOWN;
    return waiting ? swapchain->shown_ns : swapchain->shown_before_ns;
}

void swapchain_finish_present(VkDevice device, VkSwapchainKHR handle)
{
    const uint64_t look_again_ns = 50 * NS_PER_US;
    struct swapchain *swapchain = OBJECT(swapchain, handle);
    swapchain->presents_called++;
    for (bool waits = config.spin_in_present && swapchain->is_fifo; waits;) {
        pthread_mutex_lock(&device->lock);
        gpu_advance_locked(device);
        waits = !device->lost && now_ns() < previous_shown_ns(swapchain);
        pthread_mutex_unlock(&device->lock);
        for (uint64_t end_ns = now_ns() + look_again_ns; waits && now_ns() < end_ns;) {
        }
    }
}

static bool is_known(const void *time_ns)
{
    return *(const uint64_t *)time_ns != NOT_KNOWN;
}

COMMAND(VkResult, vkAcquireNextImageKHR, VkDevice device, VkSwapchainKHR handle,
        uint64_t timeout_ns, VkSemaphore semaphore, VkFence fence, uint32_t *index)
{
    struct swapchain *swapchain = OBJECT(swapchain, handle);
    uint64_t *image_free_ns = &swapchain->free_ns[swapchain->next_image];
    VkResult result =
        config.refresh_hz ? wait_until(device, is_known, image_free_ns, timeout_ns) : VK_SUCCESS;
    if (result != VK_SUCCESS)
        return result;

    pthread_mutex_lock(&device->lock);
    uint64_t free_ns = config.refresh_hz ? *image_free_ns : 0;
    *image_free_ns = NOT_KNOWN;
    if (semaphore) {
        OBJECT(signal, semaphore)->value = 1;
        OBJECT(signal, semaphore)->time_ns = free_ns;
    }
    pthread_mutex_unlock(&device->lock);

    struct timespec until = {free_ns / NS_PER_S, free_ns % NS_PER_S};
    while ((fence || !config.early_acquire) && now_ns() < free_ns)
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    if (fence)
        signal_set(device, OBJECT(signal, fence), 1);
    *index = swapchain->next_image;
    swapchain->next_image = (*index + 1) % swapchain->image_count;
    return VK_SUCCESS;
}
