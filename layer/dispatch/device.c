#include "layer/dispatch/device.h"

#include <stdlib.h>
#include <string.h>

#include "common/os/lock.h"
#include "layer/dispatch/chain.h"
#include "layer/hud/hud.h"
#include "layer/objects/command_buffer.h"
#include "layer/objects/display_times.h"
#include "layer/objects/queue.h"
#include "layer/objects/swapchain.h"
#include "layer/timing/device_timing.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"

enum {
    FEW_BUCKETS = 16,
    MANY_BUCKETS = 4096,
    DRAW_PATH_BUCKETS = 16384
};

/* With a free node from the start, the list is never empty, and the first device is first. */
static struct handle_node first_node;
struct handle_node *_Atomic device_list = &first_node;
static struct handle_table devices = {&device_list, 0, OS_MUTEX_INIT};

void device_give_way_to_queries(struct device *device, VkQueryType type)
{
    /* VUID-vkCmdBeginQuery-queryPool-01922: one query of a type at a time. */
    if (type == VK_QUERY_TYPE_PIPELINE_STATISTICS && device->counts) {
        atomic_store_explicit(&device->program_has_statistics, true, memory_order_relaxed);
        log_problem("Counters stop here: they give way to the program's own statistics queries.");
    }
    /* VUID-vkCmdBeginQuery-queryPool-03224: such a query may have to come first in a buffer. */
    if (type == VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR && device->follows_work) {
        atomic_store_explicit(&device->stamps_are_off, true, memory_order_relaxed);
        log_problem("GPU timing stops here: it gives way to the program's performance queries.");
    }
}

void device_calibrate(struct device *device, uint64_t now_ns)
{
    if (!device->get_calibrated_timestamps || !os_mutex_try_lock(&device->clock_lock))
        return;
    if (gpu_clock_wants_calibration(&device->clock, now_ns)) {
        VkCalibratedTimestampInfoEXT info = {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT,
                                             .timeDomain = VK_TIME_DOMAIN_DEVICE_EXT};
        uint64_t ticks, deviation_ns, before_ns = clock_now_ns();
        if (device->get_calibrated_timestamps(device->handle, 1, &info, &ticks, &deviation_ns) ==
            VK_SUCCESS)
            gpu_clock_calibrate(&device->clock, ticks, before_ns, clock_now_ns());
    }
    os_mutex_unlock(&device->clock_lock);
}

static VkLayerDeviceCreateInfo *find_loader_info(const void *chain, VkLayerFunction function)
{
    const VkLayerDeviceCreateInfo *info;
    while ((info = chain_find(chain, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)) &&
           info->function != function)
        chain = info->pNext;
    return (VkLayerDeviceCreateInfo *)info;
}

static void load_dispatch(struct device *device, const VkLayerDeviceLink *below)
{
    for (size_t i = 0; i < device_function_count; i++) {
        const struct device_function *function = &device_functions[i];
        PFN_vkVoidFunction next = below->pfnNextGetDeviceProcAddr(device->handle, function->name);
        if (!next && function->from_instance_extension)
            next = below->pfnNextGetInstanceProcAddr(device->instance->handle, function->name);
        memcpy((char *)&device->next + function->offset, &next, sizeof next);
    }
    device->next.vkGetDeviceProcAddr = below->pfnNextGetDeviceProcAddr;
    if (device->abilities.calibration_command)
        device->get_calibrated_timestamps =
            (PFN_vkGetCalibratedTimestampsEXT)below->pfnNextGetDeviceProcAddr(
                device->handle, device->abilities.calibration_command);
}

static void device_init(struct device *device)
{
    handle_table_init(&device->pipelines, DRAW_PATH_BUCKETS);
    handle_table_init(&device->command_buffers, DRAW_PATH_BUCKETS);
    handle_table_init(&device->queues, FEW_BUCKETS);
    handle_table_init(&device->command_pools, MANY_BUCKETS);
    handle_table_init(&device->render_passes, MANY_BUCKETS);
    handle_table_init(&device->images, MANY_BUCKETS);
    handle_table_init(&device->image_views, MANY_BUCKETS);
    handle_table_init(&device->shader_modules, MANY_BUCKETS);
    handle_table_init(&device->swapchains, FEW_BUCKETS);
    device->clock_lock = (os_mutex)OS_MUTEX_INIT;
    device->command_logs_lock = (os_mutex)OS_MUTEX_INIT;
}

/* In this order: queues and command buffers hold command logs, and those hold slots. */
static void device_finish(struct device *device)
{
    display_times_forget(device, VK_NULL_HANDLE);
    hud_device_finish(device);
    handle_table_finish(&device->swapchains, swapchain_release);
    handle_table_finish(&device->queues, queue_release);
    handle_table_finish(&device->command_pools, command_pool_release);
    command_logs_free_spares(device);
    device_timing_finish(device);

    handle_table_finish(&device->command_buffers, NULL);
    handle_table_finish(&device->pipelines, free);
    handle_table_finish(&device->render_passes, free);
    handle_table_finish(&device->images, NULL);
    handle_table_finish(&device->image_views, NULL);
    handle_table_finish(&device->shader_modules, NULL);
}

/* The link is stepped before any of the chain is copied, so that the copy has it stepped too. */
static VkResult create_below(struct device *device, const VkDeviceCreateInfo *info,
                             VkLayerDeviceCreateInfo *link, const VkAllocationCallbacks *allocator,
                             VkDevice *handle)
{
    const struct instance *instance = device->instance;
    const VkLayerDeviceLink *below = link->u.pLayerInfo;
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)below->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    link->u.pLayerInfo = below->pNext;
    struct device_request *request =
        instance->profiled
            ? device_request_create(info, instance, device->physical, &device->properties)
            : NULL;
    if (!request)
        return create(device->physical, info, allocator, handle);

    VkResult result = create(device->physical, &request->info, allocator, handle);
    bool is_refused = request->is_changed && (result == VK_ERROR_EXTENSION_NOT_PRESENT ||
                                              result == VK_ERROR_FEATURE_NOT_PRESENT);
    if (!is_refused)
        device->abilities = request->abilities;
    device_request_destroy(request);
    if (!is_refused)
        return result;
    link->u.pLayerInfo = below->pNext;
    result = create(device->physical, info, allocator, handle);
    if (result == VK_SUCCESS)
        log_note("The driver refused what drawprof added to the device, so counters, shader "
                 "statistics and display times are off, and the GPU's clock is estimated.");
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL device_create(VkPhysicalDevice physical,
                                             const VkDeviceCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDevice *handle)
{
    os_mutexes_release_abandoned();
    const struct instance *instance = instance_of(physical);
    VkLayerDeviceCreateInfo *link = find_loader_info(info->pNext, VK_LAYER_LINK_INFO);
    VkLayerDeviceCreateInfo *callback = find_loader_info(info->pNext, VK_LOADER_DATA_CALLBACK);
    if (!instance || !link || !callback)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct device *device = calloc(1, sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    const VkDeviceGroupDeviceCreateInfo *group =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    device->is_group = group && group->physicalDeviceCount > 1;
    device->has_display_timing =
        extension_is_listed(VK_GOOGLE_DISPLAY_TIMING_EXTENSION_NAME, info->enabledExtensionCount,
                            info->ppEnabledExtensionNames);
    device->instance = instance;
    device->physical = physical;
    device->set_loader_data = callback->u.pfnSetDeviceLoaderData;
    instance->get_properties(physical, &device->properties);
    instance->get_memory_properties(physical, &device->memory);

    const VkLayerDeviceLink *below = link->u.pLayerInfo;
    VkResult result = create_below(device, info, link, allocator, handle);
    if (result != VK_SUCCESS)
        goto free_device;

    device->handle = *handle;
    load_dispatch(device, below);
    device_init(device);
    if (instance->profiled)
        device_timing_init(device, info);
    hud_device_init(device, info);
    if (handle_table_add_object(&devices, dispatch_key(*handle), device))
        return VK_SUCCESS;

    device_finish(device);
    device->next.vkDestroyDevice(*handle, allocator);
    result = VK_ERROR_OUT_OF_HOST_MEMORY;
free_device:
    free(device);
    return result;
}

VKAPI_ATTR void VKAPI_CALL device_destroy(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    os_mutexes_release_abandoned();
    struct device *device = handle ? device_of(handle) : NULL;
    if (!device)
        return;
    device_finish(device);
    /* Before the key can be handed to another thread's new device. */
    handle_table_remove(&devices, dispatch_key(handle));
    device->next.vkDestroyDevice(handle, allocator);
    free(device);
}
