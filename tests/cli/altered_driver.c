/*
 * The Vulkan driver in the library REAL_DRIVER, altered by these variables:
 *
 * ALTER_PERIOD=F        Claims that a tick is F times as long.
 * ALTER_SPEED=F         Runs shaders F times as fast, by dividing their push constant.
 * ALTER_NO_TIMESTAMPS   Claims to have none.
 * ALTER_LOG=FILE        Appends each push constant.
 * ALTER_PROFILED=WHAT   Only under drawprof: `pixels` skips a draw, `stall` makes a submit take
 *                       8 ms, `crash` aborts in it, and `hang` never returns.
 */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vk_icd.h>

#include "common/util/macros.h"

static PFN_vkGetDeviceProcAddr real_vkGetDeviceProcAddr;
static PFN_vkGetPhysicalDeviceProperties real_vkGetPhysicalDeviceProperties;
static PFN_vkGetPhysicalDeviceQueueFamilyProperties real_vkGetPhysicalDeviceQueueFamilyProperties;
static PFN_vkCmdPushConstants real_vkCmdPushConstants;
static PFN_vkCmdDraw real_vkCmdDraw;
static PFN_vkQueueSubmit real_vkQueueSubmit;

static double factor(const char *variable)
{
    return strtod(getenv(variable) ?: "1", NULL);
}

static bool when_profiled(const char *what)
{
    return !getenv("DRAWPROF_DISABLE") && strcmp(getenv("ALTER_PROFILED") ?: "", what) == 0;
}

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice physical,
                                                 VkPhysicalDeviceProperties *properties)
{
    real_vkGetPhysicalDeviceProperties(physical, properties);
    properties->limits.timestampPeriod *= (float)factor("ALTER_PERIOD");
}

static VKAPI_ATTR void VKAPI_CALL get_families(VkPhysicalDevice physical, uint32_t *count,
                                               VkQueueFamilyProperties *families)
{
    real_vkGetPhysicalDeviceQueueFamilyProperties(physical, count, families);
    for (uint32_t i = 0; families && getenv("ALTER_NO_TIMESTAMPS") && i < *count; i++)
        families[i].timestampValidBits = 0;
}

static VKAPI_ATTR void VKAPI_CALL push_constants(VkCommandBuffer commands, VkPipelineLayout layout,
                                                 VkShaderStageFlags stages, uint32_t offset,
                                                 uint32_t size, const void *values)
{
    uint32_t value = *(const uint32_t *)values;
    const char *path = getenv("ALTER_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%u\n", value);
        fclose(log);
    }
    value = (uint32_t)(value / factor("ALTER_SPEED"));
    real_vkCmdPushConstants(commands, layout, stages, offset, size, &value);
}

static VKAPI_ATTR void VKAPI_CALL draw(VkCommandBuffer commands, uint32_t vertices,
                                       uint32_t instances, uint32_t first_vertex,
                                       uint32_t first_instance)
{
    static unsigned count;
    if (++count % 16 != 0 || !when_profiled("pixels"))
        real_vkCmdDraw(commands, vertices, instances, first_vertex, first_instance);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *submits, VkFence fence)
{
    if (when_profiled("crash"))
        abort();
    while (when_profiled("hang"))
        pause();
    if (when_profiled("stall"))
        usleep(8000);
    return real_vkQueueSubmit(queue, count, submits, fence);
}

static PFN_vkVoidFunction alter(const char *name, PFN_vkVoidFunction real);

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_lookup(VkDevice device, const char *name)
{
    return alter(name, real_vkGetDeviceProcAddr(device, name));
}

static PFN_vkVoidFunction alter(const char *name, PFN_vkVoidFunction real)
{
#define REPLACE(command, replacement)             \
    if (real && strcmp(name, #command) == 0) {    \
        real_##command = (PFN_##command)real;     \
        return (PFN_vkVoidFunction)(replacement); \
    }
    REPLACE(vkGetDeviceProcAddr, device_lookup)
    REPLACE(vkGetPhysicalDeviceProperties, get_properties)
    REPLACE(vkGetPhysicalDeviceQueueFamilyProperties, get_families)
    REPLACE(vkCmdPushConstants, push_constants)
    REPLACE(vkCmdDraw, draw)
    REPLACE(vkQueueSubmit, submit)
    return real;
}

static void *real_export(const char *name)
{
    const char *path = getenv("REAL_DRIVER");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    if (!library)
        abort();
    return dlsym(library, name);
}

EXPORT VKAPI_ATTR VkResult VKAPI_CALL vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *pVersion)
{
    return ((PFN_vkNegotiateLoaderICDInterfaceVersion)real_export(__func__))(pVersion);
}

EXPORT VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                          const char *pName)
{
    return alter(pName, ((PFN_vkGetInstanceProcAddr)real_export(__func__))(instance, pName));
}
