/* How the loader finds the layer's functions. */
#include <stdlib.h>
#include <string.h>

#include "layer/dispatch/device.h"
#include "layer/dispatch/unknown_commands.h"
#include "runtime/process/tier.h"

static int compare_name(const void *name, const void *function)
{
    return strcmp(name, ((const struct device_function *)function)->name);
}

/* A command that does not exist below must not exist here, so `below` is asked first. */
static PFN_vkVoidFunction wrap(const char *name, PFN_vkVoidFunction below, struct device *device)
{
    if (!below)
        return NULL;
    const struct device_function *known =
        bsearch(name, device_functions, device_function_count, sizeof *known, compare_name);
    /* What an instance hands out for a device leads through that device's table in the loader. */
    if (!known && device)
        return unknown_command_wrap(device, name, below);
    if (device && !tier_wraps(STAGE_DRAW) && known && known->stage == STAGE_DRAW)
        tier_announce_driver((uintptr_t)device->next.vkCmdDraw);
    return known && known->wrapper && tier_wraps(known->stage) ? known->wrapper : below;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice handle,
                                                                     const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_proc_addr;
    if (strcmp(name, "vkDestroyDevice") == 0)
        return (PFN_vkVoidFunction)device_destroy;

    struct device *device = handle ? device_of(handle) : NULL;
    if (!device || device_abilities_hide(&device->abilities, name))
        return NULL;
    PFN_vkVoidFunction below = device->next.vkGetDeviceProcAddr(handle, name);
    return device->instance->profiled ? wrap(name, below, device) : below;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance handle,
                                                                       const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } always_ours[] = {
        {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)get_instance_proc_addr},
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)get_device_proc_addr},
        {"vkCreateInstance", (PFN_vkVoidFunction)instance_create},
        {"vkDestroyInstance", (PFN_vkVoidFunction)instance_destroy},
        {"vkCreateDevice", (PFN_vkVoidFunction)device_create},
        {"vkDestroyDevice", (PFN_vkVoidFunction)device_destroy},
    };
    for (size_t i = 0; i < COUNT_OF(always_ours); i++) {
        if (strcmp(name, always_ours[i].name) == 0)
            return always_ours[i].function;
    }

    const struct instance *instance = instance_of(handle);
    if (!instance)
        return NULL;
    PFN_vkVoidFunction below = instance->get_proc_addr(handle, name);
    return instance->profiled ? wrap(name, below, NULL) : below;
}

EXPORT VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    enum {
        INTERFACE_VERSION = 2
    };
    if (pVersionStruct->loaderLayerInterfaceVersion < INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = INTERFACE_VERSION;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_proc_addr;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_proc_addr;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
