#include "layer/dispatch/chain.h"

#include <string.h>
#include <vulkan/vk_layer.h>

#include "layer/dispatch/generated.h"

const void *chain_find(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *each = chain;
    while (each && each->sType != type)
        each = each->pNext;
    return each;
}

static size_t size_of(const VkBaseInStructure *structure)
{
    return structure->sType == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO
               ? sizeof(VkLayerDeviceCreateInfo)
               : chained_structure_size(structure->sType);
}

void *chain_copy_to_edit(const void **chain, struct arena *arena, VkStructureType type)
{
    VkBaseOutStructure first = {0}, *last = &first;
    for (const VkBaseInStructure *each = *chain; each && size_of(each); each = each->pNext) {
        last->pNext = arena_take(arena, size_of(each));
        last = last->pNext;
        if (!last)
            return NULL;
        memcpy(last, each, size_of(each));
        if (each->sType == type) {
            *chain = first.pNext;
            return last;
        }
    }
    return NULL;
}
