#include "layer/timing/query_pool.h"

#include <stdlib.h>

#include "layer/dispatch/device.h"

/* A chunk holds the stamps of a pass with the most views that a mask can name. */
enum {
    CHUNK_SLOTS = 32,
    BLOCK_CHUNKS = 64,
    MAX_BLOCKS = 512
};

void query_pool_init(struct query_pool *pool, enum query_kind kind, VkQueueFlags family_flags)
{
    *pool = (struct query_pool){.query_type = VK_QUERY_TYPE_TIMESTAMP, .words_per_slot = 1};
    pool->lock = (os_mutex)OS_MUTEX_INIT;
    if (kind == QUERY_KIND_TIMESTAMP)
        return;

    /* VUID-vkCmdBeginQuery-queryType-00804 and -00805. Results come in the order of gpu_counter. */
    pool->query_type = VK_QUERY_TYPE_PIPELINE_STATISTICS;
    if (family_flags & VK_QUEUE_GRAPHICS_BIT)
        pool->statistics |= VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT |
                            VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT |
                            VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT |
                            VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT |
                            VK_QUERY_PIPELINE_STATISTIC_CLIPPING_PRIMITIVES_BIT |
                            VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT;
    if (family_flags & VK_QUEUE_COMPUTE_BIT)
        pool->statistics |= VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;
    pool->words_per_slot = (uint32_t)__builtin_popcount(pool->statistics);
}

void query_pool_finish(struct query_pool *pool, struct device *device)
{
    ARRAY_FOR_EACH (block, &pool->blocks) {
        device->next.vkDestroyQueryPool(device->handle, (*block)->pool, NULL);
        free(*block);
    }
    ARRAY_FINISH(&pool->blocks);
}

static void add_block_locked(struct query_pool *pool, struct device *device)
{
    if (pool->blocks.count == MAX_BLOCKS || !ARRAY_RESERVE(&pool->blocks, pool->blocks.count + 1))
        return;
    VkQueryPoolCreateInfo info = {
        VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = pool->query_type,
        .queryCount = BLOCK_CHUNKS * CHUNK_SLOTS, .pipelineStatistics = pool->statistics};
    VkQueryPool queries;
    struct query_chunk *block = calloc(BLOCK_CHUNKS, sizeof *block);
    if (!block ||
        device->next.vkCreateQueryPool(device->handle, &info, NULL, &queries) != VK_SUCCESS) {
        free(block);
        return;
    }
    for (uint32_t i = BLOCK_CHUNKS; i-- > 0;) {
        block[i] = (struct query_chunk){queries, i * CHUNK_SLOTS, pool->free_chunks};
        pool->free_chunks = &block[i];
    }
    pool->blocks.items[pool->blocks.count++] = block;
}

static struct query_range *add_range(struct query_list *list, struct device *device)
{
    if (!ARRAY_RESERVE(&list->ranges, list->ranges.count + 1) || !list->ranges.items)
        return NULL;
    struct query_pool *pool = list->pool;
    os_mutex_lock(&pool->lock);
    if (!pool->free_chunks)
        add_block_locked(pool, device);
    struct query_chunk *chunk = pool->free_chunks;
    if (chunk)
        pool->free_chunks = chunk->next_free;
    os_mutex_unlock(&pool->lock);
    if (!chunk)
        return NULL;
    list->ranges.items[list->ranges.count] = (struct query_range){chunk, 0};
    return &list->ranges.items[list->ranges.count++];
}

struct query_slot query_list_take(struct query_list *list, struct device *device, uint32_t count)
{
    struct query_range *range =
        list->ranges.count ? &list->ranges.items[list->ranges.count - 1] : NULL;
    if (!range || range->used + count > CHUNK_SLOTS)
        range = add_range(list, device);
    if (!range)
        return (struct query_slot){NO_SLOT};

    struct query_slot slot = {list->count, range->chunk->pool, range->chunk->first + range->used};
    if (list->pool->reset_on_host)
        list->pool->reset_on_host(device->handle, slot.pool, slot.query, count);
    range->used += count;
    list->count += count;
    return slot;
}

void query_list_clear(struct query_list *list)
{
    if (list->ranges.count == 0)
        return;
    /* Last first, so that the next log gets neighbours again, and few commands cover them. */
    os_mutex_lock(&list->pool->lock);
    while (list->ranges.count > 0) {
        struct query_chunk *chunk = list->ranges.items[--list->ranges.count].chunk;
        chunk->next_free = list->pool->free_chunks;
        list->pool->free_chunks = chunk;
    }
    os_mutex_unlock(&list->pool->lock);
    list->count = 0;
}

/* Joins the ranges from `*index` on that follow each other in one pool, and returns their slots. */
static uint32_t join_ranges(const struct query_list *list, size_t *index)
{
    const struct query_chunk *first = list->ranges.items[*index].chunk;
    uint32_t count = 0;
    for (; *index < list->ranges.count; ++*index) {
        const struct query_range *range = &list->ranges.items[*index];
        if (range->chunk->pool != first->pool || range->chunk->first != first->first + count)
            break;
        count += range->used;
    }
    return count;
}

bool query_list_fetch(const struct query_list *list, struct device *device, uint64_t *results)
{
    size_t stride = list->pool->words_per_slot * sizeof *results;
    ARRAY_FOR_EACH (range, &list->ranges) {
        if (device->next.vkGetQueryPoolResults(
                device->handle, range->chunk->pool, range->chunk->first, range->used,
                range->used * stride, results, stride, VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
            return false;
        results += range->used * list->pool->words_per_slot;
    }
    return true;
}

void query_list_record_reset(const struct query_list *list, struct device *device,
                             VkCommandBuffer buffer)
{
    for (size_t i = 0; i < list->ranges.count;) {
        const struct query_chunk *first = list->ranges.items[i].chunk;
        device->next.vkCmdResetQueryPool(buffer, first->pool, first->first, join_ranges(list, &i));
    }
}

void query_list_record_copy(const struct query_list *list, struct device *device,
                            VkCommandBuffer buffer, VkBuffer destination, VkDeviceSize offset)
{
    for (size_t i = 0; i < list->ranges.count;) {
        const struct query_chunk *first = list->ranges.items[i].chunk;
        uint32_t count = join_ranges(list, &i);
        VkDeviceSize stride = list->pool->words_per_slot * sizeof(uint64_t);
        /* The GPU does this waiting. Without it the copy is not ordered after the timestamps. */
        device->next.vkCmdCopyQueryPoolResults(buffer, first->pool, first->first, count,
                                               destination, offset, stride,
                                               VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
        offset += count * stride;
    }
}
