#include "layer/objects/host_buffer.h"

#include "layer/dispatch/device.h"

static uint32_t find_memory_type(const struct device *device, uint32_t allowed,
                                 VkMemoryPropertyFlags wanted)
{
    for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++) {
        if (allowed >> i & 1 && (device->memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    }
    return UINT32_MAX;
}

static bool allocate(struct host_buffer *buffer, struct device *device)
{
    VkMemoryRequirements needs;
    device->next.vkGetBufferMemoryRequirements(device->handle, buffer->handle, &needs);

    /* Every device has coherent memory. Reading it is slow unless it is also cached. */
    VkMemoryPropertyFlags coherent =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    uint32_t type = find_memory_type(device, needs.memoryTypeBits,
                                     coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    if (type == UINT32_MAX)
        type = find_memory_type(device, needs.memoryTypeBits, coherent);

    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size, .memoryTypeIndex = type};
    VkDeviceMemory memory;
    if (type == UINT32_MAX ||
        device->next.vkAllocateMemory(device->handle, &info, NULL, &memory) != VK_SUCCESS)
        return false;
    buffer->memory = memory;
    return true;
}

bool host_buffer_init(struct host_buffer *buffer, struct device *device, VkDeviceSize size)
{
    return host_buffer_init_for(
        buffer, device, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
}

bool host_buffer_init_for(struct host_buffer *buffer, struct device *device, VkDeviceSize size,
                          VkBufferUsageFlags usage)
{
    const struct device_dispatch *vk = &device->next;
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VkBuffer handle;
    if (vk->vkCreateBuffer(device->handle, &info, NULL, &handle) != VK_SUCCESS)
        return false;

    *buffer = (struct host_buffer){handle};
    if (allocate(buffer, device) &&
        vk->vkBindBufferMemory(device->handle, handle, buffer->memory, 0) == VK_SUCCESS &&
        vk->vkMapMemory(device->handle, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->bytes) ==
            VK_SUCCESS)
        return true;
    host_buffer_finish(buffer, device);
    return false;
}

void host_buffer_finish(struct host_buffer *buffer, struct device *device)
{
    if (buffer->handle)
        device->next.vkDestroyBuffer(device->handle, buffer->handle, NULL);
    if (buffer->memory)
        device->next.vkFreeMemory(device->handle, buffer->memory, NULL);
    *buffer = (struct host_buffer){0};
}
