/* The instance, and what its physical devices offer. */
#include <stdlib.h>
#include <string.h>

#include "tests/fake_driver/driver.h"

struct VkPhysicalDevice_T {
    VK_LOADER_DATA loader_data;
};

struct VkInstance_T {
    VK_LOADER_DATA loader_data;
    struct VkPhysicalDevice_T physical[2];
};

COMMAND(VkResult, vkEnumerateInstanceVersion, uint32_t *version)
{
    *version = VK_API_VERSION_1_3;
    return VK_SUCCESS;
}

COMMAND(VkResult, vkEnumerateInstanceExtensionProperties, const char *layer, uint32_t *count,
        VkExtensionProperties *out)
{
    static const VkExtensionProperties offered[] = {{VK_KHR_SURFACE_EXTENSION_NAME, 25},
                                                    {VK_KHR_XLIB_SURFACE_EXTENSION_NAME, 6},
                                                    {VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME, 1}};
    return enumerate(count, out, offered, COUNT_OF(offered), sizeof *out);
}

COMMAND(VkResult, vkCreateInstance, const VkInstanceCreateInfo *info,
        const VkAllocationCallbacks *allocator, VkInstance *instance)
{
    *instance = zeroed(sizeof **instance);
    set_loader_magic_value(*instance);
    for (size_t i = 0; i < COUNT_OF((*instance)->physical); i++)
        set_loader_magic_value(&(*instance)->physical[i]);
    return VK_SUCCESS;
}

COMMAND(void, vkDestroyInstance, VkInstance instance, const VkAllocationCallbacks *allocator)
{
    free(instance);
}

COMMAND(VkResult, vkEnumeratePhysicalDevices, VkInstance instance, uint32_t *count,
        VkPhysicalDevice *out)
{
    VkPhysicalDevice all[] = {&instance->physical[0], &instance->physical[1]};
    return enumerate(count, out, all, config.group_size, sizeof *out);
}

COMMAND(VkResult, vkEnumeratePhysicalDeviceGroups, VkInstance instance, uint32_t *count,
        VkPhysicalDeviceGroupProperties *out)
{
    VkPhysicalDeviceGroupProperties group = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GROUP_PROPERTIES,
                                             NULL,
                                             config.group_size,
                                             {&instance->physical[0], &instance->physical[1]}};
    return enumerate(count, out, &group, 1, sizeof *out);
}

enum {
    MAX_EXTENSIONS = 16
};

static uint32_t list_extensions(VkExtensionProperties offered[MAX_EXTENSIONS])
{
    const struct {
        bool is_offered;
        VkExtensionProperties properties;
    } all[] = {
        {true, {VK_KHR_SWAPCHAIN_EXTENSION_NAME, 70}},
        {true, {"VK_EXT_nested_command_buffer", 1}},
        {true, {VK_GOOGLE_DISPLAY_TIMING_EXTENSION_NAME, 1}},
        {config.calibration == CALIBRATION_EXT, {VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME, 2}},
        {config.calibration == CALIBRATION_KHR, {"VK_KHR_calibrated_timestamps", 1}},
        {config.counters, {VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME, 1}},
        {config.executables, {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, 1}},
        {config.present_wait, {VK_KHR_PRESENT_ID_EXTENSION_NAME, 1}},
        {config.present_wait, {VK_KHR_PRESENT_WAIT_EXTENSION_NAME, 1}},
        {config.budget_mb, {VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, 1}},
    };
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i].is_offered)
            offered[count++] = all[i].properties;
    }
    return count;
}

bool extension_is_offered(const char *name)
{
    VkExtensionProperties offered[MAX_EXTENSIONS];
    uint32_t count = list_extensions(offered);
    while (count > 0 && strcmp(offered[count - 1].extensionName, name) != 0)
        count--;
    return count > 0;
}

COMMAND(VkResult, vkEnumerateDeviceExtensionProperties, VkPhysicalDevice physical,
        const char *layer, uint32_t *count, VkExtensionProperties *out)
{
    VkExtensionProperties offered[MAX_EXTENSIONS];
    uint32_t offered_count = list_extensions(offered);
    return enumerate(count, out, offered, offered_count, sizeof *out);
}

COMMAND(void, vkGetPhysicalDeviceProperties, VkPhysicalDevice physical,
        VkPhysicalDeviceProperties *properties)
{
    *properties = (VkPhysicalDeviceProperties){
        .apiVersion = VK_API_VERSION_1_3,
        .vendorID = config.vendor,
        .deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
        .deviceName = "Fake GPU",
        .limits = {.timestampPeriod = config.period_ns, .nonCoherentAtomSize = 64},
    };
    if (config.flush_us)
        memcpy(properties->deviceName, "llvmpipe", sizeof "llvmpipe");
}

COMMAND(void, vkGetPhysicalDeviceProperties2, VkPhysicalDevice physical,
        VkPhysicalDeviceProperties2 *properties)
{
    vkGetPhysicalDeviceProperties(physical, &properties->properties);
}

COMMAND(void, vkGetPhysicalDeviceFeatures, VkPhysicalDevice physical,
        VkPhysicalDeviceFeatures *features)
{
    *features = (VkPhysicalDeviceFeatures){.pipelineStatisticsQuery = config.statistics,
                                           .textureCompressionBC = true};
}

COMMAND(void, vkGetPhysicalDeviceFeatures2, VkPhysicalDevice physical,
        VkPhysicalDeviceFeatures2 *features)
{
    static const VkStructureType types[] = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRESENT_ID_FEATURES_KHR,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRESENT_WAIT_FEATURES_KHR};
    vkGetPhysicalDeviceFeatures(physical, &features->features);
    /* It has the first feature of each. */
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        VkPhysicalDevicePresentIdFeaturesKHR *asked = (void *)chain_find(features->pNext, types[i]);
        if (asked)
            asked->presentId = VK_TRUE;
    }
}

VkQueueFamilyProperties family_properties(uint32_t family)
{
    static const VkQueueFlags abilities[FAMILY_COUNT] = {
        [FAMILY_GRAPHICS] = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_PROTECTED_BIT,
        [FAMILY_COMPUTE] = VK_QUEUE_COMPUTE_BIT,
        [FAMILY_UNTIMED] = VK_QUEUE_COMPUTE_BIT,
    };
    return (VkQueueFamilyProperties){abilities[family] | VK_QUEUE_TRANSFER_BIT,
                                     QUEUES_PER_FAMILY,
                                     family == FAMILY_UNTIMED ? 0 : config.valid_bits,
                                     {1, 1, 1}};
}

COMMAND(void, vkGetPhysicalDeviceQueueFamilyProperties, VkPhysicalDevice physical, uint32_t *count,
        VkQueueFamilyProperties *out)
{
    *count = out ? MIN(*count, FAMILY_COUNT) : FAMILY_COUNT;
    for (uint32_t family = 0; out && family < *count; family++)
        out[family] = family_properties(family);
}

/* The first type cannot be mapped, and the second is not coherent. */
COMMAND(void, vkGetPhysicalDeviceMemoryProperties, VkPhysicalDevice physical,
        VkPhysicalDeviceMemoryProperties *properties)
{
    *properties = (VkPhysicalDeviceMemoryProperties){
        3,
        {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
         {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT},
         {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT}},
        1,
        {{1 << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}},
    };
}

COMMAND(void, vkGetPhysicalDeviceMemoryProperties2, VkPhysicalDevice physical,
        VkPhysicalDeviceMemoryProperties2 *properties)
{
    VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget = (void *)chain_find(
        properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
    RULE(!budget || config.budget_mb, "the budget is not offered");
    vkGetPhysicalDeviceMemoryProperties(physical, &properties->memoryProperties);
    if (budget) {
        budget->heapBudget[0] = (VkDeviceSize)(config.budget_mb * 1e6);
        budget->heapUsage[0] = budget->heapBudget[0] / 2;
    }
}

/* The loader insists on the next three. */

COMMAND(void, vkGetPhysicalDeviceFormatProperties, VkPhysicalDevice physical, VkFormat format,
        VkFormatProperties *properties)
{
    *properties = (VkFormatProperties){0};
    if (format == VK_FORMAT_B8G8R8A8_UNORM)
        properties->optimalTilingFeatures =
            VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT;
}

COMMAND(VkResult, vkGetPhysicalDeviceImageFormatProperties, VkPhysicalDevice physical,
        VkFormat format, VkImageType type, VkImageTiling tiling, VkImageUsageFlags usage,
        VkImageCreateFlags flags, VkImageFormatProperties *properties)
{
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
}

COMMAND(void, vkGetPhysicalDeviceSparseImageFormatProperties, VkPhysicalDevice physical,
        VkFormat format, VkImageType type, VkSampleCountFlagBits samples, VkImageUsageFlags usage,
        VkImageTiling tiling, uint32_t *count, VkSparseImageFormatProperties *properties)
{
    *count = 0;
}
