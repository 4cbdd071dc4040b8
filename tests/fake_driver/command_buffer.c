/* Command pools, and the life cycle of their buffers. */
#include <stdlib.h>

#include "tests/fake_driver/driver.h"

void operation_append(operation_list *list, struct operation operation)
{
    if (!ARRAY_PUSH(list, operation))
        abort();
}

static void reset_buffer(VkCommandBuffer commands)
{
    pthread_mutex_lock(&commands->device->lock);
    RULE(!commands->pending_uses, "the command buffer is not known to have finished");
    commands->state = BUFFER_INITIAL;
    pthread_mutex_unlock(&commands->device->lock);
    commands->operations.count = 0;
    commands->in_pass = commands->secondaries_only = false;
    commands->view_mask = 0;
    commands->open_query = NO_QUERY;
    commands->counts = false;
    commands->counter_pool = NULL;
    commands->work_us = 0;
}

static void free_buffer(VkCommandBuffer commands)
{
    reset_buffer(commands);
    *commands->link = commands->next;
    if (commands->next)
        commands->next->link = commands->link;
    ARRAY_FINISH(&commands->operations);
    free(commands);
}

COMMAND(VkResult, vkCreateCommandPool, VkDevice device, const VkCommandPoolCreateInfo *info,
        const VkAllocationCallbacks *allocator, VkCommandPool *out)
{
    MAY_FAIL();
    struct command_pool *pool = object_create(device, sizeof *pool, __func__);
    pool->family = info->queueFamilyIndex;
    pool->flags = info->flags;
    *out = HANDLE(VkCommandPool, pool);
    return VK_SUCCESS;
}

COMMAND(void, vkDestroyCommandPool, VkDevice device, VkCommandPool handle,
        const VkAllocationCallbacks *allocator)
{
    struct command_pool *pool = OBJECT(command_pool, handle);
    for (VkCommandBuffer commands = pool ? pool->buffers : NULL, next; commands; commands = next) {
        next = commands->next;
        free_buffer(commands);
    }
    object_destroy(device, OBJECT(object, handle));
}

COMMAND(VkResult, vkResetCommandPool, VkDevice device, VkCommandPool handle,
        VkCommandPoolResetFlags flags)
{
    for (VkCommandBuffer commands = OBJECT(command_pool, handle)->buffers; commands;
         commands = commands->next)
        reset_buffer(commands);
    return VK_SUCCESS;
}

COMMAND(VkResult, vkAllocateCommandBuffers, VkDevice device,
        const VkCommandBufferAllocateInfo *info, VkCommandBuffer *out)
{
    for (uint32_t i = 0; i < info->commandBufferCount; i++)
        out[i] = NULL;
    MAY_FAIL();
    struct command_pool *pool = OBJECT(command_pool, info->commandPool);
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        VkCommandBuffer commands = out[i] = zeroed(sizeof *commands);
        *commands = (struct VkCommandBuffer_T){.device = device,
                                               pool,
                                               pool->buffers,
                                               &pool->buffers,
                                               info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY};
        set_loader_magic_value(commands);
        if (commands->next)
            commands->next->link = &commands->next;
        pool->buffers = commands;
    }
    return VK_SUCCESS;
}

COMMAND(void, vkFreeCommandBuffers, VkDevice device, VkCommandPool pool, uint32_t count,
        const VkCommandBuffer *buffers)
{
    for (uint32_t i = 0; i < count; i++) {
        if (buffers[i])
            free_buffer(buffers[i]);
    }
}

COMMAND(VkResult, vkResetCommandBuffer, VkCommandBuffer commands, VkCommandBufferResetFlags flags)
{
    RULE(commands->pool->flags & VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
         "the pool does not let single buffers be reset");
    reset_buffer(commands);
    return VK_SUCCESS;
}

static uint32_t inherited_view_mask(const VkCommandBufferInheritanceInfo *inherited)
{
    if (inherited->renderPass)
        return OBJECT(render_pass, inherited->renderPass)->view_mask;
    const VkCommandBufferInheritanceRenderingInfo *rendering =
        chain_find(inherited->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    return rendering->viewMask;
}

COMMAND(VkResult, vkBeginCommandBuffer, VkCommandBuffer commands,
        const VkCommandBufferBeginInfo *info)
{
    RULE(commands->state != BUFFER_RECORDING, "the command buffer is already recording");
    if (commands->state != BUFFER_INITIAL)
        vkResetCommandBuffer(commands, 0);
    MAY_FAIL();
    commands->state = BUFFER_RECORDING;
    commands->usage = info->flags;
    commands->began_locked = commands->device->has_profiling_lock;
    if (commands->is_secondary && info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT) {
        commands->in_pass = true;
        commands->view_mask = inherited_view_mask(info->pInheritanceInfo);
    }
    return VK_SUCCESS;
}

COMMAND(VkResult, vkEndCommandBuffer, VkCommandBuffer commands)
{
    RULE(commands->state == BUFFER_RECORDING, "the command buffer is not recording");
    RULE(commands->open_query == NO_QUERY, "a query is still active");
    counters_check_recording(commands);
    commands->state = BUFFER_INVALID;
    MAY_FAIL();
    commands->state = BUFFER_EXECUTABLE;
    return VK_SUCCESS;
}
