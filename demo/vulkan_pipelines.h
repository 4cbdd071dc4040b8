/* The demo's Vulkan pipelines, and the layouts and render pass that they share. */
#pragma once

#include "demo/vulkan_device.h"

enum {
    BINDING_SAMPLED,
    BINDING_STORAGE,
};

struct pipelines {
    const struct device *device;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkRenderPass render_pass;
    VkPipeline sky, scanout;
    VkPipeline sprites[COMBINER_COUNT];
};

void pipelines_init(struct pipelines *pipelines, const struct device *device);
void pipelines_finish(struct pipelines *pipelines);
void pipelines_create_sprite(struct pipelines *pipelines, uint32_t slot, int32_t combiner);
