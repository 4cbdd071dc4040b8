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
void swapchain_presented(struct device *device, const VkPresentInfoKHR *info);
