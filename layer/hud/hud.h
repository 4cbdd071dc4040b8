/*
 * The in-game panel's hooks in the layer. Every profiled device has a `hud`, since the panel can be
 * shown at any time, but until it is asked for they change nothing.
 * Those that take an `info` and a `copy` return whichever should go to the driver.
 */
#pragma once

#include "layer/dispatch/device.h"

enum {
    HUD_MAX_SWAPCHAINS_AT_ONCE = 16
};

struct hud_swapchain;

void hud_device_init(struct device *device, const VkDeviceCreateInfo *info);
void hud_device_finish(struct device *device);
void hud_queue_track(struct device *device, VkQueue queue, uint32_t family);

struct hud_swapchain_request {
    VkSwapchainCreateInfoKHR info;
    VkImageUsageFlags program_usage;
    const char *refusal;
    const char *opaque_because;
};

/* Asks for images that can be copied to, and for a see-through panel drawn to. */
const VkSwapchainCreateInfoKHR *hud_swapchain_ask(struct device *device,
                                                  const VkSwapchainCreateInfoKHR *info,
                                                  struct hud_swapchain_request *copy);
void hud_swapchain_track(struct device *device, const struct hud_swapchain_request *request,
                         VkSwapchainKHR handle);

/* Around vkDestroySwapchainKHR. */
struct hud_swapchain *hud_swapchain_forget(struct device *device, VkSwapchainKHR handle);
void hud_swapchain_release(void *object);

/* An image that is bound to a swapchain's memory must have the swapchain's usage. */
const VkImageCreateInfo *hud_image_ask(struct device *device, const VkImageCreateInfo *info,
                                       VkImageCreateInfo *copy);
void hud_image_track(struct device *device, VkImage image, VkImageUsageFlags program_usage,
                     VkImageUsageFlags usage);
void hud_image_forget(struct device *device, VkImage image);

struct hud_view_request {
    VkImageViewCreateInfo info;
    VkImageViewUsageCreateInfo usage;
};

/* A view keeps the usage that the program asked for, which an imageless framebuffer must match. */
const VkImageViewCreateInfo *hud_view_ask(struct device *device, const VkImageViewCreateInfo *info,
                                          struct hud_view_request *copy);

struct hud_present {
    VkPresentInfoKHR info;
    VkSemaphore drawn[HUD_MAX_SWAPCHAINS_AT_ONCE];
    struct arena *chain_memory; /* too large for the stack of every present */
};

/* Draws the panel between the program's semaphores and the present. */
const VkPresentInfoKHR *hud_present_begin(struct device *device, VkQueue queue,
                                          const VkPresentInfoKHR *info, struct hud_present *copy);
void hud_present_end(struct device *device, struct hud_present *copy, VkResult result);
