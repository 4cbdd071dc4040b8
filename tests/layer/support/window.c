#include "tests/layer/support/window.h"

enum {
    WINDOW_SIZE = 208, /* the panel fits in */
    SHOWN_SIZE = 64,
};

static void create_swapchain(struct window *window)
{
    const struct gpu *gpu = window->gpu;
    VkSurfaceCapabilitiesKHR limits;
    VK_OK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, gpu->physical, window->surface, &limits);
    VkSwapchainCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = window->surface,
        .minImageCount = MAX(limits.minImageCount, WINDOW_FRAMES_IN_FLIGHT),
        .imageFormat = CANVAS_FORMAT,
        .imageExtent = limits.currentExtent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = limits.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = window->present_mode,
        .oldSwapchain = window->swapchain,
    };
    VK_OK(vkCreateSwapchainKHR, gpu->device, &info, NULL, &window->swapchain);

    uint32_t count;
    VK_OK(vkGetSwapchainImagesKHR, gpu->device, window->swapchain, &count, NULL);
    REQUIRE(count <= WINDOW_MAX_IMAGES);
    VK_OK(vkGetSwapchainImagesKHR, gpu->device, window->swapchain, &count, window->images);
}

static void create_objects(struct window *window)
{
    const struct gpu *gpu = window->gpu;
    window->surface = native_surface_create(gpu->instance, window->id);
    create_swapchain(window);

    for (size_t i = 0; i < WINDOW_MAX_IMAGES; i++)
        window->rendered[i] = semaphore_create(gpu, VK_SEMAPHORE_TYPE_BINARY);
    for (size_t i = 0; i < WINDOW_FRAMES_IN_FLIGHT; i++) {
        window->frames[i] = (struct window_frame){
            commands_allocate(gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY),
            semaphore_create(gpu, VK_SEMAPHORE_TYPE_BINARY),
            fence_create(gpu, VK_FENCE_CREATE_SIGNALED_BIT),
        };
    }
}

void window_init(struct window *window, const struct gpu *gpu)
{
    *window = (struct window){gpu, native_window_open(WINDOW_SIZE),
                              .present_mode = VK_PRESENT_MODE_FIFO_KHR};
    create_objects(window);
}

void window_init_fake(struct window *window, const struct gpu *gpu, VkPresentModeKHR mode)
{
    *window = (struct window){gpu, .present_mode = mode};
    create_objects(window);
}

void window_finish(struct window *window)
{
    VkDevice device = window->gpu->device;
    VK_OK(vkDeviceWaitIdle, device);
    VK(vkDestroySwapchainKHR, device, window->swapchain, NULL);
    for (size_t i = 0; i < WINDOW_MAX_IMAGES; i++)
        VK(vkDestroySemaphore, device, window->rendered[i], NULL);
    for (size_t i = 0; i < WINDOW_FRAMES_IN_FLIGHT; i++) {
        VK(vkDestroySemaphore, device, window->frames[i].acquired, NULL);
        VK(vkDestroyFence, device, window->frames[i].done, NULL);
    }
    VK(vkDestroySurfaceKHR, window->gpu->instance, window->surface, NULL);
    if (window->id)
        native_window_close(window->id);
}

void window_recreate(struct window *window, bool retire)
{
    VkDevice device = window->gpu->device;
    VK_OK(vkDeviceWaitIdle, device);
    if (!retire) {
        VK(vkDestroySwapchainKHR, device, window->swapchain, NULL);
        window->swapchain = VK_NULL_HANDLE;
    }
    VkSwapchainKHR old = window->swapchain;
    create_swapchain(window);
    VK(vkDestroySwapchainKHR, device, old, NULL);
}

static const struct window_frame *current_frame(const struct window *window)
{
    return &window->frames[window->frame_count % WINDOW_FRAMES_IN_FLIGHT];
}

VkCommandBuffer window_begin_frame(struct window *window)
{
    const struct window_frame *frame = current_frame(window);
    fence_wait_and_reset(window->gpu, frame->done);
    VK_OK(vkAcquireNextImageKHR, window->gpu->device, window->swapchain, UINT64_MAX,
          frame->acquired, VK_NULL_HANDLE, &window->image);
    commands_begin(frame->commands, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    return frame->commands;
}

void window_submit_frame(struct window *window, const struct canvas *canvas)
{
    const struct window_frame *frame = current_frame(window);
    VkCommandBuffer commands = frame->commands;
    VkImage image = window->images[window->image];
    VkImageSubresourceLayers colour = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkImageCopy region = {colour, .dstSubresource = colour, .extent = {SHOWN_SIZE, SHOWN_SIZE, 1}};

    image_barrier(commands, canvas->image.handle, colour.aspectMask, VK_IMAGE_LAYOUT_GENERAL,
                  VK_IMAGE_LAYOUT_GENERAL);
    image_barrier(commands, image, colour.aspectMask, VK_IMAGE_LAYOUT_UNDEFINED,
                  VK_IMAGE_LAYOUT_GENERAL);
    label_begin(window->gpu, commands, "show");
    VK(vkCmdCopyImage, commands, canvas->image.handle, VK_IMAGE_LAYOUT_GENERAL, image,
       VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    label_end(window->gpu, commands);
    image_barrier(commands, image, colour.aspectMask, VK_IMAGE_LAYOUT_GENERAL,
                  VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    commands_end(commands);

    VkSubmitInfo batch = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &frame->acquired,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        .commandBufferCount = 1,
        .pCommandBuffers = &commands,
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = &window->rendered[window->image],
    };
    VK_OK(vkQueueSubmit, window->gpu->queue, 1, &batch, frame->done);
    window->frame_count++;
}

void window_present(struct window *windows, uint32_t count)
{
    VkSemaphore rendered[2];
    VkSwapchainKHR swapchains[2];
    uint32_t images[2];
    REQUIRE(count <= COUNT_OF(images));
    for (uint32_t i = 0; i < count; i++) {
        rendered[i] = windows[i].rendered[windows[i].image];
        swapchains[i] = windows[i].swapchain;
        images[i] = windows[i].image;
    }
    VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             windows->present_chain,
                             count,
                             rendered,
                             count,
                             swapchains,
                             images};
    VK_OK(vkQueuePresentKHR, windows->gpu->queue, &info);
}
