/* What the loader calls first, and helpers for the whole driver. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fake_driver/driver.h"

enum {
    MAX_VIOLATIONS_SHOWN = 20
};

static struct entry {
    const char *name;
    PFN_vkVoidFunction function;
} entries[256];
static size_t entry_count;

void entry_register(const char *name, PFN_vkVoidFunction function)
{
    if (entry_count == COUNT_OF(entries))
        abort();
    entries[entry_count++] = (struct entry){name, function};
}

static PFN_vkVoidFunction find_entry(const char *name)
{
    for (size_t i = 0; i < entry_count; i++) {
        if (strcmp(entries[i].name, name) == 0)
            return entries[i].function;
    }
    return NULL;
}

COMMAND(PFN_vkVoidFunction, vkGetDeviceProcAddr, VkDevice device, const char *name)
{
    if (strcmp(name, "vkGetCalibratedTimestampsEXT") == 0 && device->calibration != CALIBRATION_EXT)
        return NULL;
    if (strcmp(name, "vkGetCalibratedTimestampsKHR") == 0 && device->calibration != CALIBRATION_KHR)
        return NULL;
    if ((strstr(name, "ProfilingLock") && !device->counters) ||
        (strstr(name, "PipelineExecutable") && !device->executables) ||
        (strstr(name, "WaitForPresent") && !device->present_waits))
        return NULL;
    return find_entry(name);
}

EXPORT VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                          const char *pName)
{
    return find_entry(pName);
}

EXPORT VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetPhysicalDeviceProcAddr(VkInstance instance,
                                                                                const char *pName)
{
    return strstr(pName, "GetPhysicalDevice") ? find_entry(pName) : NULL;
}

EXPORT VKAPI_ATTR VkResult VKAPI_CALL vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *pVersion)
{
    config_read();
    if (config.unmap_at_exit)
        atexit(objects_take_memory_away);
    *pVersion = MIN(*pVersion, 5);
    return VK_SUCCESS;
}

void violation(const char *where, const char *rule)
{
    static atomic_uint count;
    if (atomic_fetch_add_explicit(&count, 1, memory_order_relaxed) < MAX_VIOLATIONS_SHOWN) {
        printf("violation: %s: %s\n", where, rule);
        fflush(stdout);
    }
}

bool call_fails(const char *command)
{
    static atomic_uint count;
    if (!config.fail_call ||
        atomic_fetch_add_explicit(&count, 1, memory_order_relaxed) + 1 != config.fail_call)
        return false;
    printf("= failed %s\n", command);
    return true;
}

void *zeroed(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

const void *chain_find(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

VkResult enumerate(uint32_t *count, void *out, const void *items, uint32_t item_count, size_t size)
{
    *count = out ? MIN(*count, item_count) : item_count;
    if (out)
        memcpy(out, items, *count * size);
    return *count < item_count ? VK_INCOMPLETE : VK_SUCCESS;
}
