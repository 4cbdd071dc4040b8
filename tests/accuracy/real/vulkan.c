/* For the driver of tests/fake_driver/driver.h, where push constants give a draw its GPU time. */
#include "common/capture/records_cpu.h"
#include "common/util/array.h"
#include "common/util/checked_alloc.h"
#include "tests/accuracy/game/machine.h"
#include "tests/accuracy/game/renderer.h"
#include "tests/accuracy/game/scenario.h"
#include "tests/layer/support/commands.h"

enum {
    IMAGES = 3
};

static const VkExtent2D extent = {1920, 1080};
static const VkExtent3D texture_extent = {RENDERER_TEXTURE_SIDE, RENDERER_TEXTURE_SIDE, 1};
static struct gpu gpu;
static VkSurfaceKHR surface;
static VkSwapchainKHR swapchain;
static VkSemaphore rendered[IMAGES];
static struct slot {
    VkCommandBuffer commands;
    VkSemaphore acquired;
    VkFence done;
} slots[RENDERER_MAX_SLOTS];
static VkCommandBuffer recording;
static struct buffer staging;
static struct image texture;
static ARRAY(VkPipeline) pipelines;

static void create_swapchain(void)
{
    static const VkPresentModeKHR modes[PRESENT_MODE_COUNT] = {
        [PRESENT_MODE_IMMEDIATE] = VK_PRESENT_MODE_IMMEDIATE_KHR,
        [PRESENT_MODE_MAILBOX] = VK_PRESENT_MODE_MAILBOX_KHR,
        [PRESENT_MODE_FIFO] = VK_PRESENT_MODE_FIFO_KHR,
    };
    VkXlibSurfaceCreateInfoKHR window = {VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR};
    VK_OK(vkCreateXlibSurfaceKHR, gpu.instance, &window, NULL, &surface);
    VkSwapchainCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface,
        .minImageCount = IMAGES,
        .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
        .imageExtent = extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .presentMode = modes[scenario.present_mode],
    };
    VK_OK(vkCreateSwapchainKHR, gpu.device, &info, NULL, &swapchain);
}

void renderer_open(void)
{
    gpu_init(&gpu, (struct gpu_options){.windows = true});
    create_swapchain();
    for (int i = 0; i < IMAGES; i++)
        rendered[i] = semaphore_create(&gpu, VK_SEMAPHORE_TYPE_BINARY);
    for (int i = 0; i < RENDERER_MAX_SLOTS; i++)
        slots[i] = (struct slot){commands_allocate(&gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY),
                                 semaphore_create(&gpu, VK_SEMAPHORE_TYPE_BINARY),
                                 fence_create(&gpu, VK_FENCE_CREATE_SIGNALED_BIT)};
    buffer_init(&staging, &gpu, sizeof(uint32_t) * texture_extent.width * texture_extent.height);
    image_init(&texture, &gpu,
               (VkImageCreateInfo){.format = VK_FORMAT_R8G8B8A8_UNORM,
                                   .extent = texture_extent,
                                   .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
}

void renderer_close(void)
{
    VK_OK(vkDeviceWaitIdle, gpu.device);
    for (int i = 0; i < RENDERER_MAX_SLOTS; i++) {
        vkDestroySemaphore(gpu.device, slots[i].acquired, NULL);
        vkDestroyFence(gpu.device, slots[i].done, NULL);
    }
    for (int i = 0; i < IMAGES; i++)
        vkDestroySemaphore(gpu.device, rendered[i], NULL);
    ARRAY_FOR_EACH (pipeline, &pipelines)
        vkDestroyPipeline(gpu.device, *pipeline, NULL);
    ARRAY_FINISH(&pipelines);
    image_finish(&texture, &gpu);
    buffer_finish(&staging, &gpu);
    vkDestroySwapchainKHR(gpu.device, swapchain, NULL);
    vkDestroySurfaceKHR(gpu.instance, surface, NULL);
    gpu_finish(&gpu);
}

void renderer_wait(unsigned slot)
{
    fence_wait_and_reset(&gpu, slots[slot].done);
    recording = slots[slot].commands;
    commands_begin(recording, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
}

void renderer_compile(void)
{
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .layout = gpu.layout};
    VkPipeline pipeline;
    VK_OK(vkCreateGraphicsPipelines, gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    CHECK_ALLOC(ARRAY_PUSH(&pipelines, pipeline));
    vkCmdBindPipeline(recording, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
}

/* In Vulkan it is the program that copies the texels. */
void renderer_upload(void)
{
    machine_copy(scenario.upload_ns);
    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
                                .imageExtent = texture_extent};
    vkCmdCopyBufferToImage(recording, staging.handle, texture.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &region);
}

static void set_draw_time(VkCommandBuffer commands, uint64_t us)
{
    struct constants constants = {.rounds = (uint32_t)us};
    vkCmdPushConstants(commands, gpu.layout, GRAPHICS_STAGES, 0, sizeof constants, &constants);
}

/* A pass's first draw takes what its barrier and the others, at a microsecond each, leave. */
void renderer_record(unsigned slot, struct frame_costs costs)
{
    VkCommandBuffer commands = slots[slot].commands;
    uint64_t pass_us = (costs.gpu_ns / scenario.passes - scenario.barrier_ns) / NS_PER_US;
    for (uint64_t pass = 0; pass < scenario.passes; pass++) {
        vkCmdBeginRendering(commands,
                            &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO,
                                               .renderArea.extent = extent, .layerCount = 1});
        set_draw_time(commands, subtract_or_zero(pass_us, costs.draws / scenario.passes));
        vkCmdDraw(commands, 3, 1, 0, 0);
        set_draw_time(commands, 1);
        for (uint64_t draw = pass + scenario.passes; draw < costs.draws; draw += scenario.passes)
            vkCmdDraw(commands, 3, 1, 0, 0);
        vkCmdEndRendering(commands);
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                             VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 0, NULL, 0, NULL, 0, NULL);
    }
    commands_end(commands);
}

void renderer_show(unsigned slot)
{
    const struct slot *frame = &slots[slot];
    uint32_t image;
    VK_OK(vkAcquireNextImageKHR, gpu.device, swapchain, UINT64_MAX, frame->acquired, VK_NULL_HANDLE,
          &image);
    VkSubmitInfo submit = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &frame->acquired,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT},
        .commandBufferCount = 1,
        .pCommandBuffers = &frame->commands,
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = &rendered[image],
    };
    VK_OK(vkQueueSubmit, gpu.queue, 1, &submit, frame->done);
    VkPresentInfoKHR present = {
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,  .waitSemaphoreCount = 1,
        .pWaitSemaphores = &rendered[image], .swapchainCount = 1,
        .pSwapchains = &swapchain,           .pImageIndices = &image,
    };
    VK_OK(vkQueuePresentKHR, gpu.queue, &present);
}
