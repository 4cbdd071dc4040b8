#include "layer/dispatch/device_request.h"

#include <stdlib.h>
#include <string.h>

#include "layer/dispatch/chain.h"
#include "runtime/process/log.h"

void device_request_init(struct device_request *request, const VkDeviceCreateInfo *info)
{
    *request = (struct device_request){.info = *info};
}

static bool offers_extension(const struct instance *instance, VkPhysicalDevice physical,
                             const char *name)
{
    uint32_t count = 0;
    instance->enumerate_device_extensions(physical, NULL, &count, NULL);
    VkExtensionProperties *offered = calloc(count + 1, sizeof *offered);
    bool found = false;
    if (offered && instance->enumerate_device_extensions(physical, NULL, &count, offered) >= 0) {
        for (uint32_t i = 0; i < count; i++)
            found |= strcmp(offered[i].extensionName, name) == 0;
    }
    free(offered);
    return found;
}

static bool offers_device_time(PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT get_domains,
                               VkPhysicalDevice physical)
{
    VkTimeDomainEXT domains[16];
    uint32_t count = COUNT_OF(domains);
    if (!get_domains || get_domains(physical, &count, domains) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (domains[i] == VK_TIME_DOMAIN_DEVICE_EXT)
            return true;
    }
    return false;
}

static bool add_extension(struct device_request *request, const char *name)
{
    VkDeviceCreateInfo *info = &request->info;
    const char **extensions =
        arena_take(&request->copies, (info->enabledExtensionCount + 1) * sizeof *extensions);
    if (!extensions)
        return false;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        extensions[i] = info->ppEnabledExtensionNames[i];
    extensions[info->enabledExtensionCount++] = name;
    info->ppEnabledExtensionNames = extensions;
    return true;
}

void device_request_calibration(struct device_request *request, const struct instance *instance,
                                VkPhysicalDevice physical, uint32_t device_api_version)
{
    /* EXT first: layers below that are as old as our headers know only that one. */
    const struct {
        const char *extension, *command;
        PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT get_domains;
    } ways[] = {
        {"VK_EXT_calibrated_timestamps", "vkGetCalibratedTimestampsEXT",
         instance->get_time_domains_ext},
        {"VK_KHR_calibrated_timestamps", "vkGetCalibratedTimestampsKHR",
         instance->get_time_domains_khr},
    };
    /* VUID-vkCreateDevice-ppEnabledExtensionNames-01387: both need one of these. */
    bool may_add = instance->has_properties2_extension ||
                   MIN(instance->api_version, device_api_version) >= VK_API_VERSION_1_1;

    for (size_t i = 0; i < COUNT_OF(ways) && !request->calibration_command; i++) {
        bool enabled = extension_is_listed(ways[i].extension, request->info.enabledExtensionCount,
                                           request->info.ppEnabledExtensionNames);
        bool available =
            enabled || (may_add && offers_extension(instance, physical, ways[i].extension));
        if (!available || !offers_device_time(ways[i].get_domains, physical))
            continue;
        if (!enabled && !add_extension(request, ways[i].extension))
            continue;
        request->calibration_command = ways[i].command;
        request->hidden_command = enabled ? NULL : ways[i].command;
    }
}

/* VUID-VkDeviceCreateInfo-pNext-00373: features stand in the chain or beside it, never in both. */
static bool enable_statistics(struct device_request *request)
{
    VkDeviceCreateInfo *info = &request->info;
    const VkPhysicalDeviceFeatures2 *chained =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    if (!chained) {
        if (info->pEnabledFeatures)
            request->features = *info->pEnabledFeatures;
        request->features.pipelineStatisticsQuery = VK_TRUE;
        info->pEnabledFeatures = &request->features;
    } else if (!chained->features.pipelineStatisticsQuery) {
        VkPhysicalDeviceFeatures2 *copy =
            chain_copy_to_edit(&info->pNext, &request->copies, chained->sType);
        if (!copy)
            return false;
        copy->features.pipelineStatisticsQuery = VK_TRUE;
    }
    return true;
}

void device_request_statistics(struct device_request *request, const struct instance *instance,
                               VkPhysicalDevice physical)
{
    VkPhysicalDeviceFeatures offered;
    instance->get_features(physical, &offered);
    request->has_statistics = offered.pipelineStatisticsQuery && enable_statistics(request);
    if (!offered.pipelineStatisticsQuery)
        log_problem("Counters are off: the driver has no pipeline statistics.");
    else if (!request->has_statistics)
        log_problem("Counters are off: the program creates its device with a structure that is "
                    "newer than this build of drawprof, so their feature cannot be turned on.");
}
