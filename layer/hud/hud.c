#include "layer/hud/hud.h"

#include <stdlib.h>

#include "common/os/lock.h"
#include "layer/dispatch/chain.h"
#include "layer/hud/painter.h"
#include "layer/hud/surface_format.h"
#include "runtime/hud/panel.h"

enum {
    BUCKETS = 64,
    RETIRED_SEMAPHORES = 128,
};

struct hud_device {
    bool views_have_usage;
    uint32_t copying_families; /* a bit for each that can copy any rectangle */
    uint32_t drawing_families;
    struct handle_table families_by_queue;
    struct handle_table swapchains;
    struct handle_table program_usages; /* of the images that were given more */

    os_mutex retired_lock;
    VkSemaphore retired[RETIRED_SEMAPHORES];
    size_t next_retired;
};

struct hud_swapchain {
    struct hud_painter painter;
    VkImageUsageFlags added_usage;
    VkExtent2D extent;
    struct orientation orientation;
};

static const char no_memory[] = "there is no memory for it";

static void find_families(const struct device *device, struct hud_device *hud)
{
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    device->instance->get_queue_families(device->physical, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        VkExtent3D grain = families[i].minImageTransferGranularity;
        if (families[i].queueFlags &
                (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT) &&
            grain.width == 1 && grain.height == 1)
            hud->copying_families |= 1U << i;
        if (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            hud->drawing_families |= 1U << i;
    }
}

void hud_device_init(struct device *device, const VkDeviceCreateInfo *info)
{
    if (!device->instance->profiled)
        return;
    struct hud_device *hud = device->hud = calloc(1, sizeof *hud);
    if (!hud) {
        if (panel_is_asked_for())
            panel_step_aside(no_memory);
        return;
    }
    hud->views_have_usage =
        MIN(device->instance->api_version, device->properties.apiVersion) >= VK_API_VERSION_1_1 ||
        extension_is_listed(VK_KHR_MAINTENANCE_2_EXTENSION_NAME, info->enabledExtensionCount,
                            info->ppEnabledExtensionNames);
    find_families(device, hud);
    handle_table_init(&hud->families_by_queue, BUCKETS);
    handle_table_init(&hud->swapchains, BUCKETS);
    handle_table_init(&hud->program_usages, BUCKETS);
    hud->retired_lock = (os_mutex)OS_MUTEX_INIT;
}

/*
 * VUID-vkDestroySemaphore-semaphore-05149: nothing tells when a swapchain's last present has
 * waited. So its semaphores live until the device ends, or until dozens of later swapchains have.
 */
static void retire_semaphore(const struct device *device, VkSemaphore semaphore)
{
    struct hud_device *hud = device->hud;
    os_mutex_lock(&hud->retired_lock);
    VkSemaphore *entry = &hud->retired[hud->next_retired++ % RETIRED_SEMAPHORES];
    VkSemaphore oldest = *entry;
    *entry = semaphore;
    os_mutex_unlock(&hud->retired_lock);
    if (oldest)
        device->next.vkDestroySemaphore(device->handle, oldest, NULL);
}

void hud_device_finish(struct device *device)
{
    struct hud_device *hud = device->hud;
    if (!hud)
        return;
    handle_table_finish(&hud->swapchains, hud_swapchain_release);
    handle_table_finish(&hud->families_by_queue, NULL);
    handle_table_finish(&hud->program_usages, NULL);
    for (int i = 0; i < RETIRED_SEMAPHORES; i++)
        retire_semaphore(device, VK_NULL_HANDLE);
    free(hud);
}

/* The table holds the family plus one, and only of queues that can copy. */
void hud_queue_track(struct device *device, VkQueue queue, uint32_t family)
{
    struct hud_device *hud = device->hud;
    if (hud && queue && family < MAX_FAMILIES && hud->copying_families >> family & 1 &&
        !handle_table_find(&hud->families_by_queue, HANDLE_KEY(queue)).number)
        handle_table_add_number(&hud->families_by_queue, HANDLE_KEY(queue), family + 1);
}

static bool can_be_copied_to(const struct device *device, const VkSwapchainCreateInfoKHR *info)
{
    VkSurfaceCapabilitiesKHR surface;
    return info->imageUsage & VK_IMAGE_USAGE_TRANSFER_DST_BIT ||
           (device->instance->get_surface_capabilities &&
            device->instance->get_surface_capabilities(device->physical, info->surface, &surface) ==
                VK_SUCCESS &&
            surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT);
}

static const char *why_not(const struct device *device, const VkSwapchainCreateInfoKHR *info)
{
    if (device->is_group)
        return "it is shown by a group of several GPUs";
    if (info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR)
        return "its images are protected";
    if (info->presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
        info->presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR)
        return "it shares its one image with the display";
    if (!surface_format_is_known(info->imageFormat))
        return "its pixel format is not supported";
    /* A driver may store images less compactly once they allow copies. */
    if (!(info->imageUsage & VK_IMAGE_USAGE_TRANSFER_DST_BIT) && !panel_is_asked_for())
        return "its swapchain was made before the panel was asked for; resize the window while the "
               "panel is on, or start with --hud-hidden";
    if (!can_be_copied_to(device, info))
        return "its surface does not allow copies to its images";
    return NULL;
}

static const char *why_opaque(const struct device *device, const VkSwapchainCreateInfoKHR *info)
{
    VkFormatProperties format = {0};
    device->instance->get_format_properties(device->physical, info->imageFormat, &format);
    if (!(format.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
        return "its pixel format cannot be blended";
    return info->imageArrayLayers > 1 ? "its images have several layers" : NULL;
}

const VkSwapchainCreateInfoKHR *hud_swapchain_ask(struct device *device,
                                                  const VkSwapchainCreateInfoKHR *info,
                                                  struct hud_swapchain_request *copy)
{
    if (!device->hud)
        return info;
    *copy = (struct hud_swapchain_request){*info, info->imageUsage, why_not(device, info)};
    if (copy->refusal)
        return &copy->info;
    copy->info.imageUsage |= VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (panel_opacity() < 1) {
        copy->opaque_because = why_opaque(device, info);
        /* Every surface allows this one. */
        copy->info.imageUsage |= copy->opaque_because ? 0 : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    }
    return &copy->info;
}

/* The program need not ever ask for the images itself. */
static bool list_images(struct hud_painter *painter, const struct hud_swapchain_request *request,
                        VkSwapchainKHR handle)
{
    struct device *device = painter->device;
    uint32_t count = 0;
    if (device->next.vkGetSwapchainImagesKHR(device->handle, handle, &count, NULL) != VK_SUCCESS)
        return false;
    VkImage *images = calloc(count + 1, sizeof *images);
    bool listed =
        images && ARRAY_RESERVE(&painter->images, count) &&
        device->next.vkGetSwapchainImagesKHR(device->handle, handle, &count, images) == VK_SUCCESS;
    for (uint32_t i = 0; listed && i < count; i++) {
        painter->images.items[painter->images.count++] = (struct hud_image){images[i]};
        hud_image_track(device, images[i], request->program_usage, request->info.imageUsage);
    }
    free(images);
    return listed;
}

static void let_go_of_images(struct hud_swapchain *swapchain)
{
    hud_painter_drain(&swapchain->painter);
    ARRAY_FOR_EACH (image, &swapchain->painter.images)
        hud_image_forget(swapchain->painter.device, image->handle);
}

void hud_swapchain_track(struct device *device, const struct hud_swapchain_request *request,
                         VkSwapchainKHR handle)
{
    struct hud_swapchain *swapchain = device->hud ? calloc(1, sizeof *swapchain) : NULL;
    if (!swapchain)
        return;
    const VkSwapchainCreateInfoKHR *info = &request->info;
    struct hud_painter *painter = &swapchain->painter;
    swapchain->added_usage = info->imageUsage & ~request->program_usage;
    swapchain->extent = info->imageExtent;
    swapchain->orientation = surface_format_orientation(info->preTransform);
    painter->device = device;
    painter->refusal = request->refusal;
    painter->layers = info->imageArrayLayers;
    painter->drawing_families = device->hud->drawing_families;
    painter->opaque_because = request->opaque_because;
    if (!painter->refusal && panel_opacity() < 1) {
        painter->blender = (struct hud_blender){device, device->hud->views_have_usage,
                                                info->imageFormat, info->imageExtent};
        surface_format_shader_palette(&painter->blended_palette, info->imageFormat,
                                      info->imageColorSpace, panel_opacity());
    }
    if (!painter->refusal) {
        surface_format_palette(&painter->palette, info->imageFormat, info->imageColorSpace);
        if (!list_images(painter, request, handle))
            painter->refusal = no_memory;
    }
    if (!handle_table_add_object(&device->hud->swapchains, HANDLE_KEY(handle), swapchain)) {
        let_go_of_images(swapchain);
        hud_swapchain_release(swapchain);
    }
}

struct hud_swapchain *hud_swapchain_forget(struct device *device, VkSwapchainKHR handle)
{
    if (!device->hud)
        return NULL;
    struct hud_swapchain *swapchain =
        handle_table_remove(&device->hud->swapchains, HANDLE_KEY(handle)).object;
    if (swapchain)
        let_go_of_images(swapchain);
    return swapchain;
}

void hud_swapchain_release(void *object)
{
    struct hud_swapchain *swapchain = object;
    if (!swapchain)
        return;
    ARRAY_FOR_EACH (image, &swapchain->painter.images) {
        if (image->drawn)
            retire_semaphore(swapchain->painter.device, image->drawn);
    }
    hud_painter_finish(&swapchain->painter);
    free(swapchain);
}

static struct hud_swapchain *swapchain_of(const struct device *device, VkSwapchainKHR handle)
{
    return handle_table_find(&device->hud->swapchains, HANDLE_KEY(handle)).object;
}

const VkImageCreateInfo *hud_image_ask(struct device *device, const VkImageCreateInfo *info,
                                       VkImageCreateInfo *copy)
{
    const VkImageSwapchainCreateInfoKHR *bound =
        device->hud ? chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR)
                    : NULL;
    const struct hud_swapchain *swapchain = bound ? swapchain_of(device, bound->swapchain) : NULL;
    if (!swapchain || !swapchain->added_usage)
        return info;
    *copy = *info;
    copy->usage |= swapchain->added_usage;
    return copy;
}

void hud_image_track(struct device *device, VkImage image, VkImageUsageFlags program_usage,
                     VkImageUsageFlags usage)
{
    if (usage != program_usage)
        handle_table_add_number(&device->hud->program_usages, HANDLE_KEY(image), program_usage);
}

void hud_image_forget(struct device *device, VkImage image)
{
    if (device->hud)
        handle_table_remove(&device->hud->program_usages, HANDLE_KEY(image));
}

const VkImageViewCreateInfo *hud_view_ask(struct device *device, const VkImageViewCreateInfo *info,
                                          struct hud_view_request *copy)
{
    const struct hud_device *hud = device->hud;
    uint64_t usage = hud && hud->views_have_usage
                         ? handle_table_find(&hud->program_usages, HANDLE_KEY(info->image)).number
                         : 0;
    if (!usage || chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO))
        return info;
    *copy = (struct hud_view_request){
        *info, {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, info->pNext, usage}};
    copy->info.pNext = &copy->usage;
    return &copy->info;
}

/* NULL if the swapchain gets no panel. */
static struct hud_painter *find_painter(const struct device *device, VkSwapchainKHR handle)
{
    struct hud_swapchain *swapchain = swapchain_of(device, handle);
    const char *refusal = swapchain ? swapchain->painter.refusal : "its swapchain is not known";
    if (refusal) {
        panel_step_aside(refusal);
        return NULL;
    }
    bool fits = panel_place(&swapchain->painter.placement, (int)swapchain->extent.width,
                            (int)swapchain->extent.height, swapchain->orientation);
    return fits ? &swapchain->painter : NULL;
}

/* The program's list of what has changed leaves the panel out. Without a list, all has changed. */
static void drop_regions(struct hud_present *present)
{
    if (!chain_find(present->info.pNext, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR) ||
        !(present->chain_memory = calloc(1, sizeof *present->chain_memory)))
        return;
    const VkPresentRegionsKHR *regions = chain_copy_to_edit(
        &present->info.pNext, present->chain_memory, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR);
    if (!regions)
        return;
    const void **link = &present->info.pNext;
    while (*link != regions)
        link = (const void **)((char *)*link + offsetof(VkBaseInStructure, pNext));
    *link = regions->pNext;
}

/* Only the first copy takes the program's semaphores. Their wait holds up later submits as well. */
static uint32_t draw_all(const struct device *device, VkQueue queue, const VkPresentInfoKHR *info,
                         VkSemaphore drawn[HUD_MAX_SWAPCHAINS_AT_ONCE])
{
    uint64_t known = handle_table_find(&device->hud->families_by_queue, HANDLE_KEY(queue)).number;
    if (!known) {
        panel_step_aside("the queue that presents it cannot copy to a part of an image");
        return 0;
    }
    uint64_t revision = panel_refresh();
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->swapchainCount && count < HUD_MAX_SWAPCHAINS_AT_ONCE; i++) {
        struct hud_painter *painter = find_painter(device, info->pSwapchains[i]);
        drawn[count] = painter ? hud_painter_draw(painter, queue, known - 1, revision,
                                                  info->pImageIndices[i], count == 0 ? info : NULL)
                               : VK_NULL_HANDLE;
        count += drawn[count] != VK_NULL_HANDLE;
    }
    return count;
}

const VkPresentInfoKHR *hud_present_begin(struct device *device, VkQueue queue,
                                          const VkPresentInfoKHR *info, struct hud_present *copy)
{
    copy->chain_memory = NULL;
    copy->info.swapchainCount = 0;
    if (!device->hud || !panel_is_on())
        return info;

    struct panel_work work = panel_work_begin();
    uint32_t count = draw_all(device, queue, info, copy->drawn);
    if (count > 0) {
        copy->info = *info;
        copy->info.waitSemaphoreCount = count;
        copy->info.pWaitSemaphores = copy->drawn;
        drop_regions(copy);
    }
    panel_work_end(work);
    return count > 0 ? &copy->info : info;
}

void hud_present_end(struct device *device, struct hud_present *copy, VkResult result)
{
    if (copy->chain_memory)
        arena_clear(copy->chain_memory);
    free(copy->chain_memory);
    /* Such a present has not waited, so the panel's semaphores cannot be signalled again. */
    if (result != VK_ERROR_OUT_OF_HOST_MEMORY && result != VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return;
    for (uint32_t i = 0; i < copy->info.swapchainCount; i++) {
        struct hud_swapchain *swapchain = swapchain_of(device, copy->info.pSwapchains[i]);
        if (swapchain)
            swapchain->painter.refusal = no_memory;
    }
}
