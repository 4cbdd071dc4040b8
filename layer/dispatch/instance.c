#include "layer/dispatch/instance.h"

#include <stdlib.h>
#include <string.h>

#include "common/os/lock.h"
#include "layer/dispatch/chain.h"
#include "layer/dispatch/generated.h"
#include "layer/dispatch/handle_table.h"
#include "runtime/process/process.h"

static struct handle_node *_Atomic instance_list;
static struct handle_table instances = {&instance_list, 0, OS_MUTEX_INIT};

struct instance *instance_of(const void *handle)
{
    return handle ? handle_table_find(&instances, dispatch_key(handle)).object : NULL;
}

bool extension_is_listed(const char *name, uint32_t count, const char *const *names)
{
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(names[i], name) == 0)
            return true;
    }
    return false;
}

static VkLayerInstanceCreateInfo *find_link(const void *chain)
{
    const VkLayerInstanceCreateInfo *info;
    while ((info = chain_find(chain, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)) &&
           info->function != VK_LAYER_LINK_INFO)
        chain = info->pNext;
    return (VkLayerInstanceCreateInfo *)info;
}

/* Zink turns GL into Vulkan. Where the shim sees the GL, the layer would count it all again. */
static bool serves_profiled_gl(const VkApplicationInfo *application)
{
    return application && application->pEngineName &&
           strcmp(application->pEngineName, "mesa zink") == 0 && command_get(COMMAND_FIRST_GL);
}

static void instance_init(struct instance *instance, const VkInstanceCreateInfo *info)
{
    const VkApplicationInfo *application = info->pApplicationInfo;
    instance->api_version = MAX(application ? application->apiVersion : 0, VK_API_VERSION_1_0);
    instance->has_properties2_extension =
        extension_is_listed(VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME,
                            info->enabledExtensionCount, info->ppEnabledExtensionNames);
    instance->has_headless_surfaces = extension_is_listed(
        "VK_EXT_headless_surface", info->enabledExtensionCount, info->ppEnabledExtensionNames);
    instance->has_wayland_surfaces = extension_is_listed(
        "VK_KHR_wayland_surface", info->enabledExtensionCount, info->ppEnabledExtensionNames);
    instance->profiled =
        process_profiles(API_VULKAN) && !recording_has_ended() && !serves_profiled_gl(application);
    if (instance->profiled)
        command_register(API_VULKAN, vulkan_commands, vulkan_command_count);

#define LOAD(field, name) \
    instance->field = (__typeof__(instance->field))instance->get_proc_addr(instance->handle, name)
    LOAD(destroy, "vkDestroyInstance");
    LOAD(enumerate_device_extensions, "vkEnumerateDeviceExtensionProperties");
    LOAD(get_properties, "vkGetPhysicalDeviceProperties");
    LOAD(get_features, "vkGetPhysicalDeviceFeatures");
    LOAD(get_memory_properties, "vkGetPhysicalDeviceMemoryProperties");
    LOAD(get_queue_families, "vkGetPhysicalDeviceQueueFamilyProperties");
    LOAD(get_format_properties, "vkGetPhysicalDeviceFormatProperties");
    LOAD(get_surface_capabilities, "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
    LOAD(get_time_domains_khr, "vkGetPhysicalDeviceCalibrateableTimeDomainsKHR");
    LOAD(get_time_domains_ext, "vkGetPhysicalDeviceCalibrateableTimeDomainsEXT");
    LOAD(enumerate_counters, "vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR");
    LOAD(get_counter_passes, "vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR");
    if (instance->has_properties2_extension) {
        LOAD(get_features2, "vkGetPhysicalDeviceFeatures2KHR");
        LOAD(get_memory_properties2, "vkGetPhysicalDeviceMemoryProperties2KHR");
    } else if (instance->api_version >= VK_API_VERSION_1_1) {
        LOAD(get_features2, "vkGetPhysicalDeviceFeatures2");
        LOAD(get_memory_properties2, "vkGetPhysicalDeviceMemoryProperties2");
    }
#undef LOAD
}

VKAPI_ATTR VkResult VKAPI_CALL instance_create(const VkInstanceCreateInfo *info,
                                               const VkAllocationCallbacks *allocator,
                                               VkInstance *handle)
{
    os_mutexes_release_abandoned();
    VkLayerInstanceCreateInfo *link = find_link(info->pNext);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct instance *instance = calloc(1, sizeof *instance);
    /* Its entry is taken first: the loader cannot have an instance destroyed during creation. */
    uint64_t stand_in = (uintptr_t)instance;
    if (!instance || !handle_table_add_object(&instances, stand_in, instance)) {
        free(instance);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }

    instance->get_proc_addr = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)instance->get_proc_addr(VK_NULL_HANDLE, "vkCreateInstance");
    VkResult result = create(info, allocator, handle);
    if (result != VK_SUCCESS) {
        free(handle_table_remove(&instances, stand_in).object);
        return result;
    }
    instance->handle = *handle;
    instance_init(instance, info);
    handle_table_change_key(&instances, stand_in, dispatch_key(*handle));
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL instance_destroy(VkInstance handle,
                                            const VkAllocationCallbacks *allocator)
{
    os_mutexes_release_abandoned();
    struct instance *instance =
        handle ? handle_table_remove(&instances, dispatch_key(handle)).object : NULL;
    if (instance)
        instance->destroy(handle, allocator);
    free(instance);
}
