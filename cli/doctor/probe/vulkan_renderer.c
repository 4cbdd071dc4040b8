#include <drawprof.h>
#include <stdlib.h>
#include <string.h>

#include "cli/doctor/probe/renderer.h"
#include "cli/doctor/probe/spirv.h"
#include "cli/doctor/probe/vulkan_loader.h"

#define FORMAT VK_FORMAT_R8G8B8A8_UNORM

static VkPhysicalDevice physical;
static VkDevice device;
static VkQueue queue;
static VkImage picture;
static VkDeviceMemory picture_memory;
static VkImageView view;
static VkRenderPass render_pass;
static VkFramebuffer framebuffer;
static VkPipelineLayout layout;
static VkPipeline pipeline;
static VkCommandPool pool;
static VkCommandBuffer command_buffers[PASSES_IN_FLIGHT];
static VkFence fences[PASSES_IN_FLIGHT];
static bool is_pending[PASSES_IN_FLIGHT];

static bool has_extension(const char *name)
{
    static VkExtensionProperties extensions[1024];
    uint32_t count = COUNT_OF(extensions);
    TRY(vkEnumerateDeviceExtensionProperties, physical, NULL, &count, extensions);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(extensions[i].extensionName, name) == 0)
            return true;
    }
    return false;
}

static void say_device(void)
{
    VkPhysicalDeviceProperties properties;
    CALL(vkGetPhysicalDeviceProperties, physical, &properties);
    say("device", "%s", properties.deviceName);
    if (properties.apiVersion >= VK_API_VERSION_1_1 &&
        has_extension(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) {
        VkPhysicalDeviceDriverProperties driver = {
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
        VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
        CALL(vkGetPhysicalDeviceProperties2, physical, &all);
        say("driver", "%s %s", driver.driverName, driver.driverInfo);
    } else {
        say("driver", "vendor %#x, version %#x", properties.vendorID, properties.driverVersion);
    }
}

static uint32_t find_graphics_family(void)
{
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    CALL(vkGetPhysicalDeviceQueueFamilyProperties, physical, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (!(families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT))
            continue;
        if (families[i].timestampValidBits)
            say("timestamps", "yes");
        return i;
    }
    give_up("it has no queue for graphics");
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties memories;
    CALL(vkGetPhysicalDeviceMemoryProperties, physical, &memories);
    for (uint32_t i = 0; i < memories.memoryTypeCount; i++) {
        if (!(needs.memoryTypeBits >> i & 1) ||
            (memories.memoryTypes[i].propertyFlags & flags) != flags)
            continue;
        VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, i};
        VkDeviceMemory memory;
        TRY(vkAllocateMemory, device, &info, NULL, &memory);
        return memory;
    }
    give_up("it has no fitting memory");
}

static void create_picture(void)
{
    VkImageCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = FORMAT,
        .extent = {PICTURE_SIZE, PICTURE_SIZE, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    TRY(vkCreateImage, device, &info, NULL, &picture);
    VkMemoryRequirements needs;
    CALL(vkGetImageMemoryRequirements, device, picture, &needs);
    picture_memory = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    TRY(vkBindImageMemory, device, picture, picture_memory, 0);

    VkImageViewCreateInfo view_info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = picture,
                                       .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = FORMAT,
                                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    TRY(vkCreateImageView, device, &view_info, NULL, &view);
}

static void create_render_pass(void)
{
    VkAttachmentDescription attachment = {
        .format = FORMAT,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
    };
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    /* A pass follows the one before it, and the picture may be read after any. */
    VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
         VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
         VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT},
        {0, VK_SUBPASS_EXTERNAL, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
         VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
         VK_ACCESS_TRANSFER_READ_BIT},
    };
    VkRenderPassCreateInfo info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment,
        .subpassCount = 1,
        .pSubpasses = &subpass,
        .dependencyCount = COUNT_OF(dependencies),
        .pDependencies = dependencies,
    };
    TRY(vkCreateRenderPass, device, &info, NULL, &render_pass);

    VkFramebufferCreateInfo framebuffer_info = {
        VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = render_pass,
        .attachmentCount = 1,
        .pAttachments = &view,
        .width = PICTURE_SIZE,
        .height = PICTURE_SIZE,
        .layers = 1,
    };
    TRY(vkCreateFramebuffer, device, &framebuffer_info, NULL, &framebuffer);
}

static VkPipelineShaderStageCreateInfo create_stage(VkShaderStageFlagBits stage, struct spirv code)
{
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = code.bytes, .pCode = code.words};
    VkPipelineShaderStageCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage, .pName = "main"};
    TRY(vkCreateShaderModule, device, &module, NULL, &info.module);
    return info;
}

static void create_pipeline(void)
{
    VkPushConstantRange rounds = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(uint32_t)};
    VkPipelineLayoutCreateInfo layout_info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                              .pushConstantRangeCount = 1,
                                              .pPushConstantRanges = &rounds};
    TRY(vkCreatePipelineLayout, device, &layout_info, NULL, &layout);

    VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(VK_SHADER_STAGE_VERTEX_BIT, vertex_spirv),
        create_stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment_spirv),
    };
    VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
        .pViewports = &(VkViewport){0, 0, PICTURE_SIZE, PICTURE_SIZE, 0, 1}, .scissorCount = 1,
        .pScissors = &(VkRect2D){{0, 0}, {PICTURE_SIZE, PICTURE_SIZE}}};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo multisample = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = COUNT_OF(stages),
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pColorBlendState = &blend,
        .layout = layout,
        .renderPass = render_pass,
    };
    TRY(vkCreateGraphicsPipelines, device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        CALL(vkDestroyShaderModule, device, stages[i].module, NULL);
}

static void create_slots(uint32_t family)
{
    VkCommandPoolCreateInfo info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family};
    TRY(vkCreateCommandPool, device, &info, NULL, &pool);
    VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandPool = pool,
                                              .commandBufferCount = PASSES_IN_FLIGHT};
    TRY(vkAllocateCommandBuffers, device, &allocation, command_buffers);
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    for (unsigned slot = 0; slot < PASSES_IN_FLIGHT; slot++)
        TRY(vkCreateFence, device, &fence, NULL, &fences[slot]);
}

static void open_renderer(const char *index)
{
    physical = vulkan_find_device((unsigned)strtoul(index, NULL, 10));
    say_device();
    uint32_t family = find_graphics_family();
    device = vulkan_create_device(physical, family);
    CALL(vkGetDeviceQueue, device, family, 0, &queue);
    create_picture();
    create_render_pass();
    create_pipeline();
    create_slots(family);
}

static VkCommandBuffer begin_commands(unsigned slot)
{
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TRY(vkBeginCommandBuffer, command_buffers[slot], &info);
    return command_buffers[slot];
}

static void submit_commands(unsigned slot)
{
    TRY(vkEndCommandBuffer, command_buffers[slot]);
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &command_buffers[slot]};
    TRY(vkQueueSubmit, queue, 1, &info, fences[slot]);
    is_pending[slot] = true;
}

static void submit(unsigned slot, const char *label, uint32_t rounds)
{
    VkCommandBuffer commands = begin_commands(slot);
    drawprof_zone zone = drawprof_vulkan_zone_begin(commands, label);
    VkRenderPassBeginInfo info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = render_pass,
        .framebuffer = framebuffer,
        .renderArea = {{0, 0}, {PICTURE_SIZE, PICTURE_SIZE}},
        .clearValueCount = 1,
        .pClearValues = &(VkClearValue){.color.uint32[0] = 0},
    };
    CALL(vkCmdBeginRenderPass, commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    CALL(vkCmdBindPipeline, commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    CALL(vkCmdPushConstants, commands, layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof rounds,
         &rounds);
    for (uint32_t i = 0; i < DRAWS_IN_PASS; i++)
        CALL(vkCmdDraw, commands, 4, 1, 2 * i, 0);
    CALL(vkCmdEndRenderPass, commands);
    drawprof_vulkan_zone_end(commands, zone);
    submit_commands(slot);
}

static void wait_for(unsigned slot)
{
    if (!is_pending[slot])
        return;
    TRY(vkWaitForFences, device, 1, &fences[slot], VK_TRUE, UINT64_MAX);
    TRY(vkResetFences, device, 1, &fences[slot]);
    is_pending[slot] = false;
}

static void copy_picture_to(VkBuffer buffer)
{
    VkCommandBuffer commands = begin_commands(0);
    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {PICTURE_SIZE, PICTURE_SIZE, 1}};
    CALL(vkCmdCopyImageToBuffer, commands, picture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer, 1,
         &region);
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    CALL(vkCmdPipelineBarrier, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
         0, 1, &barrier, 0, NULL, 0, NULL);
    submit_commands(0);
    wait_for(0);
}

static void read_picture(uint8_t pixels[PICTURE_BYTES])
{
    VkBuffer buffer;
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = PICTURE_BYTES,
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    TRY(vkCreateBuffer, device, &info, NULL, &buffer);
    VkMemoryRequirements needs;
    CALL(vkGetBufferMemoryRequirements, device, buffer, &needs);
    VkDeviceMemory memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    TRY(vkBindBufferMemory, device, buffer, memory, 0);

    void *mapped;
    TRY(vkMapMemory, device, memory, 0, VK_WHOLE_SIZE, 0, &mapped);
    memset(mapped, 0, PICTURE_BYTES);
    copy_picture_to(buffer);
    memcpy(pixels, mapped, PICTURE_BYTES);
    CALL(vkDestroyBuffer, device, buffer, NULL);
    CALL(vkFreeMemory, device, memory, NULL);
}

static void close_renderer(void)
{
    TRY(vkDeviceWaitIdle, device);
    for (unsigned slot = 0; slot < PASSES_IN_FLIGHT; slot++)
        CALL(vkDestroyFence, device, fences[slot], NULL);
    CALL(vkDestroyCommandPool, device, pool, NULL);
    CALL(vkDestroyPipeline, device, pipeline, NULL);
    CALL(vkDestroyPipelineLayout, device, layout, NULL);
    CALL(vkDestroyFramebuffer, device, framebuffer, NULL);
    CALL(vkDestroyRenderPass, device, render_pass, NULL);
    CALL(vkDestroyImageView, device, view, NULL);
    CALL(vkDestroyImage, device, picture, NULL);
    CALL(vkFreeMemory, device, picture_memory, NULL);
    CALL(vkDestroyDevice, device, NULL);
    CALL(vkDestroyInstance, vulkan_instance, NULL);
}

const struct renderer vulkan_renderer = {open_renderer, submit, wait_for, read_picture,
                                         close_renderer};
