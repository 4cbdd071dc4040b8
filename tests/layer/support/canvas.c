#include "tests/layer/support/canvas.h"

#include "tests/layer/support/shaders.h"

static void create_render_pass(struct canvas *canvas)
{
    VkAttachmentDescription attachment = {
        .format = CANVAS_FORMAT,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
        .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
    };
    VkAttachmentReference colour = {0, VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &colour};
    VkSubpassDependency in_order = {
        .dstSubpass = 1,
        .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
    };
    uint32_t subpass_count = canvas->options.two_subpasses ? 2 : 1;
    uint32_t mask = canvas->options.view_mask;
    VkRenderPassMultiviewCreateInfo multiview = {
        VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, .subpassCount = subpass_count,
        .pViewMasks = (uint32_t[]){mask, mask}};
    VkRenderPassCreateInfo info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        mask ? &multiview : NULL,
        .attachmentCount = 1,
        .pAttachments = &attachment,
        .subpassCount = subpass_count,
        .pSubpasses = (VkSubpassDescription[]){subpass, subpass},
        .dependencyCount = subpass_count - 1,
        .pDependencies = &in_order,
    };
    VK_OK(vkCreateRenderPass, canvas->gpu->device, &info, NULL, &canvas->render_pass);

    VkFramebufferCreateInfo framebuffer = {
        VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = canvas->render_pass,
        .attachmentCount = 1,
        .pAttachments = &canvas->view,
        .width = canvas->options.size,
        .height = canvas->options.size,
        .layers = 1,
    };
    VK_OK(vkCreateFramebuffer, canvas->gpu->device, &framebuffer, NULL, &canvas->framebuffer);
}

VkPipeline canvas_pipeline_create(const struct canvas *canvas, enum canvas_shader shader,
                                  uint32_t subpass)
{
    const struct gpu *gpu = canvas->gpu;
    uint32_t size = canvas->options.size;
    VkPipelineShaderStageCreateInfo stages[] = {
        shader_stage_create(gpu, SHADER_TRIANGLE),
        shader_stage_create(gpu, shader == CANVAS_HEAVY ? SHADER_HEAVY : SHADER_LIGHT),
    };
    VkPipelineColorBlendAttachmentState blend = {
        .blendEnable = true,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .colorWriteMask = 0xf,
    };
    VkPipelineRenderingCreateInfo rendering = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                               NULL, canvas->options.view_mask, 1,
                                               &(VkFormat){CANVAS_FORMAT}};
    VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
        .pViewports = &(VkViewport){0, 0, size, size, 0, 1}, .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = {size, size}}};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo multisample = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendStateCreateInfo blending = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &blend};
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        canvas->options.dynamic ? &rendering : NULL,
        .stageCount = COUNT_OF(stages),
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pColorBlendState = &blending,
        .layout = gpu->layout,
        .renderPass = canvas->render_pass,
        .subpass = subpass,
    };
    VkPipeline pipeline;
    VK_OK(vkCreateGraphicsPipelines, gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        VK(vkDestroyShaderModule, gpu->device, stages[i].module, NULL);
    gpu_name(gpu, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline,
             shader == CANVAS_HEAVY ? "heavy" : "light");
    return pipeline;
}

static void canvas_barrier(const struct canvas *canvas, VkCommandBuffer commands,
                           VkImageLayout from)
{
    image_barrier(commands, canvas->image.handle, VK_IMAGE_ASPECT_COLOR_BIT, from,
                  VK_IMAGE_LAYOUT_GENERAL);
}

static VkBufferImageCopy whole_canvas(const struct canvas *canvas)
{
    return (VkBufferImageCopy){
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, canvas->layers},
        .imageExtent = {canvas->options.size, canvas->options.size, 1},
    };
}

void canvas_init(struct canvas *canvas, const struct gpu *gpu, struct canvas_options options)
{
    options.size = options.size ? options.size : 64;
    *canvas = (struct canvas){gpu, options, .layers = 32 - __builtin_clz(options.view_mask | 1)};
    image_init(&canvas->image, gpu,
               (VkImageCreateInfo){.format = CANVAS_FORMAT,
                                   .extent = {options.size, options.size, 1},
                                   .arrayLayers = canvas->layers,
                                   .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    canvas->view = image_view_create(gpu, canvas->image.handle, CANVAS_FORMAT, canvas->layers);
    buffer_init(&canvas->pixels, gpu, 4 * options.size * options.size * canvas->layers);
    if (!options.dynamic)
        create_render_pass(canvas);
    canvas->light = canvas_pipeline_create(canvas, CANVAS_LIGHT, 0);

    VkBufferImageCopy region = whole_canvas(canvas);
    VkCommandBuffer commands = primary_begin(gpu, 0);
    canvas_barrier(canvas, commands, VK_IMAGE_LAYOUT_UNDEFINED);
    label_begin(gpu, commands, "setup");
    VK(vkCmdCopyBufferToImage, commands, canvas->pixels.handle, canvas->image.handle,
       VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    label_end(gpu, commands);
    commands_run(gpu, commands);
}

void canvas_finish(struct canvas *canvas)
{
    const struct gpu *gpu = canvas->gpu;
    VkBufferImageCopy region = whole_canvas(canvas);
    VkCommandBuffer commands = primary_begin(gpu, 0);
    canvas_barrier(canvas, commands, VK_IMAGE_LAYOUT_GENERAL);
    label_begin(gpu, commands, "readback");
    VK(vkCmdCopyImageToBuffer, commands, canvas->image.handle, VK_IMAGE_LAYOUT_GENERAL,
       canvas->pixels.handle, 1, &region);
    label_end(gpu, commands);
    buffer_barrier(commands, &canvas->pixels);
    commands_run(gpu, commands);
    facts_add_pixels(canvas->pixels.bytes, canvas->pixels.size);

    VK(vkDestroyPipeline, gpu->device, canvas->light, NULL);
    VK(vkDestroyFramebuffer, gpu->device, canvas->framebuffer, NULL);
    VK(vkDestroyRenderPass, gpu->device, canvas->render_pass, NULL);
    VK(vkDestroyImageView, gpu->device, canvas->view, NULL);
    buffer_finish(&canvas->pixels, gpu);
    image_finish(&canvas->image, gpu);
}

void canvas_begin(const struct canvas *canvas, VkCommandBuffer commands, VkRenderingFlags flags)
{
    VkRect2D area = {.extent = {canvas->options.size, canvas->options.size}};
    if (!(flags & VK_RENDERING_RESUMING_BIT))
        canvas_barrier(canvas, commands, VK_IMAGE_LAYOUT_GENERAL);

    if (canvas->options.dynamic) {
        VkRenderingAttachmentInfo colour = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, NULL,
                                            canvas->view, VK_IMAGE_LAYOUT_GENERAL};
        VkRenderingInfo info = {
            VK_STRUCTURE_TYPE_RENDERING_INFO,
            .flags = flags,
            .renderArea = area,
            .layerCount = 1,
            .viewMask = canvas->options.view_mask,
            .colorAttachmentCount = 1,
            .pColorAttachments = &colour,
        };
        VK(vkCmdBeginRendering, commands, &info);
    } else {
        VkRenderPassBeginInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL,
                                      canvas->render_pass, canvas->framebuffer, area};
        VK(vkCmdBeginRenderPass, commands, &info,
           flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT
               ? VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS
               : VK_SUBPASS_CONTENTS_INLINE);
    }
}

void canvas_end(const struct canvas *canvas, VkCommandBuffer commands)
{
    if (canvas->options.dynamic)
        VK(vkCmdEndRendering, commands);
    else
        VK(vkCmdEndRenderPass, commands);
}

VkCommandBuffer canvas_secondary_begin(const struct canvas *canvas, uint32_t subpass,
                                       VkCommandBufferUsageFlags usage)
{
    VkCommandBufferInheritanceRenderingInfo rendering = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
        .viewMask = canvas->options.view_mask,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &(VkFormat){CANVAS_FORMAT},
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
    };
    VkCommandBufferInheritanceInfo inherited = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                                canvas->options.dynamic ? &rendering : NULL,
                                                canvas->render_pass, subpass};
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                     usage | VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                     &inherited};
    VkCommandBuffer commands = commands_allocate(canvas->gpu, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    VK_OK(vkBeginCommandBuffer, commands, &info);
    return commands;
}

void canvas_fill(struct canvas *canvas, VkCommandBuffer commands, VkPipeline pipeline,
                 uint32_t rounds)
{
    struct constants constants = {{-1, -1}, (float)(canvas->draws++ * 7 % 16) / 16, rounds};
    VK(vkCmdBindPipeline, commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    VK(vkCmdPushConstants, commands, canvas->gpu->layout, GRAPHICS_STAGES, 0, sizeof constants,
       &constants);
    VK(vkCmdDraw, commands, 3, 1, 0, 0);
}

void canvas_draw(struct canvas *canvas, VkCommandBuffer commands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        canvas_fill(canvas, commands, canvas->light, 0);
}

void canvas_pass(struct canvas *canvas, VkCommandBuffer commands, const char *label, uint32_t draws)
{
    if (label)
        label_begin(canvas->gpu, commands, label);
    canvas_begin(canvas, commands, 0);
    canvas_draw(canvas, commands, draws);
    canvas_end(canvas, commands);
    if (label)
        label_end(canvas->gpu, commands);
}
