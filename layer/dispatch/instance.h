/* The layer's state for a VkInstance. It is fixed once the instance exists. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <vulkan/vk_layer.h>

struct instance {
    VkInstance handle;
    bool profiled;
    uint32_t api_version;
    bool has_properties2_extension;
    bool has_headless_surfaces, has_wayland_surfaces;

    PFN_vkGetInstanceProcAddr get_proc_addr;
    PFN_vkDestroyInstance destroy;
    PFN_vkEnumerateDeviceExtensionProperties enumerate_device_extensions;
    PFN_vkGetPhysicalDeviceProperties get_properties;
    PFN_vkGetPhysicalDeviceFeatures get_features;
    PFN_vkGetPhysicalDeviceFormatProperties get_format_properties;
    PFN_vkGetPhysicalDeviceMemoryProperties get_memory_properties;
    PFN_vkGetPhysicalDeviceFeatures2 get_features2; /* these two are NULL in plain Vulkan 1.0 */
    PFN_vkGetPhysicalDeviceMemoryProperties2 get_memory_properties2;
    PFN_vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR enumerate_counters;
    PFN_vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR get_counter_passes;
    PFN_vkGetPhysicalDeviceQueueFamilyProperties get_queue_families;
    PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR get_surface_capabilities;
    PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT get_time_domains_khr, get_time_domains_ext;
};

/* The loader puts one pointer at the start of an object and of all its dispatchable children. */
static inline uint64_t dispatch_key(const void *handle)
{
    return *(const uintptr_t *)handle;
}

/* Takes a VkInstance or a VkPhysicalDevice. */
struct instance *instance_of(const void *handle);

bool extension_is_listed(const char *name, uint32_t count, const char *const *names);

VKAPI_ATTR VkResult VKAPI_CALL instance_create(const VkInstanceCreateInfo *info,
                                               const VkAllocationCallbacks *allocator,
                                               VkInstance *handle);
VKAPI_ATTR void VKAPI_CALL instance_destroy(VkInstance handle,
                                            const VkAllocationCallbacks *allocator);
