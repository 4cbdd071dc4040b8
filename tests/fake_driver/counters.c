/* VK_KHR_performance_query. The values follow from the microseconds of work and the vertices. */
#include <stdio.h>

#include "tests/fake_driver/driver.h"

enum counter {
    CYCLES,       /* 1,000 a microsecond */
    WAVES,        /* one a vertex */
    INSTRUCTIONS, /* 100 a microsecond */
    VALU_BUSY,    /* as configured for work of 1 ms or more, and else 10 */
    L2_HITS,
    WRITTEN, /* 2,000 bytes a microsecond */
    READ,    /* 5,000; it takes another pass than the last two */
    WHOLE_BUFFER,
    TWO_PASSES,
    COUNTER_COUNT,
};

#define COUNTER(name, unit, storage, scope)          \
    {name, VK_PERFORMANCE_COUNTER_UNIT_##unit##_KHR, \
     VK_PERFORMANCE_COUNTER_STORAGE_##storage##_KHR, VK_PERFORMANCE_COUNTER_SCOPE_##scope##_KHR}

/* The names are RADV's, as is the wrong unit of the hit ratio. */
static const struct {
    const char *name;
    VkPerformanceCounterUnitKHR unit;
    VkPerformanceCounterStorageKHR storage;
    VkPerformanceCounterScopeKHR scope;
} counters[COUNTER_COUNT] = {
    COUNTER("GPU active cycles", CYCLES, UINT64, RENDER_PASS),
    COUNTER("Waves", GENERIC, UINT32, COMMAND),
    COUNTER("Instructions", GENERIC, INT64, COMMAND),
    COUNTER("VALU Busy", PERCENTAGE, FLOAT32, COMMAND),
    COUNTER("L2 cache hit ratio", BYTES, FLOAT64, COMMAND),
    COUNTER("VRAM write size", BYTES, FLOAT64, COMMAND),
    COUNTER("VRAM read size", BYTES, INT32, COMMAND),
    COUNTER("Whole buffer", GENERIC, UINT64, COMMAND_BUFFER),
    COUNTER("Two passes", GENERIC, UINT64, COMMAND),
};

COMMAND(VkResult, vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR,
        VkPhysicalDevice physical, uint32_t family, uint32_t *count, VkPerformanceCounterKHR *out,
        VkPerformanceCounterDescriptionKHR *texts)
{
    RULE(config.counters, "the extension is not offered");
    uint32_t offered = family == FAMILY_GRAPHICS ? COUNTER_COUNT : 0;
    *count = out ? MIN(*count, offered) : offered;
    for (uint32_t i = 0; out && texts && i < *count; i++) {
        RULE(out[i].sType == VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_KHR && !texts[i].pNext,
             "not initialised");
        out[i].unit = counters[i].unit;
        out[i].storage = counters[i].storage;
        out[i].scope = counters[i].scope;
        snprintf(texts[i].name, sizeof texts[i].name, "%s", counters[i].name);
        snprintf(texts[i].description, sizeof texts[i].description, "Counter <%u>\n\x1b[31m", i);
    }
    return VK_SUCCESS;
}

static uint32_t mask_of(const VkQueryPoolPerformanceCreateInfoKHR *info)
{
    uint32_t mask = 0;
    for (uint32_t i = 0; i < info->counterIndexCount; i++)
        mask |= 1U << info->pCounterIndices[i];
    RULE(mask && mask < 1U << COUNTER_COUNT && info->queueFamilyIndex == FAMILY_GRAPHICS,
         "the family lacks these counters");
    return mask;
}

COMMAND(void, vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR, VkPhysicalDevice physical,
        const VkQueryPoolPerformanceCreateInfoKHR *info, uint32_t *passes)
{
    uint32_t mask = mask_of(info);
    *passes =
        1 + (mask & 1 << TWO_PASSES || (mask & 1 << READ && mask & (1 << L2_HITS | 1 << WRITTEN)));
}

COMMAND(VkResult, vkAcquireProfilingLockKHR, VkDevice device,
        const VkAcquireProfilingLockInfoKHR *info)
{
    RULE(info->timeout == 0 || !config.lock_is_taken, "it waits for the lock");
    device->has_profiling_lock = !config.lock_is_taken;
    return config.lock_is_taken ? VK_TIMEOUT : VK_SUCCESS;
}

COMMAND(void, vkReleaseProfilingLockKHR, VkDevice device)
{
    RULE(device->has_profiling_lock, "the lock is not held");
    device->has_profiling_lock = false;
}

void counters_init_pool(VkDevice device, struct query_pool *pool, const VkQueryPoolCreateInfo *info)
{
    const VkQueryPoolPerformanceCreateInfoKHR *chosen =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR);
    if (!chosen) /* a program that only makes such a pool */
        return;
    uint32_t passes;
    vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR(NULL, chosen, &passes);
    RULE(device->counters, "performance queries are not enabled");
    RULE(passes == 1, "its results would need the work to be submitted twice");
    RULE(!(mask_of(chosen) & 1 << WHOLE_BUFFER), "its queries would have to span a command buffer");
    pool->family = chosen->queueFamilyIndex;
    pool->counter_count = chosen->counterIndexCount;
    for (uint32_t i = 0; i < pool->counter_count; i++)
        pool->counters[i] = chosen->pCounterIndices[i];
}

void counters_begin(VkCommandBuffer commands, struct query_pool *pool)
{
    RULE(commands->began_locked && commands->device->has_profiling_lock,
         "the lock was not held throughout");
    RULE(pool->family == commands->pool->family, "the pool is of another family");
    RULE(!commands->counts, "another performance query is active");
    RULE(!commands->in_pass, "a query with the scope of a pass begins inside one");
    RULE(!commands->is_secondary, "a secondary may meet another pool in its primary");
    RULE(!commands->counter_pool || commands->counter_pool == pool,
         "two pools in one command buffer");
    commands->counter_pool = pool;
    commands->counts = true;
}

void counters_end(VkCommandBuffer commands)
{
    RULE(commands->counts && !commands->in_pass, "the query did not begin here");
    commands->counts = false;
}

void counters_check_recording(VkCommandBuffer commands)
{
    RULE(!commands->counts, "a performance query is still active");
    ARRAY_FOR_EACH (operation, &commands->operations)
        RULE(operation->kind != OPERATION_RESET_QUERIES ||
                 operation->target != commands->counter_pool,
             "performance queries are reset in the buffer that begins them");
}

void counters_write(const struct query_pool *pool, const struct query *query,
                    VkPerformanceCounterResultKHR *results)
{
    uint64_t us = query->work_us;
    const VkPerformanceCounterResultKHR all[COUNTER_COUNT] = {
        [CYCLES].uint64 = 1000 * us,
        [WAVES].uint32 = (uint32_t)query->value,
        [INSTRUCTIONS].int64 = 100 * (int64_t)us,
        [VALU_BUSY].float32 = us >= 1000 ? (float)config.valu_busy : 10,
        [L2_HITS].float64 = config.l2_hits,
        [WRITTEN].float64 = 2000 * (double)us,
        [READ].int32 = 5000 * (int32_t)us,
    };
    for (uint32_t i = 0; i < pool->counter_count; i++)
        results[i] = all[pool->counters[i]];
}
