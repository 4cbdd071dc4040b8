#include "layer/objects/command_buffer.h"

#include <stdlib.h>

#include "layer/objects/buffer_work.h"
#include "layer/timing/gpu_zones.h"
#include "runtime/process/log.h"

static struct command_pool *pool_of(const struct device *device, VkCommandPool handle)
{
    return handle_table_find(&device->command_pools, HANDLE_KEY(handle)).object;
}

static void note_out_of_memory(void)
{
    log_problem("Out of memory: the GPU time and the draws of some command buffers are missing.");
}

static void clear(struct command_buffer *buffer)
{
    if (buffer && buffer->state.command_log) {
        gpu_zones_forget_buffer(buffer);
        command_log_release(buffer->state.command_log);
        buffer->state = (struct recording_state){0};
    }
}

static void buffer_free(struct command_buffer *buffer)
{
    clear(buffer);
    handle_table_remove(&buffer->pool->device->command_buffers, HANDLE_KEY(buffer->handle));
    buffer_work_release(buffer->work);
    free(buffer);
}

void command_pool_track(struct device *device, const VkCommandPoolCreateInfo *info,
                        VkCommandPool handle)
{
    uint32_t family = info->queueFamilyIndex;
    struct command_pool pool = {device,
                                family < device->family_count ? &device->families[family] : NULL,
                                info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT};
    if (!handle_table_add_copy(&device->command_pools, HANDLE_KEY(handle), &pool, sizeof pool))
        note_out_of_memory();
}

void command_pool_reset(struct device *device, VkCommandPool handle)
{
    struct command_pool *pool = pool_of(device, handle);
    for (struct command_buffer *buffer = pool ? pool->buffers : NULL; buffer; buffer = buffer->next)
        clear(buffer);
}

void command_pool_release(void *object)
{
    struct command_pool *pool = object;
    for (struct command_buffer *buffer = pool ? pool->buffers : NULL, *next; buffer;
         buffer = next) {
        next = buffer->next;
        buffer_free(buffer);
    }
    free(pool);
}

void command_pool_forget(struct device *device, VkCommandPool handle)
{
    command_pool_release(handle_table_remove(&device->command_pools, HANDLE_KEY(handle)).object);
}

void command_buffers_track(struct device *device, const VkCommandBufferAllocateInfo *info,
                           const VkCommandBuffer *handles)
{
    struct command_pool *pool = pool_of(device, info->commandPool);
    for (uint32_t i = 0; pool && i < info->commandBufferCount; i++) {
        struct command_buffer *buffer = malloc(sizeof *buffer);
        struct buffer_work *work = buffer_work_create(handles[i]);
        if (!buffer || !work ||
            !handle_table_add_object(&device->command_buffers, HANDLE_KEY(handles[i]), buffer)) {
            free(buffer);
            buffer_work_release(work);
            note_out_of_memory();
            continue;
        }
        *buffer = (struct command_buffer){
            handles[i], pool, NULL, pool->buffers, info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY,
            work};
        if (pool->buffers)
            pool->buffers->previous = buffer;
        pool->buffers = buffer;
    }
}

void command_buffers_forget(struct device *device, uint32_t count, const VkCommandBuffer *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        struct command_buffer *buffer = command_buffer_of(device, handles[i]);
        if (!buffer)
            continue;
        if (buffer->previous)
            buffer->previous->next = buffer->next;
        else
            buffer->pool->buffers = buffer->next;
        if (buffer->next)
            buffer->next->previous = buffer->previous;
        buffer_free(buffer);
    }
}

void command_buffer_reset(struct device *device, VkCommandBuffer handle)
{
    clear(command_buffer_of(device, handle));
}
