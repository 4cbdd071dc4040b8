#include "tests/layer/support/commands.h"

VkCommandPool command_pool_create(const struct gpu *gpu, uint32_t family,
                                  VkCommandPoolCreateFlags flags)
{
    VkCommandPoolCreateInfo info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, flags,
                                    family};
    VkCommandPool pool;
    VK_OK(vkCreateCommandPool, gpu->device, &info, NULL, &pool);
    return pool;
}

VkCommandBuffer commands_allocate(const struct gpu *gpu, VkCommandBufferLevel level)
{
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                        gpu->pool, level, 1};
    VkCommandBuffer commands;
    VK_OK(vkAllocateCommandBuffers, gpu->device, &info, &commands);
    return commands;
}

void commands_free(const struct gpu *gpu, VkCommandBuffer commands)
{
    VK(vkFreeCommandBuffers, gpu->device, gpu->pool, 1, &commands);
}

void commands_begin(VkCommandBuffer commands, VkCommandBufferUsageFlags usage)
{
    VkCommandBufferInheritanceInfo nothing = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, usage,
                                     &nothing};
    VK_OK(vkBeginCommandBuffer, commands, &info);
}

void commands_end(VkCommandBuffer commands)
{
    VK_OK(vkEndCommandBuffer, commands);
}

VkCommandBuffer primary_begin(const struct gpu *gpu, VkCommandBufferUsageFlags usage)
{
    VkCommandBuffer commands = commands_allocate(gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    commands_begin(commands, usage);
    return commands;
}

VkCommandBuffer secondary_begin(const struct gpu *gpu, VkCommandBufferUsageFlags usage)
{
    VkCommandBuffer commands = commands_allocate(gpu, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    commands_begin(commands, usage);
    return commands;
}

void commands_submit(const struct gpu *gpu, const VkCommandBuffer *buffers, uint32_t count,
                     VkFence fence)
{
    VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = count,
                          .pCommandBuffers = buffers};
    VK_OK(vkQueueSubmit, gpu->queue, 1, &batch, fence);
}

void commands_run(const struct gpu *gpu, VkCommandBuffer commands)
{
    commands_end(commands);
    commands_submit(gpu, &commands, 1, VK_NULL_HANDLE);
    VK_OK(vkQueueWaitIdle, gpu->queue);
}

void label_begin(const struct gpu *gpu, VkCommandBuffer commands, const char *label)
{
    VkDebugUtilsLabelEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, NULL, label};
    if (!gpu->options.plain)
        VK(vkCmdBeginDebugUtilsLabelEXT, commands, &info);
}

void label_end(const struct gpu *gpu, VkCommandBuffer commands)
{
    if (!gpu->options.plain)
        VK(vkCmdEndDebugUtilsLabelEXT, commands);
}

void buffer_barrier(VkCommandBuffer commands, const struct buffer *buffer)
{
    VkBufferMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .buffer = buffer->handle,
        .size = VK_WHOLE_SIZE,
    };
    VK(vkCmdPipelineBarrier, commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 0, NULL, 1, &barrier, 0,
       NULL);
}

void image_barrier(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspects,
                   VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = image,
        .subresourceRange = {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS},
    };
    VK(vkCmdPipelineBarrier, commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

VkQueryPool timestamp_pool_create(const struct gpu *gpu, uint32_t count)
{
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = count};
    VkQueryPool pool;
    VK_OK(vkCreateQueryPool, gpu->device, &info, NULL, &pool);
    return pool;
}

void timestamp_write(VkCommandBuffer commands, VkQueryPool pool, uint32_t slot)
{
    VK(vkCmdWriteTimestamp, commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, slot);
}

double timestamp_elapsed_ms(const struct gpu *gpu, VkQueryPool pool, uint32_t slot)
{
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu->physical, &properties);
    uint64_t ticks[2];
    VK_OK(vkGetQueryPoolResults, gpu->device, pool, slot, 2, sizeof ticks, ticks, sizeof *ticks,
          VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    return (double)(ticks[1] - ticks[0]) * properties.limits.timestampPeriod / NS_PER_MS;
}
