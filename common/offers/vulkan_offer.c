#include "common/offers/vulkan_offer.h"

#include <stdlib.h>

#include "common/counters/vendors.h"
#include "common/util/macros.h"

static const char *unit_name(VkPerformanceCounterUnitKHR unit)
{
    static const char *const names[] = {
        "count", "percent", "nanoseconds", "bytes", "bytes per second", "kelvin", "watts",
        "volts", "amperes", "hertz",       "cycles"};
    return (size_t)unit < COUNT_OF(names) ? names[unit] : names[0];
}

_Static_assert((int)VK_PERFORMANCE_COUNTER_STORAGE_FLOAT64_KHR == (int)STORAGE_DOUBLE,
               "the two have one order");

void vulkan_offer_add(struct counter_offer *offer,
                      PFN_vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR enumerate,
                      VkPhysicalDevice physical, uint32_t family)
{
    uint32_t count = 0;
    if (enumerate(physical, family, &count, NULL, NULL) < 0 || count == 0)
        return;
    VkPerformanceCounterKHR *counters = calloc(count, sizeof *counters);
    VkPerformanceCounterDescriptionKHR *texts = calloc(count, sizeof *texts);
    for (uint32_t i = 0; counters && texts && i < count; i++) {
        counters[i].sType = VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_KHR;
        texts[i].sType = VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_DESCRIPTION_KHR;
    }
    if (!counters || !texts || enumerate(physical, family, &count, counters, texts) < 0)
        count = 0;

    for (uint32_t i = 0; i < count; i++) {
        /* VUID-vkCmdBeginQuery-queryPool-03224: such a query spans a whole command buffer. */
        if (counters[i].scope == VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR)
            continue;
        struct counter_address address = {family, .index = i,
                                          .storage = (enum counter_storage)counters[i].storage};
        counter_offer_add(offer,
                          (struct offered_counter){texts[i].name, unit_name(counters[i].unit),
                                                   texts[i].description, address});
    }
    free(texts);
    free(counters);
}

const char *vulkan_offer_explain_lack(const VkPhysicalDeviceProperties *properties)
{
    if (properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        return LACK_IN_SOFTWARE;
    switch (properties->vendorID) {
    case VENDOR_AMD:
        return "Only Mesa's RADV has VK_KHR_performance_query, and only for some GPUs: RDNA 2 in "
               "Mesa 25.0. A newer Mesa may add this one.";
    case VENDOR_INTEL:
        return LACK_ON_INTEL;
    case VENDOR_QUALCOMM:
        return "Mesa's Turnip offers them with TU_DEBUG=perfc in the environment.";
    case VENDOR_NVIDIA:
        return LACK_ON_NVIDIA;
    default:
        return "Its driver lacks VK_KHR_performance_query.";
    }
}
