#include "layer/timing/device_timing.h"

#include <stdlib.h>
#include <string.h>

#include "common/counters/vendors.h"
#include "layer/dispatch/chain.h"
#include "layer/timing/hardware_counters.h"
#include "runtime/gpu/gpu_sums.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"

enum {
    FIXED_LAVAPIPE = 26 /* Mesa 22.3 and 25.0 are known to need the guard; they give version 0 */
};

/* VUID-vkCmdResetQueryPool-commandBuffer-cmdpool, and the same for copying results */
static bool needs_host(const VkQueueFamilyProperties *family)
{
    return !(family->queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT));
}

/* VUID-vkResetQueryPool-None-02665. NULL unless the program has enabled the feature. */
static PFN_vkResetQueryPool find_host_reset(const struct device *device,
                                            const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceVulkan12Features *bundled =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceHostQueryResetFeatures *alone =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES);
    if (!(bundled && bundled->hostQueryReset) && !(alone && alone->hostQueryReset))
        return NULL;
    return device->next.vkResetQueryPoolEXT ? device->next.vkResetQueryPoolEXT
                                            : device->next.vkResetQueryPool;
}

static const char *why_untimed(const struct device *device, const VkQueueFamilyProperties *family,
                               bool resets_on_host)
{
    if (device->is_group)
        return "it belongs to a group of several GPUs";
    /* VUID-vkCmdWriteTimestamp-timestampValidBits-00829 */
    if (family->timestampValidBits == 0)
        return "it has no timestamps";
    if (needs_host(family) && !resets_on_host)
        return "a queue for transfers or video alone cannot reset timestamps, and the program has "
               "not enabled hostQueryReset";
    return NULL;
}

/* The device has one clock, which is as narrow as its narrowest timed family's. */
static unsigned init_families(struct device *device, const VkDeviceCreateInfo *info)
{
    VkQueueFamilyProperties offered[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    device->instance->get_queue_families(device->physical, &count, offered);
    device->families = calloc(count, sizeof *device->families);
    device->family_count = device->families ? count : 0;

    PFN_vkResetQueryPool host_reset = find_host_reset(device, info);
    unsigned valid_bits = 64;
    for (uint32_t i = 0; i < device->family_count; i++) {
        struct family *family = &device->families[i];
        family->flags = offered[i].queueFlags;
        family->untimed_because = why_untimed(device, &offered[i], host_reset);
        for (uint32_t k = 0; k < info->queueCreateInfoCount; k++) {
            if (info->pQueueCreateInfos[k].queueFamilyIndex == i)
                family->queue_count += info->pQueueCreateInfos[k].queueCount;
        }
        for (int kind = 0; kind < QUERY_KIND_COUNT; kind++)
            query_pool_init(&family->slots[kind], kind, family->flags);
        if (needs_host(&offered[i]))
            family->slots[QUERY_KIND_TIMESTAMP].reset_on_host = host_reset;
        if (family->queue_count && !family->untimed_because)
            valid_bits = MIN(valid_bits, offered[i].timestampValidBits);
    }
    return valid_bits;
}

static bool renders_in_tiles(const VkPhysicalDeviceProperties *properties)
{
    uint32_t vendor = properties->vendorID;
    /* Mesa's own vendor number covers lavapipe and its driver for Apple's GPUs. */
    return vendor == VENDOR_IMAGINATION || vendor == VENDOR_APPLE || vendor == VENDOR_ARM ||
           vendor == VENDOR_BROADCOM || vendor == VENDOR_QUALCOMM || vendor == VK_VENDOR_ID_MESA ||
           properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

void device_timing_init(struct device *device, const VkDeviceCreateInfo *info)
{
    const struct settings *settings = process_settings();
    if (settings->gpu == GPU_OFF) {
        if (settings->counters || counters_are_wanted())
            log_problem(
                "Counters are off: they belong to passes, which --gpu off does not follow.");
        return;
    }

    gpu_clock_init(&device->clock, device->properties.limits.timestampPeriod,
                   init_families(device, info));
    device->follows_work = device->family_count > 0;
    device->times_draws = device->follows_work && settings->gpu == GPU_DRAW;
    device->counts = device->follows_work && device->abilities.statistics;
    device->stamps_lag = strncmp(device->properties.deviceName, "llvmpipe", 8) == 0;
    device->is_tiler = renders_in_tiles(&device->properties) && !device->stamps_lag;
    device->queries_need_pipelines =
        device->counts && device->stamps_lag &&
        VK_API_VERSION_MAJOR(device->properties.driverVersion) < FIXED_LAVAPIPE;
    device->follows_binds = device->times_draws || device->queries_need_pipelines;
    /* VUID-vkCmdWriteTimestamp-None-10640 */
    device->may_add_inside_passes = !extension_is_listed(
        "VK_QCOM_tile_shading", info->enabledExtensionCount, info->ppEnabledExtensionNames);
    hardware_counters_init(device);
}

void device_timing_finish(struct device *device)
{
    hardware_counters_finish(device);
    for (uint32_t i = 0; i < device->family_count; i++) {
        for (int kind = 0; kind < QUERY_KIND_COUNT; kind++)
            query_pool_finish(&device->families[i].slots[kind], device);
    }
    free(device->families);
}

void device_timing_warn_of_tiles(const struct device *device)
{
    bool is_software = device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    if (device->is_tiler && !is_software)
        log_note("This GPU renders tile by tile, and a timestamp keeps a pass from overlapping the "
                 "next. That cost is not measured: compare the frame rate with --gpu off.");
    if (device->times_draws && device->is_tiler)
        gpu_sums_distrust_draws("this GPU renders a pass tile by tile, not draw by draw");
    if (device->times_draws && device->stamps_lag)
        log_note("--gpu draw has this software driver finish each draw by itself, so passes and "
                 "frames can take many times as long as without it.");
}
