#include "layer/objects/swapchain.h"

#include <stdlib.h>

#include "common/capture/records_cpu.h"
#include "layer/dispatch/chain.h"
#include "layer/dispatch/device_sensors.h"
#include "layer/objects/display_times.h"
#include "layer/objects/image.h"
#include "runtime/process/clock.h"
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
    struct surface_display display;
    ARRAY(VkImage) images;
    bool is_retired;
    uint64_t last_id;
};

static struct swapchain *swapchain_of(const struct device *device, VkSwapchainKHR handle)
{
    return handle_table_find(&device->swapchains, HANDLE_KEY(handle)).object;
}

static void set_present_mode(struct surface_display *display, VkPresentModeKHR mode)
{
    enum {
        FIFO_LATEST_READY = 1000361000 /* newer than the oldest headers we build with */
    };
    if (mode == VK_PRESENT_MODE_FIFO_KHR || mode == VK_PRESENT_MODE_FIFO_RELAXED_KHR)
        display->mode = PRESENT_MODE_FIFO;
    else if (mode == VK_PRESENT_MODE_MAILBOX_KHR || (int)mode == FIFO_LATEST_READY)
        display->mode = PRESENT_MODE_MAILBOX;
    else if (mode == VK_PRESENT_MODE_IMMEDIATE_KHR)
        display->mode = PRESENT_MODE_IMMEDIATE;
    else
        display->mode = PRESENT_MODE_UNKNOWN;
    display->interval = display->mode == PRESENT_MODE_FIFO;
}

/* 0 unless the program has enabled VK_GOOGLE_display_timing. */
static uint64_t ask_refresh_ns(const struct device *device, VkSwapchainKHR handle)
{
    VkRefreshCycleDurationGOOGLE cycle;
    if (!device->has_display_timing || !device->next.vkGetRefreshCycleDurationGOOGLE ||
        device->next.vkGetRefreshCycleDurationGOOGLE(device->handle, handle, &cycle) != VK_SUCCESS)
        return 0;
    return cycle.refreshDuration;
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
    set_present_mode(&swapchain.display, info->presentMode);
    swapchain.display.refresh_ns = ask_refresh_ns(device, handle);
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

/* VUID-vkWaitForPresentKHR-swapchain-04997 */
void swapchain_retire(struct device *device, VkSwapchainKHR handle)
{
    struct swapchain *swapchain = swapchain_of(device, handle);
    if (swapchain) {
        swapchain->is_retired = true;
        display_times_forget(device, handle);
    }
}

void swapchain_forget(struct device *device, VkSwapchainKHR handle)
{
    swapchain_retire(device, handle);
    swapchain_release(handle_table_remove(&device->swapchains, HANDLE_KEY(handle)).object);
}

static struct surface_present present_of(const struct device *device, VkSwapchainKHR handle)
{
    const struct swapchain *swapchain = swapchain_of(device, handle);
    if (!swapchain)
        return (struct surface_present){HANDLE_KEY(handle)};
    return (struct surface_present){swapchain->surface, swapchain->size.width,
                                    swapchain->size.height, swapchain->display};
}

void swapchain_acquired(struct device *device, VkSwapchainKHR handle)
{
    frame_ends_draw_to(present_of(device, handle).surface);
}

/* A present may change a swapchain's mode, as DXVK's do when the swap interval changes. */
static void follow_present_modes(const struct device *device, const VkPresentInfoKHR *info)
{
#ifdef VK_EXT_swapchain_maintenance1
    const VkSwapchainPresentModeInfoEXT *modes =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT);
    for (uint32_t i = 0; modes && i < MIN(modes->swapchainCount, info->swapchainCount); i++) {
        struct swapchain *swapchain = swapchain_of(device, info->pSwapchains[i]);
        if (swapchain)
            set_present_mode(&swapchain->display, modes->pPresentModes[i]);
    }
#else
    (void)device;
    (void)info;
#endif
}

const VkPresentInfoKHR *swapchain_presenting(struct device *device, const VkPresentInfoKHR *info,
                                             struct present_request *request)
{
    follow_present_modes(device, info);
    request->id = 0;
    request->start_ns = clock_now_ns();
    struct swapchain *swapchain = device->abilities.present_wait && info->swapchainCount == 1
                                      ? swapchain_of(device, info->pSwapchains[0])
                                      : NULL;
    /* In other modes a wait also ends for a picture that is replaced unseen. */
    if (!swapchain || swapchain->is_retired || swapchain->display.mode != PRESENT_MODE_FIFO)
        return info;

    /* VUID-VkPresentIdKHR-presentIds-04999: only one of us can number the presents. */
    const VkPresentIdKHR *given = chain_find(info->pNext, VK_STRUCTURE_TYPE_PRESENT_ID_KHR);
    if (given || device->abilities.program_has_present_ids) {
        request->id = given && given->pPresentIds ? given->pPresentIds[0] : 0;
        return info;
    }
    request->id = ++swapchain->last_id;
    request->ids = (VkPresentIdKHR){VK_STRUCTURE_TYPE_PRESENT_ID_KHR, info->pNext, 1, &request->id};
    request->info = *info;
    request->info.pNext = &request->ids;
    return &request->info;
}

void swapchain_presented(struct device *device, const VkPresentInfoKHR *info,
                         const struct present_request *request, VkResult result)
{
    uint32_t count = MIN(info->swapchainCount, MAX_SURFACES_AT_ONCE);
    struct surface_present presents[MAX(count, 1)]; /* nearly always one, and stack is scarce */
    for (uint32_t i = 0; i < count; i++)
        presents[i] = present_of(device, info->pSwapchains[i]);
    uint64_t frame = frame_ends_present(presents, count);
    if (frame != NO_FRAME && request->id && result >= 0)
        display_times_expect(device, (struct shown_present){info->pSwapchains[0], request->id,
                                                            frame, request->start_ns});
    device_sensors_update(device, request->start_ns);
}
