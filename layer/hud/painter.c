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

static uint32_t first_stamp(const struct hud_painter *painter, const struct hud_copy *copy)
{
    return (uint32_t)(copy - painter->copies) * STAMPS_PER_COPY;
}

static void retire(struct hud_painter *painter, struct hud_copy *copy)
{
    struct device *device = painter->device;
    if (copy->is_timed) {
        const uint64_t *ticks = (const uint64_t *)painter->ticks.bytes + first_stamp(painter, copy);
        os_mutex_lock(&device->clock_lock);
        self_stats_add_cost(COST_HUD_GPU, gpu_clock_elapsed_ns(&device->clock, ticks[0], ticks[1]));
        os_mutex_unlock(&device->clock_lock);
    }
    copy->staging->readers--;
    copy->staging = NULL;
}

static void retire_finished(struct hud_painter *painter)
{
    const struct device *device = painter->device;
    for (struct hud_copy *copy = painter->copies; copy < painter->copies + HUD_MAX_COPIES; copy++) {
        if (copy->staging &&
            device->next.vkGetFenceStatus(device->handle, copy->fence) == VK_SUCCESS)
            retire(painter, copy);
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
static struct hud_copy *find_idle_copy(struct hud_painter *painter, uint32_t family)
{
    for (struct hud_copy *copy = painter->copies; copy < painter->copies + HUD_MAX_COPIES; copy++) {
        if (!copy->pool || (!copy->staging && copy->family == family))
            return copy;
    }
    return NULL;
}

static bool blends(const struct hud_painter *painter, uint32_t family)
{
    if (panel_opacity() >= 1)
        return false;
    const char *reason = painter->drawing_families >> family & 1
                             ? painter->opaque_because
                             : "the queue that presents it cannot draw";
    if (reason)
        panel_stay_opaque(reason);
    return !reason;
}

/* A buffer keeps its first use, since a descriptor may name it. */
static bool fill_staging(struct hud_painter *painter, struct hud_staging *staging, bool is_blended)
{
    struct placement placement =
        is_blended ? placement_unscaled(&painter->placement) : painter->placement;
    const struct palette *palette = is_blended ? &painter->blended_palette : &painter->palette;
    if (!staging->buffer.handle &&
        !host_buffer_init_for(
            &staging->buffer, painter->device, placement_bytes(&placement, palette),
            is_blended ? VK_BUFFER_USAGE_STORAGE_BUFFER_BIT : VK_BUFFER_USAGE_TRANSFER_SRC_BIT))
        return false;
    staging->is_blended = is_blended;
    panel_paint(&placement, palette, staging->buffer.bytes);
    return true;
}

/* The latest revision, or an older one while the GPU is reading all staging buffers. */
static struct hud_staging *find_staging(struct hud_painter *painter, uint32_t family,
                                        uint64_t revision)
{
    struct hud_staging *newest = NULL, *idle = NULL;
    bool is_blended = blends(painter, family);
    for (struct hud_staging *staging = painter->stagings;
         staging < painter->stagings + HUD_STAGINGS; staging++) {
        if (staging->family == family && staging->revision > (newest ? newest->revision : 0))
            newest = staging;
        if (!idle && staging->readers == 0 &&
            (!staging->buffer.handle || staging->is_blended == is_blended))
            idle = staging;
    }
    if (!idle || (newest && newest->revision == revision))
        return newest;

    if (!fill_staging(painter, idle, is_blended)) {
        painter->refusal = device_failed;
        return NULL;
    }
    idle->revision = revision;
    idle->family = family;
    return idle;
}

static bool prepare_stamps(struct hud_painter *painter, uint32_t family)
{
    struct device *device = painter->device;
    if (!device->follows_work || device->families[family].untimed_because ||
        family_needs_host(&device->families[family]) ||
        atomic_load_explicit(&device->stamps_are_off, memory_order_relaxed))
        return false;
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = HUD_MAX_COPIES * STAMPS_PER_COPY};
    VkQueryPool pool = painter->stamps;
    if (!pool && device->next.vkCreateQueryPool(device->handle, &info, NULL, &pool) != VK_SUCCESS)
        return false;
    painter->stamps = pool;
    return painter->ticks.handle ||
           host_buffer_init(&painter->ticks, device, info.queryCount * sizeof(uint64_t));
}

static void record_transfer(const struct hud_painter *painter, VkCommandBuffer commands,
                            const struct hud_staging *staging, VkImage image)
{
    const struct device_dispatch *vk = &painter->device->next;
    const struct box *box = &painter->placement.box;
    VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, painter->layers},
    };
    vk->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    for (uint32_t layer = 0; layer < painter->layers; layer++) {
        VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, layer, 1},
                                    .imageOffset = {box->x, box->y},
                                    .imageExtent = {box->width, box->height, 1}};
        vk->vkCmdCopyBufferToImage(commands, staging->buffer.handle, image, barrier.newLayout, 1,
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
static void record_last_stamp(const struct hud_painter *painter, VkCommandBuffer commands,
                              uint32_t first)
{
    const struct device_dispatch *vk = &painter->device->next;
    vk->vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, painter->stamps,
                            first + 1);
    vk->vkCmdCopyQueryPoolResults(commands, painter->stamps, first, STAMPS_PER_COPY,
                                  painter->ticks.handle, first * sizeof(uint64_t), sizeof(uint64_t),
                                  VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vk->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                             0, 1, &barrier, 0, NULL, 0, NULL);
}

static bool record(struct hud_painter *painter, struct hud_copy *copy,
                   const struct hud_staging *staging, uint32_t image_index)
{
    const struct device *device = painter->device;
    const struct device_dispatch *vk = &device->next;
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (vk->vkResetFences(device->handle, 1, &copy->fence) != VK_SUCCESS ||
        vk->vkResetCommandPool(device->handle, copy->pool, 0) != VK_SUCCESS ||
        vk->vkBeginCommandBuffer(copy->commands, &info) != VK_SUCCESS)
        return false;

    uint32_t first = first_stamp(painter, copy);
    copy->is_timed = prepare_stamps(painter, copy->family);
    if (copy->is_timed) {
        vk->vkCmdResetQueryPool(copy->commands, painter->stamps, first, STAMPS_PER_COPY);
        vk->vkCmdWriteTimestamp(copy->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                painter->stamps, first);
    }
    struct hud_blend blend = {&painter->placement, painter->images.items[image_index].handle,
                              image_index, staging->buffer.handle,
                              (uint32_t)(staging - painter->stagings)};
    if (!staging->is_blended)
        record_transfer(painter, copy->commands, staging, blend.image);
    else if (!hud_blender_record(&painter->blender, copy->commands, &blend))
        return false;
    if (copy->is_timed)
        record_last_stamp(painter, copy->commands, first);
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

VkSemaphore hud_painter_draw(struct hud_painter *painter, VkQueue queue, uint32_t family,
                             uint64_t revision, uint32_t image_index,
                             const VkPresentInfoKHR *present)
{
    retire_finished(painter);
    struct hud_copy *copy = find_idle_copy(painter, family);
    struct hud_staging *staging = copy ? find_staging(painter, family, revision) : NULL;
    if (!staging || image_index >= painter->images.count)
        return VK_NULL_HANDLE;

    struct hud_image *image = &painter->images.items[image_index];
    if ((!copy->pool && !copy_init(copy, painter->device, family)) ||
        !record(painter, copy, staging, image_index) ||
        !submit(painter->device, queue, copy, image, present)) {
        painter->refusal = device_failed;
        return VK_NULL_HANDLE;
    }
    copy->staging = staging;
    staging->readers++;
    return image->drawn;
}

void hud_painter_drain(struct hud_painter *painter)
{
    const struct device *device = painter->device;
    for (struct hud_copy *copy = painter->copies; copy < painter->copies + HUD_MAX_COPIES; copy++) {
        if (copy->staging && device->next.vkWaitForFences(device->handle, 1, &copy->fence, true,
                                                          DRAIN_TIMEOUT_NS) == VK_SUCCESS)
            retire(painter, copy);
    }
    hud_blender_finish(&painter->blender);
}

void hud_painter_finish(struct hud_painter *painter)
{
    struct device *device = painter->device;
    const struct device_dispatch *vk = &device->next;
    for (struct hud_copy *copy = painter->copies; copy < painter->copies + HUD_MAX_COPIES; copy++) {
        if (copy->pool)
            vk->vkDestroyCommandPool(device->handle, copy->pool, NULL);
        if (copy->fence)
            vk->vkDestroyFence(device->handle, copy->fence, NULL);
    }
    hud_blender_finish(&painter->blender);
    ARRAY_FINISH(&painter->images);
    for (int i = 0; i < HUD_STAGINGS; i++)
        host_buffer_finish(&painter->stagings[i].buffer, device);
    host_buffer_finish(&painter->ticks, device);
    if (painter->stamps)
        vk->vkDestroyQueryPool(device->handle, painter->stamps, NULL);
}
