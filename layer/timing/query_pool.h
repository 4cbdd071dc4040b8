/*
 * Query slots. A command log takes them in chunks and keeps them until no submission needs it. A
 * reset is illegal inside a pass, so the layer's own command buffers do it, at submit.
 */
#pragma once

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#include "common/os/lock.h"
#include "common/util/array.h"

struct device;

enum query_kind {
    QUERY_KIND_TIMESTAMP,
    QUERY_KIND_STATISTICS,
    QUERY_KIND_COUNT
};

#define NO_SLOT UINT32_MAX

/* One VkQueryPool, in 64 chunks. */
struct query_block {
    VkQueryPool pool;
    uint64_t free_chunks; /* a bit for each */
};

/* The slots of one kind for one queue family. Any thread. */
struct query_pool {
    VkQueryType query_type;
    VkQueryPipelineStatisticFlags statistics;
    const VkQueryPoolPerformanceCreateInfoKHR *counters; /* only for hardware counters */
    uint32_t words_per_slot;
    /* Set where the family cannot reset or copy queries. Each slot then serves one execution. */
    PFN_vkResetQueryPool reset_on_host;
    os_mutex lock;
    ARRAY(struct query_block) blocks;
};

void query_pool_init(struct query_pool *pool, enum query_kind kind, VkQueueFlags family_flags);
void query_pool_init_for_counters(struct query_pool *pool,
                                  const VkQueryPoolPerformanceCreateInfoKHR *counters);
void query_pool_finish(struct query_pool *pool, struct device *device);

/* Slots in a row, so that one command resets them and one copies them. */
struct query_range {
    VkQueryPool pool;
    uint32_t block;
    uint32_t first, size; /* whole chunks */
    uint32_t used;
};

/* The slots that one command log writes, numbered from 0 in the order of their results. */
struct query_list {
    struct query_pool *pool;
    ARRAY(struct query_range) ranges;
    uint32_t count;
    uint32_t expected; /* a guess at the final count, or 0 */
};

struct query_slot {
    uint32_t number; /* in the list, or NO_SLOT */
    VkQueryPool pool;
    uint32_t query;
};

/* Takes `count` slots in a row. The caller must write them: copying results waits for each. */
struct query_slot query_list_take(struct query_list *list, struct device *device, uint32_t count);

/* Gives the chunks back, and keeps the list's memory. */
void query_list_clear(struct query_list *list);

/* The 64-bit words that the list's results take. */
static inline uint32_t query_list_words(const struct query_list *list)
{
    return list->count ? list->count * list->pool->words_per_slot : 0;
}

/* Reads the results on the host. False unless all are there; it never waits. */
bool query_list_fetch(const struct query_list *list, struct device *device, uint64_t *results);

/* These record into `buffer`, outside a pass. Copying takes results to `offset` in `destination`.
 */
void query_list_record_reset(const struct query_list *list, struct device *device,
                             VkCommandBuffer buffer);
void query_list_record_copy(const struct query_list *list, struct device *device,
                            VkCommandBuffer buffer, VkBuffer destination, VkDeviceSize offset);
