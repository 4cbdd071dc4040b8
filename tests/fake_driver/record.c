/* The commands that go into a command buffer, except those of queries. */
#include <stdio.h>

#include "tests/fake_driver/driver.h"

enum costly_call {
    COSTLY_DRAW,
    COSTLY_DESCRIPTORS,
    COSTLY_CONSTANTS,
    COSTLY_PIPELINE,
    COSTLY_COUNT,
};

static _Atomic uint64_t spent_ns[COSTLY_COUNT];

/* Keeps the true total, which is more than was planted when the thread loses its CPU. */
static void spend(enum costly_call call, double duration_ns)
{
    if (duration_ns == 0)
        return;
    uint64_t start = now_ns(), elapsed;
    while ((elapsed = now_ns() - start) < duration_ns) {
    }
    atomic_fetch_add_explicit(&spent_ns[call], elapsed, memory_order_relaxed);
}

void record_print_spent_time(void)
{
    static const char *const stages[] = {"draw", "descriptors", "constants", "pipeline"};
    for (size_t i = 0; i < COSTLY_COUNT; i++) {
        uint64_t total = atomic_load_explicit(&spent_ns[i], memory_order_relaxed);
        if (total)
            printf("= %s_ms %f\n", stages[i], (double)total / NS_PER_MS);
    }
}

void record(VkCommandBuffer commands, struct operation operation)
{
    RULE(commands->state == BUFFER_RECORDING, "the command buffer is not recording");
    RULE(!commands->secondaries_only || operation.kind == OPERATION_EXECUTE,
         "a command in a subpass that may hold only secondaries");
    operation_append(&commands->operations, operation);
}

static void record_outside_pass(VkCommandBuffer commands, struct operation operation)
{
    RULE(!commands->in_pass, "a transfer, dispatch, event or barrier inside a pass");
    record(commands, operation);
}

COMMAND(void, vkCmdBindPipeline, VkCommandBuffer commands, VkPipelineBindPoint point,
        VkPipeline pipeline)
{
    spend(COSTLY_PIPELINE, config.pipeline_ns);
}

COMMAND(void, vkCmdBindDescriptorSets, VkCommandBuffer commands, VkPipelineBindPoint point,
        VkPipelineLayout layout, uint32_t first, uint32_t count, const VkDescriptorSet *sets,
        uint32_t offset_count, const uint32_t *offsets)
{
    spend(COSTLY_DESCRIPTORS, config.descriptors_ns);
}

COMMAND(void, vkCmdBindVertexBuffers, VkCommandBuffer commands, uint32_t first, uint32_t count,
        const VkBuffer *buffers, const VkDeviceSize *offsets)
{
}

COMMAND(void, vkCmdPushConstants, VkCommandBuffer commands, VkPipelineLayout layout,
        VkShaderStageFlags stages, uint32_t offset, uint32_t size, const void *values)
{
    if (offset == 0 && size >= 4 * sizeof(uint32_t))
        commands->work_us = ((const uint32_t *)values)[3];
    spend(COSTLY_CONSTANTS, config.constants_ns);
}

COMMAND(void, vkCmdDraw, VkCommandBuffer commands, uint32_t vertices, uint32_t instances,
        uint32_t first_vertex, uint32_t first_instance)
{
    record(commands, (struct operation){OPERATION_WORK, .count = vertices * instances,
                                        .value = MAX(commands->work_us, 1)});
    spend(COSTLY_DRAW, config.draw_ns);
}

COMMAND(void, vkCmdDispatch, VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z)
{
    record_outside_pass(commands, (struct operation){OPERATION_WORK, VK_QUEUE_COMPUTE_BIT,
                                                     .value = MAX(commands->work_us, 1)});
}

static void record_transfer(VkCommandBuffer commands)
{
    record_outside_pass(commands, (struct operation){OPERATION_WORK, .value = 1});
}

COMMAND(void, vkCmdCopyBuffer, VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
        const VkBufferCopy *regions)
{
    record_transfer(commands);
    for (const VkBufferCopy *region = regions; region < regions + count; region++) {
        record(commands, (struct operation){OPERATION_COPY, .target = OBJECT(buffer, from),
                                            .count = region->size, .value = region->srcOffset,
                                            OBJECT(buffer, to), region->dstOffset});
    }
}

COMMAND(void, vkCmdFillBuffer, VkCommandBuffer commands, VkBuffer handle, VkDeviceSize offset,
        VkDeviceSize size, uint32_t word)
{
    struct buffer *buffer = OBJECT(buffer, handle);
    record_outside_pass(
        commands, (struct operation){OPERATION_FILL,
                                     .count = size == VK_WHOLE_SIZE ? buffer->size - offset : size,
                                     .value = word, buffer, offset});
}

COMMAND(void, vkCmdUpdateBuffer, VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
        VkDeviceSize size, const void *words)
{
    for (size_t i = 0; i < size / sizeof(uint32_t); i++) {
        vkCmdFillBuffer(commands, buffer, offset + i * sizeof(uint32_t), sizeof(uint32_t),
                        ((const uint32_t *)words)[i]);
    }
}

COMMAND(void, vkCmdCopyBufferToImage, VkCommandBuffer commands, VkBuffer from, VkImage to,
        VkImageLayout layout, uint32_t count, const VkBufferImageCopy *regions)
{
    record_transfer(commands);
}

COMMAND(void, vkCmdCopyImageToBuffer, VkCommandBuffer commands, VkImage from, VkImageLayout layout,
        VkBuffer to, uint32_t count, const VkBufferImageCopy *regions)
{
    record_transfer(commands);
}

COMMAND(void, vkCmdCopyImage, VkCommandBuffer commands, VkImage from, VkImageLayout from_layout,
        VkImage to, VkImageLayout to_layout, uint32_t count, const VkImageCopy *regions)
{
    record_transfer(commands);
}

COMMAND(void, vkCmdPipelineBarrier, VkCommandBuffer commands, VkPipelineStageFlags before,
        VkPipelineStageFlags after, VkDependencyFlags flags, uint32_t memory_count,
        const VkMemoryBarrier *memory, uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
        uint32_t image_count, const VkImageMemoryBarrier *images)
{
    record_outside_pass(commands, (struct operation){OPERATION_BARRIER, after});
}

COMMAND(void, vkCmdSetEvent, VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags stage)
{
    RULE(commands->pool->family != FAMILY_TRANSFER, "an event on a transfer-only queue");
    record_outside_pass(commands, (struct operation){OPERATION_SIGNAL,
                                                     .target = OBJECT(signal, event), .value = 1});
}

COMMAND(void, vkCmdWaitEvents, VkCommandBuffer commands, uint32_t count, const VkEvent *events,
        VkPipelineStageFlags before, VkPipelineStageFlags after, uint32_t memory_count,
        const VkMemoryBarrier *memory, uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
        uint32_t image_count, const VkImageMemoryBarrier *images)
{
    for (uint32_t i = 0; i < count; i++)
        record(commands,
               (struct operation){OPERATION_WAIT, .target = OBJECT(signal, events[i]), .value = 1});
}

static void begin_pass(VkCommandBuffer commands, VkRenderingFlags flags, uint32_t view_mask)
{
    record_outside_pass(commands, (struct operation){OPERATION_BEGIN_PASS, flags});
    commands->in_pass = true;
    commands->secondaries_only = flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
    commands->view_mask = view_mask;
}

COMMAND(void, vkCmdBeginRendering, VkCommandBuffer commands, const VkRenderingInfo *info)
{
    begin_pass(commands, info->flags, info->viewMask);
}

COMMAND(void, vkCmdNextSubpass, VkCommandBuffer commands, VkSubpassContents contents)
{
    RULE(commands->open_query != QUERY_INSIDE_PASS, "a query outlasts its subpass");
    commands->secondaries_only = contents == VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS;
}

COMMAND(void, vkCmdBeginRenderPass, VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
        VkSubpassContents contents)
{
    begin_pass(commands, 0, OBJECT(render_pass, info->renderPass)->view_mask);
    vkCmdNextSubpass(commands, contents);
}

COMMAND(void, vkCmdEndRenderPass, VkCommandBuffer commands)
{
    vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
    commands->in_pass = false;
    commands->view_mask = 0;
    record(commands, (struct operation){OPERATION_END_PASS});
}

COMMAND(void, vkCmdEndRendering, VkCommandBuffer commands)
{
    vkCmdEndRenderPass(commands);
}

COMMAND(void, vkCmdExecuteCommands, VkCommandBuffer commands, uint32_t count,
        const VkCommandBuffer *secondaries)
{
    RULE(commands->open_query == NO_QUERY && !commands->counts,
         "secondaries cannot inherit the active query");
    RULE(!commands->is_secondary || commands->device->nesting, "nesting is not enabled");
    RULE(commands->in_pass == commands->secondaries_only, "a secondary in an inline subpass");
    for (uint32_t i = 0; i < count; i++) {
        RULE(secondaries[i]->is_secondary, "a primary is executed as a secondary");
        record(commands, (struct operation){OPERATION_EXECUTE, .target = secondaries[i]});
    }
}

/* Commands from an extension that is newer than any registry. */
typedef PFN_vkCmdDraw PFN_vkCmdDrawFutureEXT;

COMMAND(void, vkCmdDrawFutureEXT, VkCommandBuffer commands, uint32_t vertices, uint32_t instances,
        uint32_t first_vertex, uint32_t first_instance)
{
    vkCmdDraw(commands, vertices, instances, first_vertex, first_instance);
}

typedef PFN_vkCmdBeginRendering PFN_vkCmdBeginRenderingFutureEXT;

COMMAND(void, vkCmdBeginRenderingFutureEXT, VkCommandBuffer commands, const VkRenderingInfo *info)
{
    vkCmdBeginRendering(commands, info);
}

typedef PFN_vkCmdEndRendering PFN_vkCmdEndRenderingFutureEXT;

COMMAND(void, vkCmdEndRenderingFutureEXT, VkCommandBuffer commands)
{
    vkCmdEndRendering(commands);
}

/* It has more arguments than fit in registers, and gives each one a decimal place. */
typedef uint64_t(VKAPI_PTR *PFN_vkGetDigitsFutureEXT)(VkDevice, uint32_t, float, uint64_t, uint32_t,
                                                      float, uint32_t, uint32_t, uint32_t, uint32_t,
                                                      uint64_t);

COMMAND(uint64_t, vkGetDigitsFutureEXT, VkDevice device, uint32_t a, float b, uint64_t c,
        uint32_t d, float e, uint32_t f, uint32_t g, uint32_t h, uint32_t i, uint64_t j)
{
    uint64_t digits[] = {a, (uint64_t)b, c, d, (uint64_t)e, f, g, h, i, j}, number = 0;
    for (size_t place = 0; place < COUNT_OF(digits); place++)
        number = 10 * number + digits[place];
    return number;
}
