#include "layer/chain.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

#include "layer/generated.h"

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

static size_t padded(size_t size)
{
    return (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
}

void *chain_copy_to_edit(const void **chain, VkStructureType type)
{
    size_t total = 0;
    for (const VkBaseInStructure *each = *chain;; each = each->pNext) {
        if (!each || size_of(each) == 0)
            return NULL;
        total += padded(size_of(each));
        if (each->sType == type)
            break;
    }
    char *block = malloc(total);
    if (!block)
        return NULL;

    const VkBaseInStructure *original = *chain;
    *chain = block;
    for (;; original = original->pNext) {
        VkBaseOutStructure *copy = memcpy(block, original, size_of(original));
        if (original->sType == type)
            return copy;
        block += padded(size_of(original));
        copy->pNext = (VkBaseOutStructure *)block;
    }
}
