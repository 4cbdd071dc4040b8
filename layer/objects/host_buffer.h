/* A buffer of the layer's own that the GPU and the CPU both read and write. All zero is none. */
#pragma once

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

struct device;

struct host_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *bytes;
};

/* The first is for transfers in both directions. */
bool host_buffer_init(struct host_buffer *buffer, struct device *device, VkDeviceSize size);
bool host_buffer_init_for(struct host_buffer *buffer, struct device *device, VkDeviceSize size,
                          VkBufferUsageFlags usage);
void host_buffer_finish(struct host_buffer *buffer, struct device *device);
