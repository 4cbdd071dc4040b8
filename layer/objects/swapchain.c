#include "layer/objects/swapchain.h"

#include <stdlib.h>

#include "layer/objects/image.h"
#include "runtime/recorder/frames.h"

enum {
    MAX_SURFACES_AT_ONCE = 16
};

struct swapchain {
    struct device *device;
    uint64_t surface;
    bool replaced;
    VkFormat format;
    uint32_t layers;
    ARRAY(VkImage) images;
};

static struct swapchain *swapchain_of(const struct device *device, VkSwapchainKHR handle)
{
    return handle_table_find(&device->swapchains, HANDLE_KEY(handle)).object;
}

void swapchain_track(struct device *device, const VkSwapchainCreateInfoKHR *info,
                     VkSwapchainKHR handle)
{
    struct swapchain *old = swapchain_of(device, info->oldSwapchain);
    if (old)
        old->replaced = true;

    struct swapchain swapchain = {device, HANDLE_KEY(info->surface), false, info->imageFormat,
                                  info->imageArrayLayers};
    handle_table_add_copy(&device->swapchains, HANDLE_KEY(handle), &swapchain, sizeof swapchain);
}

void swapchain_track_images(struct device *device, VkSwapchainKHR handle, uint32_t count,
                            const VkImage *images)
{
    struct swapchain *swapchain = swapchain_of(device, handle);
    while (swapchain && swapchain->images.count < count) {
        VkImage image = images[swapchain->images.count];
        if (!ARRAY_PUSH(&swapchain->images, image))
            return;
        image_track(device, image, swapchain->format, swapchain->layers);
    }
}

void swapchain_release(void *object)
{
    struct swapchain *swapchain = object;
    if (!swapchain)
        return;
    if (!swapchain->replaced)
        frames_forget_surface(swapchain->surface);
    ARRAY_FOR_EACH (image, &swapchain->images)
        image_forget(swapchain->device, *image);
    ARRAY_FINISH(&swapchain->images);
    free(swapchain);
}

void swapchain_forget(struct device *device, VkSwapchainKHR handle)
{
    swapchain_release(handle_table_remove(&device->swapchains, HANDLE_KEY(handle)).object);
}

void swapchain_presented(struct device *device, const VkPresentInfoKHR *info)
{
    uint64_t surfaces[MAX_SURFACES_AT_ONCE];
    uint32_t count = MIN(info->swapchainCount, MAX_SURFACES_AT_ONCE);
    for (uint32_t i = 0; i < count; i++) {
        const struct swapchain *swapchain = swapchain_of(device, info->pSwapchains[i]);
        surfaces[i] = swapchain ? swapchain->surface : HANDLE_KEY(info->pSwapchains[i]);
    }
    frames_present(surfaces, count);
}
