#include "demo/vulkan_pipelines.h"

#include <stdio.h>

#include "scanout.frag.h"
#include "sky.comp.h"
#include "sprite.frag.h"
#include "sprite.vert.h"

static VkPipelineShaderStageCreateInfo load_stage(const struct device *device,
                                                  VkShaderStageFlagBits kind, const uint32_t *code,
                                                  size_t size)
{
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = kind, .pName = "main"};
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, size,
                                     code};
    CHECK(vkCreateShaderModule(device->handle, &info, NULL, &stage.module));
    return stage;
}

/* Destroys the module of `fragment`. */
static VkPipeline create_graphics(const struct pipelines *pipelines, const char *name,
                                  VkPipelineShaderStageCreateInfo fragment, bool blends)
{
    static const VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT,
                                                    VK_DYNAMIC_STATE_SCISSOR};
    const struct device *device = pipelines->device;
    VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(device, VK_SHADER_STAGE_VERTEX_BIT, sprite_vert, sizeof sprite_vert), fragment};
    VkPipelineVertexInputStateCreateInfo no_vertices = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo strip = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    VkPipelineViewportStateCreateInfo one_viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
        .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo filled = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo one_sample = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendAttachmentState by_alpha = {
        blends, VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE, .colorWriteMask = 0xf};
    VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &by_alpha};
    VkPipelineDynamicStateCreateInfo dynamic = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0, COUNT_OF(dynamic_states),
        dynamic_states};
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = COUNT_OF(stages),
        .pStages = stages,
        .pVertexInputState = &no_vertices,
        .pInputAssemblyState = &strip,
        .pViewportState = &one_viewport,
        .pRasterizationState = &filled,
        .pMultisampleState = &one_sample,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = pipelines->layout,
        .renderPass = pipelines->render_pass,
    };
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    device_name_pipeline(device, pipeline, name);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        vkDestroyShaderModule(device->handle, stages[i].module, NULL);
    return pipeline;
}

void pipelines_create_sprite(struct pipelines *pipelines, uint32_t slot, int32_t combiner)
{
    char name[32];
    snprintf(name, sizeof name, "sprite, combiner %d", combiner);
    VkSpecializationMapEntry entry = {0, 0, sizeof combiner};
    VkSpecializationInfo constants = {1, &entry, sizeof combiner, &combiner};
    VkPipelineShaderStageCreateInfo fragment = load_stage(
        pipelines->device, VK_SHADER_STAGE_FRAGMENT_BIT, sprite_frag, sizeof sprite_frag);
    fragment.pSpecializationInfo = &constants;
    pipelines->sprites[slot] = create_graphics(pipelines, name, fragment, true);
}

static void create_sky(struct pipelines *pipelines)
{
    const struct device *device = pipelines->device;
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = load_stage(device, VK_SHADER_STAGE_COMPUTE_BIT, sky_comp, sizeof sky_comp),
        .layout = pipelines->layout};
    CHECK(
        vkCreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipelines->sky));
    device_name_pipeline(device, pipelines->sky, "sky");
    vkDestroyShaderModule(device->handle, info.stage.module, NULL);
}

static void create_layouts(struct pipelines *pipelines)
{
    static const VkDescriptorSetLayoutBinding bindings[] = {
        {BINDING_SAMPLED, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
         VK_SHADER_STAGE_FRAGMENT_BIT},
        {BINDING_STORAGE, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT},
    };
    VkDevice device = pipelines->device->handle;
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           NULL, 0, COUNT_OF(bindings), bindings};
    CHECK(vkCreateDescriptorSetLayout(device, &set, NULL, &pipelines->set_layout));

    VkPushConstantRange constants[] = {
        {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(struct sprite)},
        {VK_SHADER_STAGE_COMPUTE_BIT, sizeof(struct sprite), sizeof(float)}};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         NULL,
                                         0,
                                         1,
                                         &pipelines->set_layout,
                                         2,
                                         constants};
    CHECK(vkCreatePipelineLayout(device, &layout, NULL, &pipelines->layout));
}

static void create_render_pass(struct pipelines *pipelines)
{
    VkAttachmentReference use = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentDescription target = {
        .format = PICTURE_FORMAT,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .initialLayout = use.layout,
        .finalLayout = use.layout,
    };
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &use};
    VkRenderPassCreateInfo info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, NULL, 0, 1, &target, 1, &subpass};
    CHECK(vkCreateRenderPass(pipelines->device->handle, &info, NULL, &pipelines->render_pass));
}

void pipelines_init(struct pipelines *pipelines, const struct device *device)
{
    *pipelines = (struct pipelines){device};
    create_layouts(pipelines);
    create_render_pass(pipelines);
    create_sky(pipelines);
    pipelines->scanout = create_graphics(
        pipelines, "scanout",
        load_stage(device, VK_SHADER_STAGE_FRAGMENT_BIT, scanout_frag, sizeof scanout_frag), false);
}

void pipelines_finish(struct pipelines *pipelines)
{
    VkDevice device = pipelines->device->handle;
    for (size_t i = 0; i < COMBINER_COUNT; i++)
        vkDestroyPipeline(device, pipelines->sprites[i], NULL);
    vkDestroyPipeline(device, pipelines->scanout, NULL);
    vkDestroyPipeline(device, pipelines->sky, NULL);
    vkDestroyRenderPass(device, pipelines->render_pass, NULL);
    vkDestroyPipelineLayout(device, pipelines->layout, NULL);
    vkDestroyDescriptorSetLayout(device, pipelines->set_layout, NULL);
}
