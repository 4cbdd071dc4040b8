/*
 * Another vendor's layer, to stack above or below drawprof. It is strict with the layer above, and
 * with NEIGHBOUR_SLOPPY set it is careless with the one below. It serves one instance and device at
 * a time, and prints facts like the test programs.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

#include "common/util/macros.h"

static VkInstance the_instance;
static PFN_vkGetInstanceProcAddr next_instance_lookup;
static PFN_vkGetDeviceProcAddr next_device_lookup;
static PFN_vkDestroyInstance next_destroy_instance;
static PFN_vkDestroyDevice next_destroy_device;

static void *find_link(const void *chain, VkStructureType type)
{
    /* The two kinds of loader structure begin alike. */
    VkLayerInstanceCreateInfo *link = (VkLayerInstanceCreateInfo *)chain;
    while (link->sType != type || link->function != VK_LAYER_LINK_INFO)
        link = (VkLayerInstanceCreateInfo *)link->pNext;
    return link;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *instance)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next_instance_lookup = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    PFN_vkCreateInstance next =
        (PFN_vkCreateInstance)next_instance_lookup(NULL, "vkCreateInstance");
    VkResult result = next(info, allocator, instance);
    if (result == VK_SUCCESS) {
        the_instance = *instance;
        next_destroy_instance =
            (PFN_vkDestroyInstance)next_instance_lookup(*instance, "vkDestroyInstance");
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *device)
{
    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    PFN_vkCreateDevice next = (PFN_vkCreateDevice)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(
        getenv("NEIGHBOUR_SLOPPY") ? NULL : the_instance, "vkCreateDevice");
    next_device_lookup = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    VkResult result = next(physical, info, allocator, device);
    if (result == VK_SUCCESS) {
        next_destroy_device = (PFN_vkDestroyDevice)next_device_lookup(*device, "vkDestroyDevice");
        Dl_info below;
        if (dladdr((void *)next_device_lookup(*device, "vkCmdDraw"), &below))
            printf("= below_neighbour %s\n", basename(below.dli_fname));
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance instance,
                                                   const VkAllocationCallbacks *allocator)
{
    printf("= neighbour_destroyed instance\n");
    next_destroy_instance(instance, allocator);
}

static VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice device,
                                                 const VkAllocationCallbacks *allocator)
{
    printf("= neighbour_destroyed device\n");
    next_destroy_device(device, allocator);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_lookup(VkDevice device, const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)device_lookup;
    if (strcmp(name, "vkDestroyDevice") == 0)
        return (PFN_vkVoidFunction)destroy_device;
    return next_device_lookup(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_lookup(VkInstance instance,
                                                                const char *name)
{
    if (strcmp(name, "vkCreateInstance") == 0)
        return (PFN_vkVoidFunction)create_instance;
    if (!instance)
        return NULL;
    if (strcmp(name, "vkGetInstanceProcAddr") == 0 && !getenv("NEIGHBOUR_SLOPPY"))
        return (PFN_vkVoidFunction)instance_lookup;
    if (strcmp(name, "vkCreateDevice") == 0)
        return (PFN_vkVoidFunction)create_device;
    if (strcmp(name, "vkDestroyInstance") == 0)
        return (PFN_vkVoidFunction)destroy_instance;
    return next_instance_lookup(instance, name);
}

EXPORT VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = instance_lookup;
    pVersionStruct->pfnGetDeviceProcAddr = device_lookup;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
