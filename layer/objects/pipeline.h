/* Pipelines and shader objects: a hash of their shaders, their names and their first use. */
#pragma once

#include "layer/objects/command_buffer.h"
#include "layer/objects/pipeline_request.h"

struct tracked_pipeline {
    uint32_t id;
    atomic_bool used;
    bool is_library;
    uint64_t hash;
};

void shader_module_track(struct device *device, const VkShaderModuleCreateInfo *info,
                         VkShaderModule handle);
void shader_module_forget(struct device *device, VkShaderModule handle);

/*
 * Those that failed are null handles, and the others are valid, whatever the call's result. These
 * destroy the request.
 */
void pipelines_track_graphics(struct device *device, struct pipeline_request *request,
                              uint32_t count, const VkGraphicsPipelineCreateInfo *infos,
                              const VkPipeline *handles);
void pipelines_track_compute(struct device *device, struct pipeline_request *request,
                             uint32_t count, const VkComputePipelineCreateInfo *infos,
                             const VkPipeline *handles);
void pipelines_track_rays(struct device *device, uint32_t count,
                          const VkRayTracingPipelineCreateInfoKHR *infos,
                          const VkPipeline *handles);
void pipeline_forget(struct device *device, uint64_t key);
void pipeline_name(struct device *device, VkObjectType type, uint64_t key, const char *name);

void pipeline_bind_slowly(struct device *device, VkCommandBuffer handle, VkPipelineBindPoint point,
                          struct tracked_pipeline *pipeline);

static inline void pipeline_bind(struct device *device, VkCommandBuffer buffer,
                                 VkPipelineBindPoint point, uint64_t key)
{
    struct tracked_pipeline *pipeline = handle_table_find(&device->pipelines, key).object;
    if (UNLIKELY(device->follows_binds ||
                 (pipeline && !atomic_load_explicit(&pipeline->used, memory_order_relaxed))))
        pipeline_bind_slowly(device, buffer, point, pipeline);
}

#ifdef VK_EXT_shader_object
void shader_objects_track(struct device *device, uint32_t count, const VkShaderCreateInfoEXT *infos,
                          const VkShaderEXT *handles);

/* A draw is charged to its fragment shader, or without one to the last of the others. */
void shader_objects_bind(struct device *device, VkCommandBuffer buffer, uint32_t count,
                         const VkShaderStageFlagBits *stages, const VkShaderEXT *handles);
#endif
