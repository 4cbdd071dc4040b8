#include "layer/objects/swapchain.h"

#include <stdlib.h>

#include "layer/objects/image.h"
#include "runtime/recorder/frame_ends.h"

enum {
    MAX_SURFACES_AT_ONCE = 16
};

struct swapchain {
    struct device *device;
    uint64_t surface;
    bool replaced;
    VkFormat format;
    uint32_t layers;
    VkExtent2D size;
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

    struct swapchain swapchain = {device,
                                  HANDLE_KEY(info->surface),
                                  false,
                                  info->imageFormat,
                                  info->imageArrayLayers,
                                  info->imageExtent};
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
        frame_ends_close_surface(swapchain->surface);
    ARRAY_FOR_EACH (image, &swapchain->images)
        image_forget(swapchain->device, *image);
    ARRAY_FINISH(&swapchain->images);
    free(swapchain);
}

void swapchain_forget(struct device *device, VkSwapchainKHR handle)
{
    swapchain_release(handle_table_remove(&device->swapchains, HANDLE_KEY(handle)).object);
}

static struct surface_present present_of(const struct device *device, VkSwapchainKHR handle)
{
    const struct swapchain *swapchain = swapchain_of(device, handle);
    if (!swapchain)
        return (struct surface_present){HANDLE_KEY(handle)};
    return (struct surface_present){swapchain->surface, swapchain->size.width,
                                    swapchain->size.height};
}

void swapchain_acquired(struct device *device, VkSwapchainKHR handle)
{
    frame_ends_draw_to(present_of(device, handle).surface);
}

void swapchain_presented(struct device *device, const VkPresentInfoKHR *info)
{
    struct surface_present presents[MAX_SURFACES_AT_ONCE];
    uint32_t count = MIN(info->swapchainCount, MAX_SURFACES_AT_ONCE);
    for (uint32_t i = 0; i < count; i++)
        presents[i] = present_of(device, info->pSwapchains[i]);
    frame_ends_present(presents, count);
}
