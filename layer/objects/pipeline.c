#include "layer/objects/pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "layer/dispatch/chain.h"
#include "runtime/gpu/pipelines.h"

/* Newer than the oldest headers we build with. */
#define OBJECT_TYPE_SHADER ((VkObjectType)1000482000)

static uint64_t hash_module(const VkShaderModuleCreateInfo *info)
{
    return hash_bytes(HASH_SEED, info->pCode, info->codeSize);
}

void shader_module_track(struct device *device, const VkShaderModuleCreateInfo *info,
                         VkShaderModule handle)
{
    handle_table_add_number(&device->shader_modules, HANDLE_KEY(handle), hash_module(info));
}

void shader_module_forget(struct device *device, VkShaderModule handle)
{
    handle_table_remove(&device->shader_modules, HANDLE_KEY(handle));
}

/* Entry by entry: the data may have padding, which differs from run to run. */
static uint64_t hash_entry_point(uint64_t hash, const char *name,
                                 const VkSpecializationInfo *constants)
{
    hash = name ? hash_bytes(hash, name, strlen(name)) : hash;
    for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        hash = hash_bytes(hash, &entry->constantID, sizeof entry->constantID);
        hash = hash_bytes(hash, (const char *)constants->pData + entry->offset, entry->size);
    }
    return hash;
}

static uint64_t hash_stage(const struct device *device,
                           const VkPipelineShaderStageCreateInfo *stage)
{
    const VkShaderModuleCreateInfo *inline_module =
        chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier = chain_find(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);

    uint64_t hash = handle_table_find(&device->shader_modules, HANDLE_KEY(stage->module)).number;
    if (!stage->module && identifier && identifier->identifierSize)
        hash = hash_bytes(HASH_SEED, identifier->pIdentifier, identifier->identifierSize);
    else if (!stage->module && inline_module)
        hash = hash_module(inline_module);
    return hash_entry_point(hash, stage->pName, stage->pSpecializationInfo);
}

/* A sum, so that neither the order of the stages nor their split into libraries matters. */
static uint64_t hash_parts(const struct device *device, uint32_t stage_count,
                           const VkPipelineShaderStageCreateInfo *stages,
                           const VkPipelineLibraryCreateInfoKHR *libraries)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < stage_count; i++)
        hash += hash_stage(device, &stages[i]);
    for (uint32_t i = 0; libraries && i < libraries->libraryCount; i++) {
        const struct tracked_pipeline *library =
            handle_table_find(&device->pipelines, HANDLE_KEY(libraries->pLibraries[i])).object;
        hash += library ? library->hash : 0;
    }
    return hash;
}

static void track(struct device *device, uint64_t key, uint64_t hash)
{
    struct tracked_pipeline pipeline = {pipelines_created(hash), false, hash};
    handle_table_add_copy(&device->pipelines, key, &pipeline, sizeof pipeline);
}

/* pStages is ignored, and may point anywhere, unless the pipeline itself holds shader state. */
static bool has_own_stages(const VkGraphicsPipelineCreateInfo *info,
                           const VkPipelineLibraryCreateInfoKHR *libraries)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *subset =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (subset)
        return subset->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                                VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    return !(info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
           !(libraries && libraries->libraryCount);
}

void pipelines_track_graphics(struct device *device, uint32_t count,
                              const VkGraphicsPipelineCreateInfo *infos, const VkPipeline *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!handles[i])
            continue;
        const VkPipelineLibraryCreateInfoKHR *libraries =
            chain_find(infos[i].pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
        uint32_t stage_count = has_own_stages(&infos[i], libraries) ? infos[i].stageCount : 0;
        track(device, HANDLE_KEY(handles[i]),
              hash_parts(device, stage_count, infos[i].pStages, libraries));
    }
}

void pipelines_track_compute(struct device *device, uint32_t count,
                             const VkComputePipelineCreateInfo *infos, const VkPipeline *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        if (handles[i])
            track(device, HANDLE_KEY(handles[i]), hash_stage(device, &infos[i].stage));
    }
}

void pipelines_track_rays(struct device *device, uint32_t count,
                          const VkRayTracingPipelineCreateInfoKHR *infos, const VkPipeline *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        if (handles[i])
            track(device, HANDLE_KEY(handles[i]),
                  hash_parts(device, infos[i].stageCount, infos[i].pStages, infos[i].pLibraryInfo));
    }
}

void pipeline_forget(struct device *device, uint64_t key)
{
    free(handle_table_remove(&device->pipelines, key).object);
}

void pipeline_name(struct device *device, VkObjectType type, uint64_t key, const char *name)
{
    if (type != VK_OBJECT_TYPE_PIPELINE && type != OBJECT_TYPE_SHADER)
        return;
    const struct tracked_pipeline *pipeline = handle_table_find(&device->pipelines, key).object;
    if (pipeline)
        pipelines_named(pipeline->id, name ? name : "", SIZE_MAX);
}

static enum bind_point bind_point_of(VkPipelineBindPoint point)
{
    if (point == VK_PIPELINE_BIND_POINT_GRAPHICS)
        return BIND_POINT_GRAPHICS;
    return point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR ? BIND_POINT_RAYS : BIND_POINT_COMPUTE;
}

void pipeline_bind_slowly(struct device *device, VkCommandBuffer handle, VkPipelineBindPoint point,
                          struct tracked_pipeline *pipeline)
{
    if (pipeline && !atomic_load_explicit(&pipeline->used, memory_order_relaxed) &&
        !atomic_exchange_explicit(&pipeline->used, true, memory_order_relaxed))
        pipelines_first_used(pipeline->id);

    struct command_buffer *buffer =
        device->follows_binds ? command_buffer_of(device, handle) : NULL;
    if (buffer)
        buffer->state.pipelines[bind_point_of(point)] = pipeline ? pipeline->id : 0;
}

#ifdef VK_EXT_shader_object
void shader_objects_track(struct device *device, uint32_t count, const VkShaderCreateInfoEXT *infos,
                          const VkShaderEXT *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        uint64_t code = hash_bytes(HASH_SEED, infos[i].pCode, infos[i].codeSize);
        bool is_spirv = infos[i].codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT;
        track(device, HANDLE_KEY(handles[i]),
              is_spirv ? hash_entry_point(code, infos[i].pName, infos[i].pSpecializationInfo)
                       : code);
    }
}

void shader_objects_bind(struct device *device, VkCommandBuffer buffer, uint32_t count,
                         const VkShaderStageFlagBits *stages, const VkShaderEXT *handles)
{
    for (int fragment = 0; fragment <= 1 && handles; fragment++) {
        for (uint32_t i = 0; i < count; i++) {
            if (handles[i] && (stages[i] == VK_SHADER_STAGE_FRAGMENT_BIT) == fragment)
                pipeline_bind(device, buffer,
                              stages[i] == VK_SHADER_STAGE_COMPUTE_BIT
                                  ? VK_PIPELINE_BIND_POINT_COMPUTE
                                  : VK_PIPELINE_BIND_POINT_GRAPHICS,
                              HANDLE_KEY(handles[i]));
        }
    }
}
#endif
