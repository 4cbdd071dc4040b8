/* The device, the features that it was created with, and its queues. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fake_driver/driver.h"

#define FIND(info, type) chain_find((info)->pNext, VK_STRUCTURE_TYPE_##type)

/* Each of these structures has the feature that matters first. */
static bool has_feature(const VkDeviceCreateInfo *info, const char *extension, VkStructureType type)
{
    const VkPhysicalDevicePresentIdFeaturesKHR *features = chain_find(info->pNext, type);
    bool is_enabled = false;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        is_enabled |= strcmp(info->ppEnabledExtensionNames[i], extension) == 0;
    RULE(!features || is_enabled, "a feature without its extension");
    RULE(!features || !chain_find(features->pNext, type), "a structure is in the chain twice");
    return features && features->presentId;
}

#define HAS_FEATURE(info, name)                       \
    has_feature(info, VK_KHR_##name##_EXTENSION_NAME, \
                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name##_FEATURES_KHR)

static void read_features(VkDevice device, const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceFeatures2 *core = FIND(info, PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceVulkan12Features *v12 = FIND(info, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceVulkan13Features *v13 = FIND(info, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    const VkPhysicalDeviceHostQueryResetFeatures *reset =
        FIND(info, PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES);
    const VkDeviceGroupDeviceCreateInfo *group = FIND(info, DEVICE_GROUP_DEVICE_CREATE_INFO);
    RULE(!core || !info->pEnabledFeatures, "features are given twice");
    RULE(!v12 || !reset, "hostQueryReset is given twice");

    const VkPhysicalDeviceFeatures *features = core ? &core->features : info->pEnabledFeatures;
    device->statistics = features && features->pipelineStatisticsQuery;
    RULE(!device->statistics || config.statistics, "statistics are not offered");
    RULE(!features || !features->inheritedQueries, "inherited queries are not offered");
    device->host_query_reset = (v12 && v12->hostQueryReset) || (reset && reset->hostQueryReset);
    device->synchronization2 = v13 && v13->synchronization2;
    device->counters = HAS_FEATURE(info, PERFORMANCE_QUERY);
    device->executables = HAS_FEATURE(info, PIPELINE_EXECUTABLE_PROPERTIES);
    device->present_ids = HAS_FEATURE(info, PRESENT_ID);
    device->present_waits = HAS_FEATURE(info, PRESENT_WAIT);
    device->group_size = group ? group->physicalDeviceCount : 1;

    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        const char *name = info->ppEnabledExtensionNames[i];
        RULE(extension_is_offered(name), "the extension is not offered");
        if (strstr(name, "calibrated_timestamps"))
            device->calibration = config.calibration;
        device->display_timing |= strstr(name, "display_timing") != NULL;
        device->nesting |= strstr(name, "nested_command_buffer") != NULL;
    }
}

COMMAND(VkResult, vkCreateDevice, VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
        const VkAllocationCallbacks *allocator, VkDevice *out)
{
    MAY_FAIL();
    VkDevice device = *out = zeroed(sizeof *device);
    set_loader_magic_value(device);
    pthread_mutex_init(&device->lock, NULL);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&device->changed, &monotonic);
    device->created_ns = device->governed_ns = now_ns();
    device->slowdown = 1;
    read_features(device, info);

    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *wanted = &info->pQueueCreateInfos[i];
        for (uint32_t index = 0; index < wanted->queueCount; index++) {
            VkQueue queue = &device->queues[device->queue_count++];
            *queue = (struct VkQueue_T){
                .device = device, wanted->queueFamilyIndex, index, wanted->flags};
            set_loader_magic_value(queue);
        }
    }
    return VK_SUCCESS;
}

COMMAND(void, vkDestroyDevice, VkDevice device, const VkAllocationCallbacks *allocator)
{
    record_print_spent_time();
    RULE(!device->has_profiling_lock, "the profiling lock is still held");
    if (config.refresh_hz)
        printf("= gpu_work_ms %f\n= gpu_barriers_ms %f\n= gpu_queries_ms %f\n",
               (double)device->work_ns / NS_PER_MS, (double)device->barriers_ns / NS_PER_MS,
               (double)device->queries_ns / NS_PER_MS);
    for (VkQueue queue = device->queues; queue < device->queues + device->queue_count; queue++) {
        RULE(queue->done == queue->operations.count, "a queue is still busy");
        ARRAY_FINISH(&queue->operations);
    }
    ARRAY_FOR_EACH (object, &device->objects) {
        if (!(*object)->destroyed)
            violation((*object)->made_by, "its object outlives the device");
        free((*object)->owned);
        free(*object);
    }
    ARRAY_FINISH(&device->objects);
    free(device);
}

COMMAND(void, vkGetDeviceQueue2, VkDevice device, const VkDeviceQueueInfo2 *info, VkQueue *out)
{
    *out = NULL;
    for (VkQueue queue = device->queues; queue < device->queues + device->queue_count; queue++) {
        if (queue->family == info->queueFamilyIndex && queue->index == info->queueIndex &&
            queue->flags == info->flags)
            *out = queue;
    }
    RULE(*out, "no such queue was created with these flags");
}

COMMAND(void, vkGetDeviceQueue, VkDevice device, uint32_t family, uint32_t index, VkQueue *out)
{
    VkDeviceQueueInfo2 info = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL, 0, family, index};
    vkGetDeviceQueue2(device, &info, out);
}
