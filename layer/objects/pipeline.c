#include "layer/objects/pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "layer/dispatch/chain.h"
#include "layer/objects/pipeline_statistics.h"
#include "runtime/gpu/pipelines.h"
#include "runtime/gpu/shader_files.h"

/* Newer than the oldest headers we build with. */
#define OBJECT_TYPE_SHADER ((VkObjectType)1000482000)

/* Those that are linked from it list its shaders too. */
struct tracked_library {
    struct tracked_pipeline pipeline;
    struct shader_list shaders;
};

/* Returns its hash. */
static uint64_t take_spirv(const void *code, size_t size)
{
    uint64_t hash = hash_bytes(HASH_SEED, code, size);
    shader_files_add(hash, SHADER_SPIRV, code, size);
    return hash;
}

void shader_module_track(struct device *device, const VkShaderModuleCreateInfo *info,
                         VkShaderModule handle)
{
    handle_table_add_number(&device->shader_modules, HANDLE_KEY(handle),
                            take_spirv(info->pCode, info->codeSize));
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

static const char *stage_name_of(VkShaderStageFlagBits stage)
{
    static const char *const names[] = {"vertex",
                                        "tessellation control",
                                        "tessellation evaluation",
                                        "geometry",
                                        "fragment",
                                        "compute",
                                        "task",
                                        "mesh"};
    size_t bit = (size_t)__builtin_ctz(stage | 1U << 31);
    return bit < COUNT_OF(names) ? names[bit] : "ray tracing";
}

/* The hash is a sum, so that neither the order of the stages nor their split into libraries
 * matters. */
static void add_stage(struct pipeline_record *record, const struct device *device,
                      const VkPipelineShaderStageCreateInfo *stage)
{
    const VkShaderModuleCreateInfo *inline_module =
        chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier = chain_find(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);

    uint64_t hash = handle_table_find(&device->shader_modules, HANDLE_KEY(stage->module)).number;
    bool has_only_identifier = !stage->module && identifier && identifier->identifierSize;
    if (has_only_identifier)
        hash = hash_bytes(HASH_SEED, identifier->pIdentifier, identifier->identifierSize);
    else if (!stage->module && inline_module)
        hash = take_spirv(inline_module->pCode, inline_module->codeSize);
    if (hash && !has_only_identifier)
        shader_list_add(&record->shaders,
                        (struct shader_code){hash, SHADER_SPIRV, stage_name_of(stage->stage)});
    record->hash += hash_entry_point(hash, stage->pName, stage->pSpecializationInfo);
}

static void add_libraries(struct pipeline_record *record, const struct device *device,
                          const VkPipelineLibraryCreateInfoKHR *libraries)
{
    for (uint32_t i = 0; libraries && i < libraries->libraryCount; i++) {
        const struct tracked_pipeline *part =
            handle_table_find(&device->pipelines, HANDLE_KEY(libraries->pLibraries[i])).object;
        if (!part || !part->is_library)
            continue;
        record->hash += part->hash;
        const struct shader_list *shaders = &((const struct tracked_library *)part)->shaders;
        for (uint32_t k = 0; k < shaders->count; k++)
            shader_list_add(&record->shaders, shaders->items[k]);
    }
}

static void track(struct device *device, uint64_t key, struct pipeline_record *record,
                  bool is_library)
{
    struct tracked_library whole = {{pipelines_created(record), false, is_library, record->hash},
                                    record->shaders};
    handle_table_add_copy(&device->pipelines, key, &whole,
                          is_library ? sizeof whole : sizeof whole.pipeline);
}

static void track_requested(struct device *device, const struct pipeline_request *request,
                            uint32_t index, VkPipeline handle, struct pipeline_record *record,
                            bool is_library)
{
    pipeline_request_read_feedback(request, index, record);
    track(device, HANDLE_KEY(handle), record, is_library);
    if (pipeline_request_has_statistics(request, index))
        pipeline_statistics_record(device, handle, record->id);
}

void pipelines_track_graphics(struct device *device, struct pipeline_request *request,
                              uint32_t count, const VkGraphicsPipelineCreateInfo *infos,
                              const VkPipeline *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!handles[i])
            continue;
        struct pipeline_record record = {0};
        for (uint32_t k = 0, stages = pipeline_own_stage_count(&infos[i]); k < stages; k++)
            add_stage(&record, device, &infos[i].pStages[k]);
        add_libraries(
            &record, device,
            chain_find(infos[i].pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR));
        track_requested(device, request, i, handles[i], &record,
                        pipeline_is_library(infos[i].flags, infos[i].pNext));
    }
    pipeline_request_destroy(request);
}

void pipelines_track_compute(struct device *device, struct pipeline_request *request,
                             uint32_t count, const VkComputePipelineCreateInfo *infos,
                             const VkPipeline *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!handles[i])
            continue;
        struct pipeline_record record = {0};
        add_stage(&record, device, &infos[i].stage);
        track_requested(device, request, i, handles[i], &record, false);
    }
    pipeline_request_destroy(request);
}

void pipelines_track_rays(struct device *device, uint32_t count,
                          const VkRayTracingPipelineCreateInfoKHR *infos, const VkPipeline *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!handles[i])
            continue;
        struct pipeline_record record = {0};
        for (uint32_t k = 0; k < infos[i].stageCount; k++)
            add_stage(&record, device, &infos[i].pStages[k]);
        add_libraries(&record, device, infos[i].pLibraryInfo);
        track(device, HANDLE_KEY(handles[i]), &record,
              pipeline_is_library(infos[i].flags, infos[i].pNext));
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
        struct pipeline_record record = {0};
        if (infos[i].codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT) {
            uint64_t hash = take_spirv(infos[i].pCode, infos[i].codeSize);
            record.hash = hash_entry_point(hash, infos[i].pName, infos[i].pSpecializationInfo);
            shader_list_add(&record.shaders, (struct shader_code){hash, SHADER_SPIRV,
                                                                  stage_name_of(infos[i].stage)});
        } else {
            record.hash = hash_bytes(HASH_SEED, infos[i].pCode, infos[i].codeSize);
        }
        track(device, HANDLE_KEY(handles[i]), &record, false);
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
