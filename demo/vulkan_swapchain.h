/* Shows a picture in the demo's window. */
#pragma once

#include "demo/vulkan_device.h"

enum {
    SWAPCHAIN_MAX_IMAGES = 16
};

struct swapchain {
    const struct device *device;
    VkSwapchainKHR handle;
    VkExtent2D size;
    VkImage images[SWAPCHAIN_MAX_IMAGES];
    VkSemaphore drawn[SWAPCHAIN_MAX_IMAGES];
    uint32_t current;
};

void swapchain_init(struct swapchain *swapchain, const struct device *device);
void swapchain_finish(struct swapchain *swapchain);

/*
 * Acquires an image and records a blit to it. The submit must wait for `acquired` and signal the
 * semaphore that is returned.
 */
VkSemaphore swapchain_record_blit(struct swapchain *swapchain, VkCommandBuffer commands,
                                  struct picture *source, VkSemaphore acquired);

void swapchain_present(struct swapchain *swapchain);
