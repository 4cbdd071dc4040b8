/* The demo's Vulkan 1.0 device, its images and its buffers. Failure ends the program. */
#pragma once

#include <volk.h>

#include "demo/backend.h"

#define CHECK(call) device_check(call, #call)
#define PICTURE_FORMAT VK_FORMAT_R8G8B8A8_UNORM

struct device {
    VkInstance instance;
    bool has_labels;
    VkSurfaceKHR surface; /* null when headless */
    VkPhysicalDevice physical;
    uint32_t family;
    VkDevice handle;
    VkQueue queue;
};

struct picture {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkExtent2D size;
    VkImageLayout layout;
};

struct staging_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *bytes;
};

void device_check(VkResult result, const char *call);

/* `window` may be NULL. */
void device_init(struct device *device, SDL_Window *window);
void device_finish(struct device *device);

void device_begin_label(const struct device *device, VkCommandBuffer commands, const char *label);
void device_end_label(const struct device *device, VkCommandBuffer commands);
void device_name_pipeline(const struct device *device, VkPipeline pipeline, const char *name);
VkSemaphore device_create_semaphore(const struct device *device);

void picture_init(struct picture *picture, const struct device *device, VkExtent2D size,
                  VkImageUsageFlags usage);
void picture_finish(struct picture *picture, const struct device *device);

/* Orders all earlier use of the image before all later use, and moves it to `layout`. */
void picture_barrier(struct picture *picture, VkCommandBuffer commands, VkImageLayout layout);

void staging_buffer_init(struct staging_buffer *buffer, const struct device *device,
                         VkDeviceSize size);
void staging_buffer_finish(struct staging_buffer *buffer, const struct device *device);
