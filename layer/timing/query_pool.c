#include "layer/timing/query_pool.h"

#include <stdlib.h>

#include "common/os/lock.h"
#include "layer/dispatch/device.h"

/* A chunk holds the stamps of a pass with the most views that a mask can name. */
enum {
    CHUNK_SLOTS = 32,
    BLOCK_CHUNKS = 64,
    MAX_BLOCKS = 512
};

void slot_pool_init(struct slot_pool *pool, enum slot_type type, VkQueueFlags family_flags)
{
    *pool = (struct slot_pool){.query_type = VK_QUERY_TYPE_TIMESTAMP, .words_per_slot = 1};
    pool->lock = (os_mutex)OS_MUTEX_INIT;
    if (type == SLOT_TIMESTAMP)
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

void slot_pool_finish(struct slot_pool *pool, struct device *device)
{
    ARRAY_FOR_EACH (block, &pool->blocks) {
        device->next.vkDestroyQueryPool(device->handle, (*block)->pool, NULL);
        free(*block);
    }
    ARRAY_FINISH(&pool->blocks);
}

static void add_block_locked(struct slot_pool *pool, struct device *device)
{
    if (pool->blocks.count == MAX_BLOCKS || !ARRAY_RESERVE(&pool->blocks, pool->blocks.count + 1))
        return;
    VkQueryPoolCreateInfo info = {
        VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = pool->query_type,
        .queryCount = BLOCK_CHUNKS * CHUNK_SLOTS, .pipelineStatistics = pool->statistics};
    VkQueryPool queries;
    struct chunk *block = calloc(BLOCK_CHUNKS, sizeof *block);
    if (!block ||
        device->next.vkCreateQueryPool(device->handle, &info, NULL, &queries) != VK_SUCCESS) {
        free(block);
        return;
    }
    for (uint32_t i = BLOCK_CHUNKS; i-- > 0;) {
        block[i] = (struct chunk){queries, i * CHUNK_SLOTS, pool->free_chunks};
        pool->free_chunks = &block[i];
    }
    pool->blocks.items[pool->blocks.count++] = block;
}

static struct slot_run *add_run(struct slot_list *list, struct device *device)
{
    if (!ARRAY_RESERVE(&list->runs, list->runs.count + 1) || !list->runs.items)
        return NULL;
    struct slot_pool *pool = list->pool;
    os_mutex_lock(&pool->lock);
    if (!pool->free_chunks)
        add_block_locked(pool, device);
    struct chunk *chunk = pool->free_chunks;
    if (chunk)
        pool->free_chunks = chunk->next_free;
    os_mutex_unlock(&pool->lock);
    if (!chunk)
        return NULL;
    list->runs.items[list->runs.count] = (struct slot_run){chunk, 0};
    return &list->runs.items[list->runs.count++];
}

struct slot slot_list_take(struct slot_list *list, struct device *device, uint32_t count)
{
    struct slot_run *run = list->runs.count ? &list->runs.items[list->runs.count - 1] : NULL;
    if (!run || run->used + count > CHUNK_SLOTS)
        run = add_run(list, device);
    if (!run)
        return (struct slot){NO_SLOT};

    struct slot slot = {list->count, run->chunk->pool, run->chunk->first + run->used};
    if (list->pool->reset_on_host)
        list->pool->reset_on_host(device->handle, slot.pool, slot.query, count);
    run->used += count;
    list->count += count;
    return slot;
}

void slot_list_clear(struct slot_list *list)
{
    if (list->runs.count == 0)
        return;
    /* Last first, so that the next recording gets neighbours again, and few commands cover them. */
    os_mutex_lock(&list->pool->lock);
    while (list->runs.count > 0) {
        struct chunk *chunk = list->runs.items[--list->runs.count].chunk;
        chunk->next_free = list->pool->free_chunks;
        list->pool->free_chunks = chunk;
    }
    os_mutex_unlock(&list->pool->lock);
    list->count = 0;
}

/* Joins the runs from `*index` on that follow each other in one pool, and returns their slots. */
static uint32_t join_runs(const struct slot_list *list, size_t *index)
{
    const struct chunk *first = list->runs.items[*index].chunk;
    uint32_t count = 0;
    for (; *index < list->runs.count; ++*index) {
        const struct slot_run *run = &list->runs.items[*index];
        if (run->chunk->pool != first->pool || run->chunk->first != first->first + count)
            break;
        count += run->used;
    }
    return count;
}

bool slot_list_fetch(const struct slot_list *list, struct device *device, uint64_t *results)
{
    size_t stride = list->pool->words_per_slot * sizeof *results;
    ARRAY_FOR_EACH (run, &list->runs) {
        if (device->next.vkGetQueryPoolResults(device->handle, run->chunk->pool, run->chunk->first,
                                               run->used, run->used * stride, results, stride,
                                               VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
            return false;
        results += run->used * list->pool->words_per_slot;
    }
    return true;
}

void slot_list_record_reset(const struct slot_list *list, struct device *device,
                            VkCommandBuffer buffer)
{
    for (size_t i = 0; i < list->runs.count;) {
        const struct chunk *first = list->runs.items[i].chunk;
        device->next.vkCmdResetQueryPool(buffer, first->pool, first->first, join_runs(list, &i));
    }
}

void slot_list_record_copy(const struct slot_list *list, struct device *device,
                           VkCommandBuffer buffer, VkBuffer target, VkDeviceSize offset)
{
    for (size_t i = 0; i < list->runs.count;) {
        const struct chunk *first = list->runs.items[i].chunk;
        uint32_t count = join_runs(list, &i);
        VkDeviceSize stride = list->pool->words_per_slot * sizeof(uint64_t);
        /* The GPU does this waiting. Without it the copy is not ordered after the timestamps. */
        device->next.vkCmdCopyQueryPoolResults(buffer, first->pool, first->first, count, target,
                                               offset, stride,
                                               VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
        offset += count * stride;
    }
}
