#include "layer/hud/painter.h"

#include <stdlib.h>

#include "common/os/lock.h"
#include "runtime/hud/panel.h"
#include "runtime/process/self_stats.h"

#define DRAIN_TIMEOUT_NS (5 * NS_PER_S)

enum {
    STAMPS_PER_COPY = 2
};

static const char device_failed[] = "its device is lost or out of memory";

static uint32_t first_stamp(const struct hud_target *target, const struct hud_copy *copy)
{
    return (uint32_t)(copy - target->copies) * STAMPS_PER_COPY;
}

static void retire(struct hud_target *target, struct hud_copy *copy)
{
    struct device *device = target->device;
    if (copy->is_timed) {
        const uint64_t *ticks = (const uint64_t *)target->ticks.bytes + first_stamp(target, copy);
        os_mutex_lock(&device->clock_lock);
        self_stats_add_cost(COST_HUD_GPU, gpu_clock_elapsed_ns(&device->clock, ticks[0], ticks[1]));
        os_mutex_unlock(&device->clock_lock);
    }
    copy->sheet->readers--;
    copy->sheet = NULL;
}

static void retire_finished(struct hud_target *target)
{
    const struct device *device = target->device;
    for (struct hud_copy *copy = target->copies; copy < target->copies + HUD_MAX_IN_FLIGHT;
         copy++) {
        if (copy->sheet && device->next.vkGetFenceStatus(device->handle, copy->fence) == VK_SUCCESS)
            retire(target, copy);
    }
}

static bool copy_init(struct hud_copy *copy, const struct device *device, uint32_t family)
{
    const struct device_dispatch *vk = &device->next;
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, family};
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence made;
    if (vk->vkCreateCommandPool(device->handle, &pool, NULL, &commands.commandPool) != VK_SUCCESS)
        return false;
    *copy = (struct hud_copy){commands.commandPool, .family = family};
    if (vk->vkAllocateCommandBuffers(device->handle, &commands, &copy->commands) != VK_SUCCESS ||
        device->set_loader_data(device->handle, copy->commands) != VK_SUCCESS ||
        vk->vkCreateFence(device->handle, &fence, NULL, &made) != VK_SUCCESS)
        return false;
    copy->fence = made;
    return true;
}

/* NULL while the GPU is far behind. */
static struct hud_copy *find_idle_copy(struct hud_target *target, uint32_t family)
{
    for (struct hud_copy *copy = target->copies; copy < target->copies + HUD_MAX_IN_FLIGHT;
         copy++) {
        if (!copy->pool || (!copy->sheet && copy->family == family))
            return copy;
    }
    return NULL;
}

/* The latest revision, or an older one while the GPU is reading all sheets. */
static struct hud_sheet *find_sheet(struct hud_target *target, uint32_t family, uint64_t revision)
{
    struct hud_sheet *newest = NULL, *idle = NULL;
    for (struct hud_sheet *sheet = target->sheets; sheet < target->sheets + HUD_SHEETS; sheet++) {
        if (sheet->family == family && sheet->revision > (newest ? newest->revision : 0))
            newest = sheet;
        if (!idle && sheet->readers == 0)
            idle = sheet;
    }
    if (!idle || (newest && newest->revision == revision))
        return newest;

    if (!idle->buffer.handle &&
        !host_buffer_init(&idle->buffer, target->device,
                          placement_bytes(&target->placement, &target->palette))) {
        target->refusal = device_failed;
        return NULL;
    }
    panel_paint(&target->placement, &target->palette, idle->buffer.bytes);
    idle->revision = revision;
    idle->family = family;
    return idle;
}

static bool prepare_stamps(struct hud_target *target, uint32_t family)
{
    struct device *device = target->device;
    if (!device->follows_work || device->families[family].untimed_because ||
        family_needs_host(&device->families[family]) ||
        atomic_load_explicit(&device->stamps_are_off, memory_order_relaxed))
        return false;
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = HUD_MAX_IN_FLIGHT * STAMPS_PER_COPY};
    VkQueryPool pool = target->stamps;
    if (!pool && device->next.vkCreateQueryPool(device->handle, &info, NULL, &pool) != VK_SUCCESS)
        return false;
    target->stamps = pool;
    return target->ticks.handle ||
           host_buffer_init(&target->ticks, device, info.queryCount * sizeof(uint64_t));
}

static void record_transfer(const struct hud_target *target, VkCommandBuffer commands,
                            const struct hud_sheet *sheet, VkImage image)
{
    const struct device_dispatch *vk = &target->device->next;
    const struct box *box = &target->placement.box;
    VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, target->layers},
    };
    vk->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    for (uint32_t layer = 0; layer < target->layers; layer++) {
        VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, layer, 1},
                                    .imageOffset = {box->x, box->y},
                                    .imageExtent = {box->width, box->height, 1}};
        vk->vkCmdCopyBufferToImage(commands, sheet->buffer.handle, image, barrier.newLayout, 1,
                                   &region);
    }
    barrier.srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
    barrier.dstAccessMask = 0;
    barrier.oldLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    barrier.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    vk->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

/* Through a buffer, because some drivers idle the device in vkGetQueryPoolResults. */
static void record_last_stamp(const struct hud_target *target, VkCommandBuffer commands,
                              uint32_t first)
{
    const struct device_dispatch *vk = &target->device->next;
    vk->vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, target->stamps,
                            first + 1);
    vk->vkCmdCopyQueryPoolResults(commands, target->stamps, first, STAMPS_PER_COPY,
                                  target->ticks.handle, first * sizeof(uint64_t), sizeof(uint64_t),
                                  VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vk->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                             0, 1, &barrier, 0, NULL, 0, NULL);
}

static bool record(struct hud_target *target, struct hud_copy *copy, const struct hud_sheet *sheet,
                   VkImage image)
{
    const struct device *device = target->device;
    const struct device_dispatch *vk = &device->next;
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (vk->vkResetFences(device->handle, 1, &copy->fence) != VK_SUCCESS ||
        vk->vkResetCommandPool(device->handle, copy->pool, 0) != VK_SUCCESS ||
        vk->vkBeginCommandBuffer(copy->commands, &info) != VK_SUCCESS)
        return false;

    uint32_t first = first_stamp(target, copy);
    copy->is_timed = prepare_stamps(target, copy->family);
    if (copy->is_timed) {
        vk->vkCmdResetQueryPool(copy->commands, target->stamps, first, STAMPS_PER_COPY);
        vk->vkCmdWriteTimestamp(copy->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                target->stamps, first);
    }
    record_transfer(target, copy->commands, sheet, image);
    if (copy->is_timed)
        record_last_stamp(target, copy->commands, first);
    return vk->vkEndCommandBuffer(copy->commands) == VK_SUCCESS;
}

static bool submit(const struct device *device, VkQueue queue, const struct hud_copy *copy,
                   struct hud_image *image, const VkPresentInfoKHR *present)
{
    VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore drawn = image->drawn;
    if (!drawn && device->next.vkCreateSemaphore(device->handle, &info, NULL, &drawn) != VK_SUCCESS)
        return false;
    image->drawn = drawn;

    uint32_t wait_count = present ? present->waitSemaphoreCount : 0;
    VkPipelineStageFlags *stages = malloc((wait_count + 1) * sizeof *stages);
    if (!stages)
        return false;
    for (uint32_t i = 0; i < wait_count; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo batch = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = wait_count,
        .pWaitSemaphores = present ? present->pWaitSemaphores : NULL,
        .pWaitDstStageMask = stages,
        .commandBufferCount = 1,
        .pCommandBuffers = &copy->commands,
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = &drawn,
    };
    VkResult result = device->next.vkQueueSubmit(queue, 1, &batch, copy->fence);
    free(stages);
    return result == VK_SUCCESS;
}

VkSemaphore hud_target_draw(struct hud_target *target, VkQueue queue, uint32_t family,
                            uint64_t revision, uint32_t image_index,
                            const VkPresentInfoKHR *present)
{
    retire_finished(target);
    struct hud_copy *copy = find_idle_copy(target, family);
    struct hud_sheet *sheet = copy ? find_sheet(target, family, revision) : NULL;
    if (!sheet || image_index >= target->images.count)
        return VK_NULL_HANDLE;

    struct hud_image *image = &target->images.items[image_index];
    if ((!copy->pool && !copy_init(copy, target->device, family)) ||
        !record(target, copy, sheet, image->handle) ||
        !submit(target->device, queue, copy, image, present)) {
        target->refusal = device_failed;
        return VK_NULL_HANDLE;
    }
    copy->sheet = sheet;
    sheet->readers++;
    return image->drawn;
}

void hud_target_drain(struct hud_target *target)
{
    const struct device *device = target->device;
    for (struct hud_copy *copy = target->copies; copy < target->copies + HUD_MAX_IN_FLIGHT;
         copy++) {
        if (copy->sheet && device->next.vkWaitForFences(device->handle, 1, &copy->fence, true,
                                                        DRAIN_TIMEOUT_NS) == VK_SUCCESS)
            retire(target, copy);
    }
}

void hud_target_finish(struct hud_target *target)
{
    struct device *device = target->device;
    const struct device_dispatch *vk = &device->next;
    for (struct hud_copy *copy = target->copies; copy < target->copies + HUD_MAX_IN_FLIGHT;
         copy++) {
        if (copy->pool)
            vk->vkDestroyCommandPool(device->handle, copy->pool, NULL);
        if (copy->fence)
            vk->vkDestroyFence(device->handle, copy->fence, NULL);
    }
    ARRAY_FINISH(&target->images);
    for (int i = 0; i < HUD_SHEETS; i++)
        host_buffer_finish(&target->sheets[i].buffer, device);
    host_buffer_finish(&target->ticks, device);
    if (target->stamps)
        vk->vkDestroyQueryPool(device->handle, target->stamps, NULL);
}
