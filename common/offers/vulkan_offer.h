/* Lists the counters of VK_KHR_performance_query, for the layer and for `drawprof counters`. */
#pragma once

#include <vulkan/vulkan_core.h>

#include "common/counters/offer.h"

/* Adds those of one queue family that can be taken around a pass. */
void vulkan_offer_add(struct counter_offer *offer,
                      PFN_vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR enumerate,
                      VkPhysicalDevice physical, uint32_t family);

/* For a device that offers none: why, and what would change that. */
const char *vulkan_offer_explain_lack(const VkPhysicalDeviceProperties *properties);
