/*
 * Query slots. A recording takes them in chunks and keeps them until no submission needs it. A
 * reset is illegal inside a pass, so the layer's own command buffers do it, at submit.
 */
#pragma once

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#include "common/os/lock.h"
#include "common/util/array.h"

struct device;

enum slot_type {
    SLOT_TIMESTAMP,
    SLOT_STATISTICS,
    SLOT_TYPE_COUNT
};

#define NO_SLOT UINT32_MAX

struct chunk {
    VkQueryPool pool;
    uint32_t first;
    struct chunk *next_free;
};

/* The slots of one type for one queue family. Any thread. */
struct slot_pool {
    VkQueryType query_type;
    VkQueryPipelineStatisticFlags statistics;
    uint32_t words_per_slot;
    /* Set where the family cannot reset or copy queries. Each slot then serves one run. */
    PFN_vkResetQueryPool reset_on_host;
    os_mutex lock;
    struct chunk *free_chunks;
    ARRAY(struct chunk *) blocks; /* each has the chunks of one VkQueryPool */
};

void slot_pool_init(struct slot_pool *pool, enum slot_type type, VkQueueFlags family_flags);
void slot_pool_finish(struct slot_pool *pool, struct device *device);

struct slot_run {
    struct chunk *chunk;
    uint32_t used;
};

/* The slots that one recording writes, numbered from 0 in the order of their results. */
struct slot_list {
    struct slot_pool *pool;
    ARRAY(struct slot_run) runs;
    uint32_t count;
};

struct slot {
    uint32_t number; /* in the list, or NO_SLOT */
    VkQueryPool pool;
    uint32_t query;
};

/* Takes `count` slots in a row. The caller must write them: copying results waits for each. */
struct slot slot_list_take(struct slot_list *list, struct device *device, uint32_t count);

/* Gives the chunks back, and keeps the list's memory. */
void slot_list_clear(struct slot_list *list);

/* The 64-bit words that the list's results take. */
static inline uint32_t slot_list_words(const struct slot_list *list)
{
    return list->count ? list->count * list->pool->words_per_slot : 0;
}

/* Reads the results on the host. False unless all are there; it never waits. */
bool slot_list_fetch(const struct slot_list *list, struct device *device, uint64_t *results);

/* These record into `buffer`, outside a pass. Copying takes results to `offset` in `target`. */
void slot_list_record_reset(const struct slot_list *list, struct device *device,
                            VkCommandBuffer buffer);
void slot_list_record_copy(const struct slot_list *list, struct device *device,
                           VkCommandBuffer buffer, VkBuffer target, VkDeviceSize offset);
