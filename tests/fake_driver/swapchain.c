/* A swapchain that shows nothing and never makes anyone wait. */
#include "tests/fake_driver/driver.h"

enum {
    IMAGE_COUNT = 3
};

struct swapchain {
    struct object object;
    struct object images[IMAGE_COUNT];
    uint32_t acquired;
};

COMMAND(VkResult, vkCreateXlibSurfaceKHR, VkInstance instance,
        const VkXlibSurfaceCreateInfoKHR *info, const VkAllocationCallbacks *allocator,
        VkSurfaceKHR *out)
{
    *out = HANDLE(VkSurfaceKHR, instance);
    return VK_SUCCESS;
}

COMMAND(void, vkDestroySurfaceKHR, VkInstance instance, VkSurfaceKHR surface,
        const VkAllocationCallbacks *allocator)
{
}

COMMAND(VkResult, vkGetPhysicalDeviceSurfaceCapabilitiesKHR, VkPhysicalDevice physical,
        VkSurfaceKHR surface, VkSurfaceCapabilitiesKHR *capabilities)
{
    *capabilities = (VkSurfaceCapabilitiesKHR){
        .minImageCount = IMAGE_COUNT,
        .currentExtent = {64, 64},
        .supportedUsageFlags =
            VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
    };
    return VK_SUCCESS;
}

COMMAND(VkResult, vkCreateSwapchainKHR, VkDevice device, const VkSwapchainCreateInfoKHR *info,
        const VkAllocationCallbacks *allocator, VkSwapchainKHR *out)
{
    *out = HANDLE(VkSwapchainKHR, object_create(device, sizeof(struct swapchain), __func__));
    return VK_SUCCESS;
}

COMMAND(VkResult, vkGetSwapchainImagesKHR, VkDevice device, VkSwapchainKHR swapchain,
        uint32_t *count, VkImage *out)
{
    VkImage images[IMAGE_COUNT];
    for (size_t i = 0; i < IMAGE_COUNT; i++)
        images[i] = HANDLE(VkImage, &OBJECT(swapchain, swapchain)->images[i]);
    return enumerate(count, out, images, IMAGE_COUNT, sizeof *out);
}

COMMAND(VkResult, vkAcquireNextImageKHR, VkDevice device, VkSwapchainKHR swapchain,
        uint64_t timeout_ns, VkSemaphore semaphore, VkFence fence, uint32_t *index)
{
    *index = OBJECT(swapchain, swapchain)->acquired++ % IMAGE_COUNT;
    signal_set(device, OBJECT(signal, semaphore), 1);
    return VK_SUCCESS;
}
