/* Timestamps and statistics: where they may be recorded, and the states of a query. */
#include <string.h>

#include "tests/fake_driver/driver.h"

#define GRAPHICS_STATISTICS (VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT - 1)

/* A range that is out of bounds is reported, and made empty. */
static struct query *find_queries(const struct query_pool *pool, uint32_t first, uint32_t *count)
{
    bool valid = !pool->object.destroyed && first < pool->count && *count <= pool->count - first;
    RULE(valid, "the queries lie outside their pool, or it is destroyed");
    *count = valid ? *count : 0;
    return valid ? (struct query *)pool->object.owned + first : NULL;
}

COMMAND(VkResult, vkCreateQueryPool, VkDevice device, const VkQueryPoolCreateInfo *info,
        const VkAllocationCallbacks *allocator, VkQueryPool *out)
{
    MAY_FAIL();
    bool statistics = info->queryType == VK_QUERY_TYPE_PIPELINE_STATISTICS;
    RULE(!statistics || device->statistics, "statistics are not enabled");
    struct query_pool *pool = object_create(device, sizeof *pool, __func__);
    pool->object.owned = zeroed(info->queryCount * sizeof(struct query));
    pool->type = info->queryType;
    pool->statistics = statistics ? info->pipelineStatistics : 0;
    pool->count = info->queryCount;
    if (pool->type == VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR)
        counters_init_pool(device, pool, info);
    *out = HANDLE(VkQueryPool, pool);
    return VK_SUCCESS;
}

static void record_query(VkCommandBuffer commands, enum operation_kind kind, VkQueryPool pool,
                         uint32_t slot)
{
    RULE(!(commands->pool->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT),
         "a query in a protected command buffer");
    RULE(commands->device->group_size == 1, "a query that runs on several physical devices");
    uint32_t views = MAX(__builtin_popcount(commands->view_mask), 1);
    record(commands, (struct operation){kind, 0, OBJECT(query_pool, pool), slot, views});
}

static void record_query_range(VkCommandBuffer commands, struct operation operation)
{
    RULE(!commands->in_pass, "queries are reset or copied inside a pass");
    RULE(commands->pool->family != FAMILY_TRANSFER,
         "queries are reset or copied on a transfer-only queue");
    RULE(!(commands->pool->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT),
         "queries are reset or copied in a protected command buffer");
    record(commands, operation);
}

static void record_timestamp(VkCommandBuffer commands, VkPipelineStageFlags2 stage,
                             VkQueryPool pool, uint32_t slot)
{
    VkQueueFamilyProperties family = family_properties(commands->pool->family);
    VkPipelineStageFlags2 stages =
        VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT |
        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT |
        (family.queueFlags & VK_QUEUE_COMPUTE_BIT ? VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT : 0);
    RULE(family.queueFlags & VK_QUEUE_GRAPHICS_BIT || !(stage & ~stages),
         "the queue lacks this stage");
    RULE(family.timestampValidBits, "the queue has no valid bits");
    RULE(OBJECT(query_pool, pool)->type == VK_QUERY_TYPE_TIMESTAMP, "not a pool of timestamps");
    record_query(commands, OPERATION_TIMESTAMP, pool, slot);
}

COMMAND(void, vkCmdWriteTimestamp, VkCommandBuffer commands, VkPipelineStageFlagBits stage,
        VkQueryPool pool, uint32_t slot)
{
    record_timestamp(commands, stage, pool, slot);
}

COMMAND(void, vkCmdWriteTimestamp2, VkCommandBuffer commands, VkPipelineStageFlags2 stage,
        VkQueryPool pool, uint32_t slot)
{
    RULE(commands->device->synchronization2, "synchronization2 is not enabled");
    record_timestamp(commands, stage, pool, slot);
}

COMMAND(void, vkCmdBeginQuery, VkCommandBuffer commands, VkQueryPool pool, uint32_t slot,
        VkQueryControlFlags flags)
{
    if (OBJECT(query_pool, pool)->counter_count) {
        counters_begin(commands, OBJECT(query_pool, pool));
        record_query(commands, OPERATION_BEGIN_QUERY, pool, slot);
        return;
    }
    VkQueueFlags abilities = family_properties(commands->pool->family).queueFlags;
    RULE(abilities &
             (OBJECT(query_pool, pool)->statistics & GRAPHICS_STATISTICS ? VK_QUEUE_GRAPHICS_BIT
                                                                         : VK_QUEUE_COMPUTE_BIT),
         "the queue lacks these statistics");
    RULE(commands->open_query == NO_QUERY, "another query is active");
    commands->open_query = commands->in_pass ? QUERY_INSIDE_PASS : QUERY_OUTSIDE_PASS;
    record_query(commands, OPERATION_BEGIN_QUERY, pool, slot);
}

COMMAND(void, vkCmdEndQuery, VkCommandBuffer commands, VkQueryPool pool, uint32_t slot)
{
    if (OBJECT(query_pool, pool)->counter_count) {
        counters_end(commands);
        record_query(commands, OPERATION_END_QUERY, pool, slot);
        return;
    }
    RULE(commands->open_query == (commands->in_pass ? QUERY_INSIDE_PASS : QUERY_OUTSIDE_PASS),
         "the query did not begin here");
    commands->open_query = NO_QUERY;
    record_query(commands, OPERATION_END_QUERY, pool, slot);
}

COMMAND(void, vkCmdResetQueryPool, VkCommandBuffer commands, VkQueryPool pool, uint32_t first,
        uint32_t count)
{
    record_query_range(commands, (struct operation){OPERATION_RESET_QUERIES, 0,
                                                    OBJECT(query_pool, pool), first, count});
}

static void check_result_layout(const struct query_pool *pool, uint64_t place, VkDeviceSize stride,
                                VkQueryResultFlags flags)
{
    RULE(!pool->counter_count || !(flags & ~VK_QUERY_RESULT_WAIT_BIT),
         "counters take no such flags");
    RULE((place | stride) % (flags & VK_QUERY_RESULT_64_BIT || pool->counter_count ? 8 : 4) == 0,
         "the results are not aligned");
    RULE(pool->type != VK_QUERY_TYPE_TIMESTAMP || !(flags & VK_QUERY_RESULT_PARTIAL_BIT),
         "timestamps have no partial results");
}

COMMAND(void, vkCmdCopyQueryPoolResults, VkCommandBuffer commands, VkQueryPool pool, uint32_t first,
        uint32_t count, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
        VkQueryResultFlags flags)
{
    RULE(!OBJECT(query_pool, pool)->counter_count, "counters cannot be copied");
    check_result_layout(OBJECT(query_pool, pool), offset, stride, flags);
    record_query_range(commands,
                       (struct operation){OPERATION_COPY_QUERIES, flags, OBJECT(query_pool, pool),
                                          first, count, stride, OBJECT(buffer, buffer), offset});
}

/* Every statistic is the number of vertices. False if the result does not fit. */
static bool write_result(const struct query_pool *pool, const struct query *query,
                         VkQueryResultFlags flags, uint8_t *out, int64_t room)
{
    if (pool->counter_count) {
        bool fits = room >= (int64_t)(pool->counter_count * sizeof(VkPerformanceCounterResultKHR));
        if (fits && query->state == QUERY_AVAILABLE)
            counters_write(pool, query, (VkPerformanceCounterResultKHR *)out);
        return fits;
    }
    size_t size = flags & VK_QUERY_RESULT_64_BIT ? 8 : 4;
    size_t values = MAX(__builtin_popcount(pool->statistics), 1);
    uint64_t available = query->state == QUERY_AVAILABLE;
    bool says_available = flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT;
    if (room < (int64_t)((values + says_available) * size))
        return false;
    for (size_t i = 0; available && i < values; i++)
        memcpy(out + i * size, &query->value, size);
    if (says_available)
        memcpy(out + values * size, &available, size);
    return true;
}

static void copy_result(VkQueue queue, const struct operation *copy, const struct query *query,
                        uint32_t index)
{
    VkDeviceSize offset = copy->offset + index * copy->value;
    RULE(query->state == QUERY_AVAILABLE, "a query is copied that was not made available");
    RULE(copy->flags & VK_QUERY_RESULT_WAIT_BIT || query->barrier_number != queue->barrier_number,
         "a query is copied with neither a wait nor a barrier");
    RULE(write_result(copy->target, query, copy->flags, copy->buffer->bytes + offset,
                      copy->buffer->size - offset),
         "results are copied past the end of the buffer");
    queue->unflushed_results = true;
}

void query_run_locked(VkQueue queue, const struct operation *operation)
{
    uint32_t count = operation->count;
    struct query *query = find_queries(operation->target, operation->first, &count);
    /* With multiview the first query has the result, and the others have zero. */
    for (uint32_t i = 0; i < count; i++, query++) {
        switch (operation->kind) {
        case OPERATION_RESET_QUERIES:
            RULE(query->state != QUERY_ACTIVE, "an active query is reset");
            query->state = QUERY_RESET;
            break;
        case OPERATION_TIMESTAMP:
            RULE(query->state == QUERY_RESET, "a timestamp is written without a reset");
            *query =
                (struct query){QUERY_AVAILABLE, i ? 0 : clock_ticks(queue->device, queue->time_ns),
                               queue->barrier_number};
            break;
        case OPERATION_BEGIN_QUERY:
            RULE(query->state == QUERY_RESET, "a query begins without a reset");
            *query = (struct query){QUERY_ACTIVE, queue->vertices, .work_us = queue->work_us};
            break;
        case OPERATION_END_QUERY:
            *query = (struct query){QUERY_AVAILABLE, i ? 0 : queue->vertices - query->value,
                                    queue->barrier_number, queue->work_us - query->work_us};
            break;
        default:
            copy_result(queue, operation, query, i);
        }
    }
}

COMMAND(void, vkResetQueryPool, VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count)
{
    RULE(device->host_query_reset, "hostQueryReset is not enabled");
    pthread_mutex_lock(&device->lock);
    struct query *queries = find_queries(OBJECT(query_pool, pool), first, &count);
    for (uint32_t i = 0; i < count; i++)
        queries[i].state = QUERY_RESET;
    pthread_mutex_unlock(&device->lock);
}

COMMAND(VkResult, vkGetQueryPoolResults, VkDevice device, VkQueryPool handle, uint32_t first,
        uint32_t count, size_t size, void *out, VkDeviceSize stride, VkQueryResultFlags flags)
{
    const struct query_pool *pool = OBJECT(query_pool, handle);
    check_result_layout(pool, (uintptr_t)out, stride, flags);
    pthread_mutex_lock(&device->lock);
    gpu_advance_locked(device);
    VkResult result = device->lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
    const struct query *queries = find_queries(pool, first, &count);
    for (uint32_t i = 0; i < count && !device->lost; i++) {
        RULE(queries[i].state != QUERY_NEVER_RESET, "a query is read that was never reset");
        if (queries[i].state != QUERY_AVAILABLE) {
            RULE(!(flags & VK_QUERY_RESULT_WAIT_BIT), "the host waits for a query");
            result = VK_NOT_READY;
        }
        RULE(write_result(pool, &queries[i], flags, (uint8_t *)out + i * stride, size - i * stride),
             "the results do not fit");
    }
    pthread_mutex_unlock(&device->lock);
    return result;
}
