#include "layer/hud/blender.h"

#include "layer/hud/shaders/spirv.h"

/* As in panel.frag. */
struct panel_place {
    int32_t x, y, scale, columns;
};

/* A failed call leaves its output undefined, so only a handle that was made is kept. */
#define CREATE(blender, function, info, member)                                                 \
    ({                                                                                          \
        __typeof__(member) made_;                                                               \
        bool is_made_ = (blender)->device->next.function((blender)->device->handle, info, NULL, \
                                                         &made_) == VK_SUCCESS;                 \
        (member) = is_made_ ? made_ : VK_NULL_HANDLE;                                           \
        is_made_;                                                                               \
    })

static bool create_pass(struct hud_blender *blender)
{
    VkAttachmentDescription image = {.format = blender->format,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                     .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .initialLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                     .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    VkAttachmentReference colour = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &colour};
    VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
         VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
         VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT},
        {0, VK_SUBPASS_EXTERNAL, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT, 0},
    };
    VkRenderPassCreateInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 1,
                                   .pAttachments = &image,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = COUNT_OF(dependencies),
                                   .pDependencies = dependencies};
    return CREATE(blender, vkCreateRenderPass, &info, blender->pass);
}

static bool create_sets(struct hud_blender *blender)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                            VK_SHADER_STAGE_FRAGMENT_BIT};
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = 1, .pBindings = &binding};
    VkPushConstantRange place = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(struct panel_place)};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1, .pSetLayouts = &blender->set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &place};
    VkDescriptorPoolSize size = {binding.descriptorType, HUD_STAGINGS};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = HUD_STAGINGS, .poolSizeCount = 1,
                                       .pPoolSizes = &size};
    if (!CREATE(blender, vkCreateDescriptorSetLayout, &set, blender->set_layout) ||
        !CREATE(blender, vkCreatePipelineLayout, &layout, blender->layout) ||
        !CREATE(blender, vkCreateDescriptorPool, &pool, blender->pool))
        return false;

    VkDescriptorSetLayout layouts[HUD_STAGINGS];
    for (int i = 0; i < HUD_STAGINGS; i++)
        layouts[i] = blender->set_layout;
    VkDescriptorSetAllocateInfo sets = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                        blender->pool, HUD_STAGINGS, layouts};
    return blender->device->next.vkAllocateDescriptorSets(blender->device->handle, &sets,
                                                          blender->sets) == VK_SUCCESS;
}

static bool link_pipeline(struct hud_blender *blender, VkShaderModule vertex,
                          VkShaderModule fragment, VkRect2D area)
{
    VkPipelineShaderStageCreateInfo stages[] = {
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0, VK_SHADER_STAGE_VERTEX_BIT,
         vertex, "main"},
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0, VK_SHADER_STAGE_FRAGMENT_BIT,
         fragment, "main"},
    };
    VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkViewport viewport = {(float)area.offset.x, (float)area.offset.y, (float)area.extent.width,
                           (float)area.extent.height, .maxDepth = 1};
    VkPipelineViewportStateCreateInfo view = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1, &viewport, 1, &area};
    VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendAttachmentState over = {
        .blendEnable = true,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &over};
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = COUNT_OF(stages),
                                         .pStages = stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &view,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pColorBlendState = &blend,
                                         .layout = blender->layout,
                                         .renderPass = blender->pass};
    const struct device *device = blender->device;
    return device->next.vkCreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                                  &blender->pipeline) == VK_SUCCESS;
}

static bool create_pipeline(struct hud_blender *blender, VkRect2D area)
{
    VkShaderModuleCreateInfo codes[] = {
        {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, sizeof panel_vert, panel_vert},
        {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, sizeof panel_frag, panel_frag},
    };
    VkShaderModule modules[COUNT_OF(codes)] = {0};
    bool is_made = create_pass(blender) && create_sets(blender) &&
                   CREATE(blender, vkCreateShaderModule, &codes[0], modules[0]) &&
                   CREATE(blender, vkCreateShaderModule, &codes[1], modules[1]) &&
                   link_pipeline(blender, modules[0], modules[1], area);
    for (size_t i = 0; i < COUNT_OF(modules) && modules[i]; i++)
        blender->device->next.vkDestroyShaderModule(blender->device->handle, modules[i], NULL);
    return is_made;
}

static bool create_target(struct hud_blender *blender, struct hud_target *target, VkImage image)
{
    /* VUID-VkImageViewCreateInfo-usage-02275: the format need not allow the image's other uses. */
    VkImageViewUsageCreateInfo usage = {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, NULL,
                                        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  blender->views_have_usage ? &usage : NULL,
                                  .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = blender->format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkFramebufferCreateInfo framebuffer = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = blender->pass,
                                           .attachmentCount = 1,
                                           .pAttachments = &target->view,
                                           .width = blender->extent.width,
                                           .height = blender->extent.height,
                                           .layers = 1};
    return CREATE(blender, vkCreateImageView, &view, target->view) &&
           CREATE(blender, vkCreateFramebuffer, &framebuffer, target->framebuffer);
}

static void bind_pixels(struct hud_blender *blender, const struct hud_blend *blend)
{
    VkDescriptorBufferInfo buffer = {blend->pixels, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = blender->sets[blend->staging], .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &buffer};
    blender->device->next.vkUpdateDescriptorSets(blender->device->handle, 1, &write, 0, NULL);
    blender->bound[blend->staging] = blend->pixels;
}

bool hud_blender_record(struct hud_blender *blender, VkCommandBuffer commands,
                        const struct hud_blend *blend)
{
    const struct device_dispatch *vk = &blender->device->next;
    struct box box = blend->placement->box;
    VkRect2D area = {{box.x, box.y}, {box.width, box.height}};
    struct hud_target *target = ARRAY_AT(&blender->targets, blend->image_index);
    if (!target || (!blender->pipeline && !create_pipeline(blender, area)) ||
        (!target->framebuffer && !create_target(blender, target, blend->image)))
        return false;
    if (blender->bound[blend->staging] != blend->pixels)
        bind_pixels(blender, blend);

    int scale = blend->placement->scale;
    struct panel_place place = {box.x, box.y, scale, box.width / scale};
    VkRenderPassBeginInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, blender->pass,
                                  target->framebuffer, area};
    vk->vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vk->vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, blender->pipeline);
    vk->vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, blender->layout, 0, 1,
                                &blender->sets[blend->staging], 0, NULL);
    vk->vkCmdPushConstants(commands, blender->layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof place,
                           &place);
    vk->vkCmdDraw(commands, 3, 1, 0, 0);
    vk->vkCmdEndRenderPass(commands);
    return true;
}

void hud_blender_finish(struct hud_blender *blender)
{
    if (blender->pass) {
        const struct device_dispatch *vk = &blender->device->next;
        VkDevice device = blender->device->handle;
        ARRAY_FOR_EACH (target, &blender->targets) {
            vk->vkDestroyFramebuffer(device, target->framebuffer, NULL);
            vk->vkDestroyImageView(device, target->view, NULL);
        }
        vk->vkDestroyPipeline(device, blender->pipeline, NULL);
        vk->vkDestroyDescriptorPool(device, blender->pool, NULL);
        vk->vkDestroyPipelineLayout(device, blender->layout, NULL);
        vk->vkDestroyDescriptorSetLayout(device, blender->set_layout, NULL);
        vk->vkDestroyRenderPass(device, blender->pass, NULL);
    }
    ARRAY_FINISH(&blender->targets);
    *blender = (struct hud_blender){0};
}
