#include "tests/runtime/hud/vulkan_screen.h"

#include "tests/runtime/hud/show.h"

static VkImageUsageFlags usage(void)
{
    return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
           (option("copied_to", 0) ? VK_IMAGE_USAGE_TRANSFER_DST_BIT : 0) |
           (option("read_back", 0) ? VK_IMAGE_USAGE_TRANSFER_SRC_BIT : 0);
}

static void create_pass(struct screen *screen)
{
    VkAttachmentDescription target = {.format = screen->format,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                      .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    VkAttachmentReference colour = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &colour};
    VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    VkSubpassDependency after_acquire = {
        VK_SUBPASS_EXTERNAL, 0, output, output, 0, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    VkRenderPassCreateInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 1,
                                   .pAttachments = &target,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = 1,
                                   .pDependencies = &after_acquire};
    VK_OK(vkCreateRenderPass, screen->gpu->device, &info, NULL, &screen->pass);
}

/* It names the usage that its views must have, so validation notices if they have more. */
static void create_framebuffer(struct screen *screen)
{
    VkFramebufferAttachmentImageInfo image = {VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
                                              .usage = usage(),
                                              .width = screen->size.width,
                                              .height = screen->size.height,
                                              .layerCount = 1,
                                              .viewFormatCount = 1,
                                              .pViewFormats = &screen->format};
    VkFramebufferAttachmentsCreateInfo images = {
        VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, NULL, 1, &image};
    VkFramebufferCreateInfo info = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    &images,
                                    VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT,
                                    screen->pass,
                                    1,
                                    .width = image.width,
                                    .height = image.height,
                                    .layers = 1};
    VK_OK(vkCreateFramebuffer, screen->gpu->device, &info, NULL, &screen->framebuffer);
}

static void create_swapchain(struct screen *screen)
{
    const struct gpu *gpu = screen->gpu;
    VkSurfaceCapabilitiesKHR limits;
    VK_OK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, gpu->physical, screen->surface, &limits);
    VkSwapchainCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .flags = option("swapchain_flags", 0),
        .surface = screen->surface,
        .minImageCount = limits.minImageCount,
        .imageFormat = screen->format,
        .imageExtent = screen->size,
        .imageArrayLayers = 1,
        .imageUsage = usage(),
        .preTransform = limits.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = option("present_mode", VK_PRESENT_MODE_FIFO_KHR),
        .oldSwapchain = screen->swapchain,
    };
    VK_OK(vkCreateSwapchainKHR, gpu->device, &info, NULL, &screen->swapchain);
    VK(vkDestroySwapchainKHR, gpu->device, info.oldSwapchain, NULL);

    VK_OK(vkGetSwapchainImagesKHR, gpu->device, screen->swapchain, &screen->image_count, NULL);
    REQUIRE(screen->image_count <= SCREEN_MAX_IMAGES);
    VK_OK(vkGetSwapchainImagesKHR, gpu->device, screen->swapchain, &screen->image_count,
          screen->images);
    for (uint32_t i = 0; i < screen->image_count; i++)
        screen->views[i] = image_view_create(gpu, screen->images[i], screen->format, 1);
    create_framebuffer(screen);
}

static void destroy_views(struct screen *screen)
{
    VK(vkDestroyFramebuffer, screen->gpu->device, screen->framebuffer, NULL);
    for (uint32_t i = 0; i < screen->image_count; i++)
        VK(vkDestroyImageView, screen->gpu->device, screen->views[i], NULL);
}

void screen_init(struct screen *screen, const struct gpu *gpu, Display *display, int x,
                 VkExtent2D size)
{
    *screen = (struct screen){
        gpu,
        display,
        XCreateSimpleWindow(display, DefaultRootWindow(display), x, 0, size.width, size.height, 0,
                            0, 0),
        .format = option("format", VK_FORMAT_B8G8R8A8_UNORM),
        .size = size,
        .commands = commands_allocate(gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY),
        .acquired = semaphore_create(gpu, VK_SEMAPHORE_TYPE_BINARY),
        .done = fence_create(gpu, 0),
    };
    XMapWindow(display, screen->window);
    XSync(display, False);
    VkXlibSurfaceCreateInfoKHR info = {VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
                                       .dpy = display, .window = screen->window};
    VK_OK(vkCreateXlibSurfaceKHR, gpu->instance, &info, NULL, &screen->surface);
    for (size_t i = 0; i < SCREEN_MAX_IMAGES; i++)
        screen->rendered[i] = semaphore_create(gpu, VK_SEMAPHORE_TYPE_BINARY);
    create_pass(screen);
    create_swapchain(screen);
}

void screen_finish(struct screen *screen)
{
    VkDevice device = screen->gpu->device;
    VK_OK(vkDeviceWaitIdle, device);
    destroy_views(screen);
    VK(vkDestroySwapchainKHR, device, screen->swapchain, NULL);
    VK(vkDestroySurfaceKHR, screen->gpu->instance, screen->surface, NULL);
    VK(vkDestroyRenderPass, device, screen->pass, NULL);
    VK(vkDestroyFence, device, screen->done, NULL);
    VK(vkDestroySemaphore, device, screen->acquired, NULL);
    for (size_t i = 0; i < SCREEN_MAX_IMAGES; i++)
        VK(vkDestroySemaphore, device, screen->rendered[i], NULL);
}

/* Without idling the device: all that the program knows of has ended. */
void screen_resize(struct screen *screen, VkExtent2D size)
{
    XResizeWindow(screen->display, screen->window, size.width, size.height);
    XSync(screen->display, False);
    destroy_views(screen);
    screen->size = size;
    create_swapchain(screen);
}

VkSemaphore screen_render(struct screen *screen)
{
    const struct gpu *gpu = screen->gpu;
    VK_OK(vkAcquireNextImageKHR, gpu->device, screen->swapchain, UINT64_MAX, screen->acquired,
          VK_NULL_HANDLE, &screen->image);

    VkRenderPassAttachmentBeginInfo view = {VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO,
                                            NULL, 1, &screen->views[screen->image]};
    VkClearValue magenta = {.color.float32 = {1, 0, 1, 1}};
    VkRenderPassBeginInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  &view,
                                  screen->pass,
                                  screen->framebuffer,
                                  {.extent = screen->size},
                                  1,
                                  &magenta};
    commands_begin(screen->commands, 0);
    VK(vkCmdBeginRenderPass, screen->commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    VK(vkCmdEndRenderPass, screen->commands);
    commands_end(screen->commands);

    VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    VkSemaphore rendered = screen->rendered[screen->image];
    VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          NULL,
                          1,
                          &screen->acquired,
                          &output,
                          1,
                          &screen->commands,
                          !option("no_semaphores", 0),
                          &rendered};
    VK_OK(vkQueueSubmit, gpu->queue, 1, &batch, screen->done);
    return rendered;
}

void screen_read_back(struct screen *screen, const char *name)
{
    const struct gpu *gpu = screen->gpu;
    VK_OK(vkDeviceWaitIdle, gpu->device);
    VK_OK(vkAcquireNextImageKHR, gpu->device, screen->swapchain, UINT64_MAX, VK_NULL_HANDLE,
          screen->done, &screen->image);
    fence_wait_and_reset(gpu, screen->done);

    struct buffer buffer;
    VkImage image = screen->images[screen->image];
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageExtent = {screen->size.width, screen->size.height, 1}};
    buffer_init(&buffer, gpu, (VkDeviceSize)4 * screen->size.width * screen->size.height);
    commands_begin(screen->commands, 0);
    image_barrier(screen->commands, image, VK_IMAGE_ASPECT_COLOR_BIT,
                  VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_IMAGE_LAYOUT_GENERAL);
    VK(vkCmdCopyImageToBuffer, screen->commands, image, VK_IMAGE_LAYOUT_GENERAL, buffer.handle, 1,
       &all);
    commands_run(gpu, screen->commands);
    show_save(name, (int)screen->size.width, (int)screen->size.height, buffer.bytes);
    buffer_finish(&buffer, gpu);
}
