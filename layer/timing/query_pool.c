#include "layer/timing/query_pool.h"

#include "layer/dispatch/device.h"

/* A chunk holds the stamps of a pass with the most views that a mask can name. */
enum {
    CHUNK_SLOTS = 32,
    BLOCK_CHUNKS = 64,
    MAX_BLOCKS = 512,
    MAX_COUNTER_BLOCKS = 8, /* a slot of those takes kilobytes */
};

void query_pool_init(struct query_pool *pool, enum query_kind kind, VkQueueFlags family_flags)
{
    *pool = (struct query_pool){.query_type = VK_QUERY_TYPE_TIMESTAMP, .words_per_slot = 1};
    pool->lock = (os_mutex)OS_MUTEX_INIT;
    if (kind == QUERY_KIND_TIMESTAMP)
        return;

    /* VUID-vkCmdBeginQuery-queryType-00804 and -00805. Results come in the order of enum statistic.
     */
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

void query_pool_init_for_counters(struct query_pool *pool,
                                  const VkQueryPoolPerformanceCreateInfoKHR *counters)
{
    *pool = (struct query_pool){.query_type = VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR,
                                .counters = counters,
                                .words_per_slot = counters->counterIndexCount};
    pool->lock = (os_mutex)OS_MUTEX_INIT;
}

void query_pool_finish(struct query_pool *pool, struct device *device)
{
    ARRAY_FOR_EACH (block, &pool->blocks)
        device->next.vkDestroyQueryPool(device->handle, block->pool, NULL);
    ARRAY_FINISH(&pool->blocks);
}

static bool add_block_locked(struct query_pool *pool, struct device *device)
{
    if (pool->blocks.count == (pool->counters ? MAX_COUNTER_BLOCKS : MAX_BLOCKS) ||
        !ARRAY_RESERVE(&pool->blocks, pool->blocks.count + 1))
        return false;
    VkQueryPoolCreateInfo info = {
        VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, pool->counters, .queryType = pool->query_type,
        .queryCount = BLOCK_CHUNKS * CHUNK_SLOTS, .pipelineStatistics = pool->statistics};
    VkQueryPool queries;
    if (device->next.vkCreateQueryPool(device->handle, &info, NULL, &queries) != VK_SUCCESS)
        return false;
    pool->blocks.items[pool->blocks.count++] = (struct query_block){queries, UINT64_MAX};
    return true;
}

static uint64_t chunks_of(const struct query_range *range)
{
    return UINT64_MAX >> (BLOCK_CHUNKS - range->size / CHUNK_SLOTS) << range->first / CHUNK_SLOTS;
}

/* Takes the first `chunks` that are free in a row, in any block or the one of `beside`. */
static bool take_range_locked(struct query_pool *pool, const struct query_range *beside,
                              uint32_t chunks, struct query_range *range)
{
    size_t end = beside ? beside->block + 1 : pool->blocks.count;
    for (uint32_t index = beside ? beside->block : 0; index < end; index++) {
        struct query_block *block = &pool->blocks.items[index];
        uint64_t starts = block->free_chunks;
        for (uint32_t length = 1; length < chunks && starts; length++)
            starts &= starts >> 1;
        if (starts) {
            *range = (struct query_range){block->pool, index,
                                          (uint32_t)__builtin_ctzll(starts) * CHUNK_SLOTS,
                                          chunks * CHUNK_SLOTS};
            block->free_chunks &= ~chunks_of(range);
            return true;
        }
    }
    return false;
}

/*
 * A driver turns each copy of results into a dispatch or a stall, so a list should be one range.
 * The first has room for what is expected and some more, and each later one doubles the list.
 */
static struct query_range *add_range(struct query_list *list, struct device *device)
{
    if (!ARRAY_RESERVE(&list->ranges, list->ranges.count + 1) || !list->ranges.items)
        return NULL;
    uint32_t slots =
        MAX(subtract_or_zero(list->expected + list->expected / 4, list->count), list->count);
    uint32_t chunks = MIN(slots / CHUNK_SLOTS + 1, BLOCK_CHUNKS);

    struct query_pool *pool = list->pool;
    struct query_range *range = &list->ranges.items[list->ranges.count];
    /* VUID-vkCmdBeginQuery-queryPool-03226: one pool of counters in a command buffer. */
    const struct query_range *beside = pool->counters && list->ranges.count ? range - 1 : NULL;
    os_mutex_lock(&pool->lock);
    bool found = take_range_locked(pool, beside, chunks, range) ||
                 take_range_locked(pool, beside,
                                   !beside && add_block_locked(pool, device) ? chunks : 1, range);
    os_mutex_unlock(&pool->lock);
    list->ranges.count += found;
    return found ? range : NULL;
}

struct query_slot query_list_take(struct query_list *list, struct device *device, uint32_t count)
{
    struct query_range *range =
        list->ranges.count ? &list->ranges.items[list->ranges.count - 1] : NULL;
    if (!range || range->used + count > range->size)
        range = add_range(list, device);
    if (!range)
        return (struct query_slot){NO_SLOT};

    struct query_slot slot = {list->count, range->pool, range->first + range->used};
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
    os_mutex_lock(&list->pool->lock);
    ARRAY_FOR_EACH (range, &list->ranges)
        list->pool->blocks.items[range->block].free_chunks |= chunks_of(range);
    os_mutex_unlock(&list->pool->lock);
    list->ranges.count = list->count = 0;
}

/* Joins the ranges from `*index` on that follow each other in one pool, and returns their slots. */
static uint32_t join_ranges(const struct query_list *list, size_t *index)
{
    const struct query_range *first = &list->ranges.items[*index];
    uint32_t count = 0;
    for (; *index < list->ranges.count; ++*index) {
        const struct query_range *range = &list->ranges.items[*index];
        if (range->pool != first->pool || range->first != first->first + count)
            break;
        count += range->used;
    }
    return count;
}

bool query_list_fetch(const struct query_list *list, struct device *device, uint64_t *results)
{
    size_t stride = list->pool->words_per_slot * sizeof *results;
    /* VUID-vkGetQueryPoolResults-queryType-09440 */
    VkQueryResultFlags flags = list->pool->counters ? 0 : VK_QUERY_RESULT_64_BIT;
    ARRAY_FOR_EACH (range, &list->ranges) {
        if (device->next.vkGetQueryPoolResults(device->handle, range->pool, range->first,
                                               range->used, range->used * stride, results, stride,
                                               flags) != VK_SUCCESS)
            return false;
        results += range->used * list->pool->words_per_slot;
    }
    return true;
}

void query_list_record_reset(const struct query_list *list, struct device *device,
                             VkCommandBuffer buffer)
{
    for (size_t i = 0; i < list->ranges.count;) {
        const struct query_range *first = &list->ranges.items[i];
        device->next.vkCmdResetQueryPool(buffer, first->pool, first->first, join_ranges(list, &i));
    }
}

void query_list_record_copy(const struct query_list *list, struct device *device,
                            VkCommandBuffer buffer, VkBuffer destination, VkDeviceSize offset)
{
    for (size_t i = 0; i < list->ranges.count;) {
        const struct query_range *first = &list->ranges.items[i];
        uint32_t count = join_ranges(list, &i);
        VkDeviceSize stride = list->pool->words_per_slot * sizeof(uint64_t);
        /* The GPU does this waiting. Without it the copy is not ordered after the timestamps. */
        device->next.vkCmdCopyQueryPoolResults(buffer, first->pool, first->first, count,
                                               destination, offset, stride,
                                               VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
        offset += count * stride;
    }
}
