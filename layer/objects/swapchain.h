/* Swapchains: the surface and size of each, and the format of its images. */
#pragma once

#include "layer/dispatch/device.h"

void swapchain_track(struct device *device, const VkSwapchainCreateInfoKHR *info,
                     VkSwapchainKHR handle);
void swapchain_track_images(struct device *device, VkSwapchainKHR handle, uint32_t count,
                            const VkImage *images);
void swapchain_forget(struct device *device, VkSwapchainKHR handle);
void swapchain_release(void *object);

void swapchain_acquired(struct device *device, VkSwapchainKHR handle);
/* Before a swapchain is made in this one's place. Takes a null one. */
void swapchain_retire(struct device *device, VkSwapchainKHR handle);

/* What lasts from before a present until after it. */
struct present_request {
    VkPresentInfoKHR info;
    VkPresentIdKHR ids;
    uint64_t id; /* 0 if nobody will wait for it */
    uint64_t start_ns;
};

const VkPresentInfoKHR *swapchain_presenting(struct device *device, const VkPresentInfoKHR *info,
                                             struct present_request *request);
void swapchain_presented(struct device *device, const VkPresentInfoKHR *info,
                         const struct present_request *request, VkResult result);
