#include "layer/objects/pipeline_request.h"

#include <stdlib.h>
#include <string.h>

#include "layer/dispatch/chain.h"

/* Newer than the oldest headers we build with. */
#define TYPE_FLAGS_2 ((VkStructureType)1000470005)
#define TYPE_BINARY_INFO ((VkStructureType)1000483002)

enum {
    SPARE_STAGES = 8
};

struct flags_2 {
    VkStructureType type;
    const void *next;
    uint64_t flags; /* in place of the create info's */
};

struct binary_info {
    VkStructureType type;
    const void *next;
    uint32_t count;
};

struct pipeline_request {
    bool has_cache;
    struct arena copies;
    struct asked {
        const VkPipelineCreationFeedback *feedback; /* ours, the program's, or NULL */
        VkPipelineCreationFeedbackCreateInfo info;
        bool has_statistics;
    } pipelines[];
};

bool pipeline_is_library(VkPipelineCreateFlags flags, const void *chain)
{
    const struct flags_2 *wide = chain_find(chain, TYPE_FLAGS_2);
    return (wide ? wide->flags : flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
}

uint32_t pipeline_own_stage_count(const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineLibraryCreateInfoKHR *libraries =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    const VkGraphicsPipelineLibraryCreateInfoEXT *subset =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    bool has_stages =
        subset ? subset->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                                  VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT)
               : !pipeline_is_library(info->flags, info->pNext) &&
                     !(libraries && libraries->libraryCount);
    return has_stages ? info->stageCount : 0;
}

static bool ask_for_statistics(struct arena *copies, const void **chain,
                               VkPipelineCreateFlags *flags)
{
    /* A pipeline from binaries must be asked for just as the one that they came from. */
    const struct binary_info *binaries = chain_find(*chain, TYPE_BINARY_INFO);
    if (binaries && binaries->count)
        return false;
    if (!chain_find(*chain, TYPE_FLAGS_2)) {
        *flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
        return true;
    }
    struct flags_2 *wide = chain_copy_to_edit(chain, copies, TYPE_FLAGS_2);
    if (wide)
        wide->flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    return wide;
}

/* Whatever count they are given, some drivers write an entry for each stage, also of libraries. */
static void ask_for_feedback(struct asked *asked, struct arena *copies, const void **chain,
                             uint32_t stage_count)
{
    const VkPipelineCreationFeedbackCreateInfo *given =
        chain_find(*chain, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    size_t size = (1 + stage_count + SPARE_STAGES) * sizeof(VkPipelineCreationFeedback);
    VkPipelineCreationFeedback *ours = given ? NULL : arena_take(copies, size);
    asked->feedback = given ? given->pPipelineCreationFeedback : ours;
    if (!ours)
        return;
    memset(ours, 0, size);
    if (chain_find(*chain, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR))
        stage_count = 0;
    asked->info = (VkPipelineCreationFeedbackCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, *chain, ours, stage_count,
        ours + 1};
    *chain = &asked->info;
}

static void ask(struct pipeline_request *request, const struct device *device, uint32_t index,
                const void **chain, VkPipelineCreateFlags *flags, uint32_t stage_count)
{
    struct asked *asked = &request->pipelines[index];
    /* A library keeps them for the pipelines that are linked from it. */
    asked->has_statistics = device->abilities.shader_statistics &&
                            ask_for_statistics(&request->copies, chain, flags) &&
                            !pipeline_is_library(*flags, *chain);
    if (device->abilities.creation_feedback)
        ask_for_feedback(asked, &request->copies, chain, stage_count);
}

/* Returns a copy of the infos, or NULL. */
static void *create(struct pipeline_request **request, const struct device *device,
                    VkPipelineCache cache, uint32_t count, const void *infos, size_t info_size)
{
    bool is_wanted = device->abilities.creation_feedback || device->abilities.shader_statistics;
    *request = is_wanted ? calloc(1, sizeof **request + count * sizeof(struct asked)) : NULL;
    void *copies = *request ? arena_take(&(*request)->copies, count * info_size) : NULL;
    if (!copies)
        return NULL;
    (*request)->has_cache = cache != VK_NULL_HANDLE;
    return memcpy(copies, infos, count * info_size);
}

struct pipeline_request *pipeline_request_graphics(const struct device *device,
                                                   VkPipelineCache cache, uint32_t count,
                                                   const VkGraphicsPipelineCreateInfo **infos)
{
    struct pipeline_request *request;
    VkGraphicsPipelineCreateInfo *copies =
        create(&request, device, cache, count, *infos, sizeof *copies);
    for (uint32_t i = 0; copies && i < count; i++)
        ask(request, device, i, &copies[i].pNext, &copies[i].flags,
            pipeline_own_stage_count(&copies[i]));
    *infos = copies ?: *infos;
    return request;
}

struct pipeline_request *pipeline_request_compute(const struct device *device,
                                                  VkPipelineCache cache, uint32_t count,
                                                  const VkComputePipelineCreateInfo **infos)
{
    struct pipeline_request *request;
    VkComputePipelineCreateInfo *copies =
        create(&request, device, cache, count, *infos, sizeof *copies);
    for (uint32_t i = 0; copies && i < count; i++)
        ask(request, device, i, &copies[i].pNext, &copies[i].flags, 1);
    *infos = copies ?: *infos;
    return request;
}

void pipeline_request_read_feedback(const struct pipeline_request *request, uint32_t index,
                                    struct pipeline_record *record)
{
    const VkPipelineCreationFeedback *feedback =
        request ? request->pipelines[index].feedback : NULL;
    if (!feedback || !(feedback->flags & VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT) ||
        feedback->duration >= CAPTURE_TIME_LIMIT_NS)
        return;
    record->compile_ns = feedback->duration;
    if (feedback->flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT)
        record->cache = CACHE_HIT;
    else
        record->cache = request->has_cache ? CACHE_MISSED : CACHE_NOT_GIVEN;
}

bool pipeline_request_has_statistics(const struct pipeline_request *request, uint32_t index)
{
    return request && request->pipelines[index].has_statistics;
}

void pipeline_request_destroy(struct pipeline_request *request)
{
    if (request)
        arena_clear(&request->copies);
    free(request);
}
