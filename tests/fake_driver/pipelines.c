/* Pipelines, with their cache, their feedback and the statistics of a made-up compiler. */
#include "tests/fake_driver/driver.h"

/* After its first pipeline, it has them all. */
struct pipeline_cache {
    struct object object;
    bool is_filled;
};

struct pipeline {
    struct object object;
    bool has_statistics;
    uint32_t stage_count;
};

COMMAND(VkResult, vkCreatePipelineCache, VkDevice device, const VkPipelineCacheCreateInfo *info,
        const VkAllocationCallbacks *allocator, VkPipelineCache *out)
{
    *out = HANDLE(VkPipelineCache, object_create(device, sizeof(struct pipeline_cache), __func__));
    return VK_SUCCESS;
}

static void compile(struct pipeline_cache *cache, const void *chain, uint32_t stage_count)
{
    bool is_hit = cache && cache->is_filled;
    uint64_t ns = is_hit ? 0 : (uint64_t)(config.compile_us * NS_PER_US);
    for (uint64_t end_ns = now_ns() + ns; now_ns() < end_ns;) {
        for (volatile int i = 0; i < 2000; i++)
            continue;
    }
    if (cache)
        cache->is_filled = true;

    const VkStructureType type = VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO;
    const VkPipelineCreationFeedbackCreateInfo *feedback = chain_find(chain, type);
    if (!feedback)
        return;
    RULE(!chain_find(feedback->pNext, type), "feedback is asked for twice");
    RULE(feedback->pipelineStageCreationFeedbackCount == stage_count,
         "older drivers write one for each stage");
    *feedback->pPipelineCreationFeedback = (VkPipelineCreationFeedback){
        VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT |
            (is_hit ? VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT : 0),
        ns};
}

/* The handle of a destroyed pipeline comes back, as it may with any allocator. */
static struct pipeline *create_pipeline(VkDevice device, VkPipelineCreateFlags flags,
                                        uint32_t stage_count)
{
    struct pipeline *found = NULL;
    pthread_mutex_lock(&device->lock);
    ARRAY_FOR_EACH (object, &device->objects) {
        if (!found && (*object)->destroyed && (*object)->made_by == __func__)
            found = (struct pipeline *)*object;
    }
    if (found)
        found->object.destroyed = false;
    pthread_mutex_unlock(&device->lock);
    found = found ? found : object_create(device, sizeof *found, __func__);
    found->has_statistics = flags & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    found->stage_count = stage_count;
    RULE(!found->has_statistics || device->executables, "statistics are not enabled");
    return found;
}

#define PIPELINE_CREATOR(kind, stage_count)                                                    \
    COMMAND(VkResult, vkCreate##kind##Pipelines, VkDevice device, VkPipelineCache cache,       \
            uint32_t count, const Vk##kind##PipelineCreateInfo *infos,                         \
            const VkAllocationCallbacks *allocator, VkPipeline *out)                           \
    {                                                                                          \
        MAY_FAIL();                                                                            \
        for (uint32_t i = 0; i < count; i++) {                                                 \
            compile(OBJECT(pipeline_cache, cache), infos[i].pNext, stage_count);               \
            out[i] = HANDLE(VkPipeline, create_pipeline(device, infos[i].flags, stage_count)); \
        }                                                                                      \
        return VK_SUCCESS;                                                                     \
    }

PIPELINE_CREATOR(Graphics, infos[i].stageCount)
PIPELINE_CREATOR(Compute, 1)

COMMAND(VkResult, vkGetPipelineExecutablePropertiesKHR, VkDevice device,
        const VkPipelineInfoKHR *info, uint32_t *count, VkPipelineExecutablePropertiesKHR *out)
{
    static const VkPipelineExecutablePropertiesKHR all[] = {{.name = "first"}, {.name = "second"}};
    return enumerate(count, out, all, OBJECT(pipeline, info->pipeline)->stage_count, sizeof *out);
}

#define STATISTIC(text, number)                                    \
    {.name = {text},                                               \
     .format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR, \
     .value.u64 = (number)}

COMMAND(VkResult, vkGetPipelineExecutableStatisticsKHR, VkDevice device,
        const VkPipelineExecutableInfoKHR *info, uint32_t *count,
        VkPipelineExecutableStatisticKHR *out)
{
    RULE(OBJECT(pipeline, info->pipeline)->has_statistics, "they were not captured");
    uint64_t second = info->executableIndex;
    const VkPipelineExecutableStatisticKHR all[] = {
        STATISTIC("Driver pipeline hash", UINT64_MAX), STATISTIC("VGPRs", 24 + 40 * second),
        STATISTIC("Spilled SGPRs", 2 * second), STATISTIC("Spilled VGPRs", 5 * second),
        STATISTIC("Subgroups per SIMD", 16 - 8 * second)};
    return enumerate(count, out, all, COUNT_OF(all), sizeof *out);
}
