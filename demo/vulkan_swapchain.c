#include "demo/vulkan_swapchain.h"

static VkSurfaceFormatKHR choose_format(const struct device *device)
{
    VkSurfaceFormatKHR formats[256];
    uint32_t count = COUNT_OF(formats);
    CHECK(vkGetPhysicalDeviceSurfaceFormatsKHR(device->physical, device->surface, &count, formats));
    for (uint32_t i = 0; i < count; i++) {
        if (formats[i].format == VK_FORMAT_B8G8R8A8_UNORM || formats[i].format == PICTURE_FORMAT)
            return formats[i];
    }
    return formats[0];
}

static void swapchain_recreate(struct swapchain *swapchain)
{
    const struct device *device = swapchain->device;
    CHECK(vkDeviceWaitIdle(device->handle));
    vkDestroySwapchainKHR(device->handle, swapchain->handle, NULL);

    VkSurfaceCapabilitiesKHR surface;
    CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device->physical, device->surface, &surface));
    bool any_size = surface.currentExtent.width == UINT32_MAX;
    swapchain->size = any_size ? (VkExtent2D){WINDOW_WIDTH, WINDOW_HEIGHT} : surface.currentExtent;
    VkSurfaceFormatKHR format = choose_format(device);
    VkSwapchainCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = device->surface,
        .minImageCount = surface.minImageCount,
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = swapchain->size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = surface.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = true,
    };
    CHECK(vkCreateSwapchainKHR(device->handle, &info, NULL, &swapchain->handle));

    uint32_t count;
    CHECK(vkGetSwapchainImagesKHR(device->handle, swapchain->handle, &count, NULL));
    if (count > SWAPCHAIN_MAX_IMAGES)
        fail("the swapchain has %u images, which is too many", count);
    CHECK(vkGetSwapchainImagesKHR(device->handle, swapchain->handle, &count, swapchain->images));
}

void swapchain_init(struct swapchain *swapchain, const struct device *device)
{
    *swapchain = (struct swapchain){device};
    for (size_t i = 0; i < SWAPCHAIN_MAX_IMAGES; i++)
        swapchain->drawn[i] = device_create_semaphore(device);
    swapchain_recreate(swapchain);
}

void swapchain_finish(struct swapchain *swapchain)
{
    vkDestroySwapchainKHR(swapchain->device->handle, swapchain->handle, NULL);
    for (size_t i = 0; i < SWAPCHAIN_MAX_IMAGES; i++)
        vkDestroySemaphore(swapchain->device->handle, swapchain->drawn[i], NULL);
}

static void acquire_image(struct swapchain *swapchain, VkSemaphore acquired)
{
    VkResult result;
    while ((result = vkAcquireNextImageKHR(swapchain->device->handle, swapchain->handle, UINT64_MAX,
                                           acquired, VK_NULL_HANDLE, &swapchain->current)) ==
           VK_ERROR_OUT_OF_DATE_KHR)
        swapchain_recreate(swapchain);
    device_check(result, "vkAcquireNextImageKHR");
}

VkSemaphore swapchain_record_blit(struct swapchain *swapchain, VkCommandBuffer commands,
                                  struct picture *source, VkSemaphore acquired)
{
    acquire_image(swapchain, acquired);
    struct picture target = {swapchain->images[swapchain->current], .size = swapchain->size};
    VkImageBlit blit = {
        .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .srcOffsets[1] = {source->size.width, source->size.height, 1},
        .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .dstOffsets[1] = {target.size.width, target.size.height, 1},
    };
    device_begin_label(swapchain->device, commands, "blit to window");
    picture_barrier(source, commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    picture_barrier(&target, commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdBlitImage(commands, source->image, source->layout, target.image, target.layout, 1, &blit,
                   VK_FILTER_NEAREST);
    picture_barrier(&target, commands, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    device_end_label(swapchain->device, commands);
    return swapchain->drawn[swapchain->current];
}

void swapchain_present(struct swapchain *swapchain)
{
    VkPresentInfoKHR info = {
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &swapchain->drawn[swapchain->current],
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &swapchain->current,
    };
    VkResult result = vkQueuePresentKHR(swapchain->device->queue, &info);
    if (result == VK_ERROR_OUT_OF_DATE_KHR)
        swapchain_recreate(swapchain);
    else
        device_check(result, "vkQueuePresentKHR");
}
