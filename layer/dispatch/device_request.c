#include "layer/dispatch/device_request.h"

#include <stdlib.h>
#include <string.h>

#include "common/offers/vulkan_offer.h"
#include "common/os/process.h"
#include "layer/dispatch/chain.h"
#include "runtime/gpu/counter_plan.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"

struct extension {
    const char *name;
    VkStructureType features; /* the structure whose first feature is needed, or 0 */
    const char *commands[3];
};

/* How every structure of features begins. None of those here has more than two. */
struct extension_features {
    VkStructureType type;
    const void *next;
    VkBool32 first, second;
};

static uint32_t api_version(const struct device_request *request)
{
    return MIN(request->instance->api_version, request->properties->apiVersion);
}

/* VUID-vkCreateDevice-ppEnabledExtensionNames-01387: nearly all extensions need this. */
static bool has_properties2(const struct device_request *request)
{
    return request->instance->has_properties2_extension ||
           api_version(request) >= VK_API_VERSION_1_1;
}

static bool is_enabled(const struct device_request *request, const char *name)
{
    return extension_is_listed(name, request->info.enabledExtensionCount,
                               request->info.ppEnabledExtensionNames);
}

static bool is_offered(const struct device_request *request, const struct extension *extension)
{
    bool is_listed = false;
    for (uint32_t i = 0; request->offered && i < request->offered_count; i++)
        is_listed |= strcmp(request->offered[i].extensionName, extension->name) == 0;
    if (!is_listed || !has_properties2(request))
        return false;
    if (!extension->features)
        return true;
    struct extension_features features = {extension->features};
    VkPhysicalDeviceFeatures2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features};
    if (request->instance->get_features2)
        request->instance->get_features2(request->physical, &all);
    return features.first;
}

static bool enable_feature(struct device_request *request, VkStructureType type)
{
    const void **chain = &request->info.pNext;
    const struct extension_features *given = chain_find(*chain, type);
    if (given && given->first)
        return true;
    struct extension_features *ours = given ? chain_copy_to_edit(chain, &request->copies, type)
                                            : arena_take(&request->copies, sizeof *ours);
    if (!ours)
        return false;
    if (!given) {
        *ours = (struct extension_features){type, *chain};
        *chain = ours;
    }
    ours->first = VK_TRUE;
    request->is_changed = true;
    return true;
}

/* It must be offered. */
static bool enable(struct device_request *request, const struct extension *extension)
{
    VkDeviceCreateInfo *info = &request->info;
    const char **names =
        arena_take(&request->copies, (info->enabledExtensionCount + 1) * sizeof *names);
    if (!names || (extension->features && !enable_feature(request, extension->features)))
        return false;
    if (is_enabled(request, extension->name))
        return true;

    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        names[i] = info->ppEnabledExtensionNames[i];
    names[info->enabledExtensionCount++] = extension->name;
    info->ppEnabledExtensionNames = names;
    request->is_changed = true;
    struct device_abilities *abilities = &request->abilities;
    for (size_t i = 0; i < COUNT_OF(extension->commands) && extension->commands[i]; i++)
        abilities->hidden_commands[abilities->hidden_count++] = extension->commands[i];
    return true;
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

static void request_calibration(struct device_request *request)
{
    /* EXT first: layers below that are as old as our headers know only that one. */
    const struct {
        struct extension extension;
        PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT get_domains;
    } ways[] = {
        {{"VK_EXT_calibrated_timestamps", 0, {"vkGetCalibratedTimestampsEXT"}},
         request->instance->get_time_domains_ext},
        {{"VK_KHR_calibrated_timestamps", 0, {"vkGetCalibratedTimestampsKHR"}},
         request->instance->get_time_domains_khr},
    };
    for (size_t i = 0; i < COUNT_OF(ways) && !request->abilities.calibration_command; i++) {
        const struct extension *extension = &ways[i].extension;
        if ((is_enabled(request, extension->name) || is_offered(request, extension)) &&
            offers_device_time(ways[i].get_domains, request->physical) &&
            enable(request, extension))
            request->abilities.calibration_command = extension->commands[0];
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
    request->is_changed = true;
    return true;
}

static void request_statistics(struct device_request *request)
{
    VkPhysicalDeviceFeatures offered;
    request->instance->get_features(request->physical, &offered);
    request->abilities.statistics = offered.pipelineStatisticsQuery && enable_statistics(request);
    if (!offered.pipelineStatisticsQuery)
        log_problem("Counters are off: the driver has no pipeline statistics.");
    else if (!request->abilities.statistics)
        log_problem("Counters are off: the program creates its device with a structure that is "
                    "newer than this build of drawprof, so their feature cannot be turned on.");
}

#define OLD_VULKAN "The program uses Vulkan 1.0 without VK_KHR_get_physical_device_properties2."

static void request_hardware_counters(struct device_request *request)
{
    static const struct extension extension = {
        VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR,
        {"vkAcquireProfilingLockKHR", "vkReleaseProfilingLockKHR"}};
    const char *obstacle = NULL;
    if (is_enabled(request, extension.name) ||
        is_enabled(request, VK_INTEL_PERFORMANCE_QUERY_EXTENSION_NAME))
        obstacle = "They give way to the program, which has enabled performance queries itself.";
    else if (!has_properties2(request))
        obstacle = OLD_VULKAN;
    else if (!is_offered(request, &extension) || !request->instance->enumerate_counters ||
             !request->instance->get_counter_passes)
        obstacle = vulkan_offer_explain_lack(request->properties);

    if (obstacle)
        log_problem("No hardware counters on %s. %s", request->properties->deviceName, obstacle);
    else
        request->abilities.hardware_counters = enable(request, &extension);
}

static void request_shader_statistics(struct device_request *request)
{
    static const struct extension extension = {
        VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        {"vkGetPipelineExecutablePropertiesKHR", "vkGetPipelineExecutableStatisticsKHR",
         "vkGetPipelineExecutableInternalRepresentationsKHR"}};
    request->abilities.shader_statistics =
        is_offered(request, &extension) && enable(request, &extension);
    if (request->abilities.shader_statistics)
        log_note("With --shader-stats a driver may compile again what it had cached, so compile "
                 "times can be longer than in a plain run.");
    else
        log_problem("No shader statistics on %s. %s", request->properties->deviceName,
                    has_properties2(request)
                        ? "Its driver lacks VK_KHR_pipeline_executable_properties."
                        : OLD_VULKAN);
}

static bool may_wait_for_presents(const struct instance *instance)
{
    /* Mesa offers the wait for its headless swapchains too, and crashes in it. */
    if (instance->has_headless_surfaces || os_variable("MESA_VK_WSI_HEADLESS_SWAPCHAIN"))
        return false;
    /* On Wayland the wait uses the program's connection, which some close before their swapchain.
     */
    int setting = process_settings()->display_times;
    return setting == DISPLAY_TIMES_ON ||
           (setting == DISPLAY_TIMES_AUTO && !instance->has_wayland_surfaces);
}

static void request_present_wait(struct device_request *request)
{
    static const struct extension ids = {VK_KHR_PRESENT_ID_EXTENSION_NAME,
                                         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRESENT_ID_FEATURES_KHR};
    static const struct extension waits = {
        VK_KHR_PRESENT_WAIT_EXTENSION_NAME,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRESENT_WAIT_FEATURES_KHR,
        {"vkWaitForPresentKHR"}};
    struct device_abilities *abilities = &request->abilities;
    abilities->program_has_present_ids =
        is_enabled(request, ids.name) || is_enabled(request, "VK_KHR_present_id2");
    abilities->present_wait = is_enabled(request, VK_KHR_SWAPCHAIN_EXTENSION_NAME) &&
                              is_offered(request, &ids) && is_offered(request, &waits) &&
                              enable(request, &ids) && enable(request, &waits);
}

static void list_extensions(struct device_request *request)
{
    PFN_vkEnumerateDeviceExtensionProperties enumerate =
        request->instance->enumerate_device_extensions;
    uint32_t count = 0;
    enumerate(request->physical, NULL, &count, NULL);
    request->offered = calloc(count + 1, sizeof *request->offered);
    if (request->offered && enumerate(request->physical, NULL, &count, request->offered) >= 0)
        request->offered_count = count;
}

struct device_request *device_request_create(const VkDeviceCreateInfo *info,
                                             const struct instance *instance,
                                             VkPhysicalDevice physical,
                                             const VkPhysicalDeviceProperties *properties)
{
    static const struct extension feedback = {VK_EXT_PIPELINE_CREATION_FEEDBACK_EXTENSION_NAME};
    static const struct extension budget = {VK_EXT_MEMORY_BUDGET_EXTENSION_NAME};
    const struct settings *settings = process_settings();
    struct device_request *request = calloc(1, sizeof *request);
    if (!request)
        return NULL;
    request->info = *info;
    request->instance = instance;
    request->physical = physical;
    request->properties = properties;
    list_extensions(request);

    if (settings->gpu != GPU_OFF)
        request_calibration(request);
    if (settings->counters)
        request_statistics(request);
    if (settings->gpu != GPU_OFF && counters_are_wanted())
        request_hardware_counters(request);
    if (settings->shader_stats)
        request_shader_statistics(request);
    if (may_wait_for_presents(instance))
        request_present_wait(request);
    request->abilities.creation_feedback =
        api_version(request) >= VK_API_VERSION_1_3 ||
        (is_offered(request, &feedback) && enable(request, &feedback));
    /* It is asked of the physical device, so it need not be enabled. */
    request->abilities.memory_budget =
        instance->get_memory_properties2 && is_offered(request, &budget);
    return request;
}

void device_request_destroy(struct device_request *request)
{
    arena_clear(&request->copies);
    free(request->offered);
    free(request);
}

bool device_abilities_hide(const struct device_abilities *abilities, const char *command)
{
    return extension_is_listed(command, abilities->hidden_count, abilities->hidden_commands);
}
