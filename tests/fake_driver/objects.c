/* Memory, buffers, and the many objects that need nothing but a lifetime. */
#include <stdlib.h>
#include <sys/mman.h>

#include "tests/fake_driver/driver.h"

void *object_create(VkDevice device, size_t size, const char *made_by)
{
    struct object *object = zeroed(size);
    object->made_by = made_by;
    pthread_mutex_lock(&device->lock);
    if (!ARRAY_PUSH(&device->objects, object))
        abort();
    pthread_mutex_unlock(&device->lock);
    return object;
}

void object_destroy(VkDevice device, struct object *object)
{
    if (!object)
        return;
    pthread_mutex_lock(&device->lock);
    if (object->destroyed)
        violation(object->made_by, "its object is destroyed twice");
    if (object->pending_uses)
        violation(object->made_by, "its object is destroyed while the GPU may use it");
    object->destroyed = true;
    if (!object->pending_uses) {
        free(object->owned);
        object->owned = NULL;
    }
    pthread_mutex_unlock(&device->lock);
}

#define DESTROYER(command, type)                                                                 \
    COMMAND(void, command, VkDevice device, type handle, const VkAllocationCallbacks *allocator) \
    {                                                                                            \
        object_destroy(device, OBJECT(object, handle));                                          \
    }

#define PLAIN_OBJECT(name)                                                               \
    COMMAND(VkResult, vkCreate##name, VkDevice device, const Vk##name##CreateInfo *info, \
            const VkAllocationCallbacks *allocator, Vk##name *out)                       \
    {                                                                                    \
        *out = HANDLE(Vk##name, object_create(device, sizeof(struct object), __func__)); \
        return VK_SUCCESS;                                                               \
    }                                                                                    \
    DESTROYER(vkDestroy##name, Vk##name)

PLAIN_OBJECT(Image)
PLAIN_OBJECT(ImageView)
PLAIN_OBJECT(Framebuffer)
PLAIN_OBJECT(ShaderModule)
PLAIN_OBJECT(PipelineLayout)
PLAIN_OBJECT(DescriptorSetLayout)
PLAIN_OBJECT(DescriptorPool)

DESTROYER(vkFreeMemory, VkDeviceMemory)
DESTROYER(vkDestroyBuffer, VkBuffer)
DESTROYER(vkDestroyRenderPass, VkRenderPass)
DESTROYER(vkDestroyPipeline, VkPipeline)
DESTROYER(vkDestroyQueryPool, VkQueryPool)
DESTROYER(vkDestroyFence, VkFence)
DESTROYER(vkDestroySemaphore, VkSemaphore)
DESTROYER(vkDestroyEvent, VkEvent)
DESTROYER(vkDestroyPipelineCache, VkPipelineCache)

static _Alignas(4096) uint8_t doomed[4 << 20];

static void *take_doomed(size_t size)
{
    static atomic_size_t used;
    size = (size + 63) / 64 * 64;
    size_t place = atomic_fetch_add_explicit(&used, size, memory_order_relaxed);
    if (place + size > sizeof doomed)
        abort();
    return doomed + place;
}

void objects_take_memory_away(void)
{
    if (mprotect(doomed, sizeof doomed, PROT_NONE) != 0)
        abort();
}

COMMAND(VkResult, vkAllocateMemory, VkDevice device, const VkMemoryAllocateInfo *info,
        const VkAllocationCallbacks *allocator, VkDeviceMemory *out)
{
    MAY_FAIL();
    struct memory *memory = object_create(device, sizeof *memory, __func__);
    memory->bytes = config.unmap_at_exit ? take_doomed(info->allocationSize)
                                         : (memory->object.owned = zeroed(info->allocationSize));
    memory->mappable = info->memoryTypeIndex > 0;
    *out = HANDLE(VkDeviceMemory, memory);
    return VK_SUCCESS;
}

COMMAND(VkResult, vkMapMemory, VkDevice device, VkDeviceMemory handle, VkDeviceSize offset,
        VkDeviceSize size, VkMemoryMapFlags flags, void **bytes)
{
    MAY_FAIL();
    const struct memory *memory = OBJECT(memory, handle);
    RULE(memory->mappable, "the memory is not visible to the host");
    *bytes = memory->bytes + offset;
    return VK_SUCCESS;
}

COMMAND(void, vkUnmapMemory, VkDevice device, VkDeviceMemory memory)
{
}

COMMAND(VkResult, vkInvalidateMappedMemoryRanges, VkDevice device, uint32_t count,
        const VkMappedMemoryRange *ranges)
{
    return VK_SUCCESS;
}

COMMAND(VkResult, vkCreateBuffer, VkDevice device, const VkBufferCreateInfo *info,
        const VkAllocationCallbacks *allocator, VkBuffer *out)
{
    MAY_FAIL();
    struct buffer *buffer = object_create(device, sizeof *buffer, __func__);
    buffer->size = info->size;
    *out = HANDLE(VkBuffer, buffer);
    return VK_SUCCESS;
}

COMMAND(void, vkGetBufferMemoryRequirements, VkDevice device, VkBuffer buffer,
        VkMemoryRequirements *needs)
{
    *needs = (VkMemoryRequirements){OBJECT(buffer, buffer)->size, 16, 0x7};
}

COMMAND(VkResult, vkBindBufferMemory, VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
        VkDeviceSize offset)
{
    MAY_FAIL();
    OBJECT(buffer, buffer)->bytes = OBJECT(memory, memory)->bytes + offset;
    return VK_SUCCESS;
}

COMMAND(void, vkGetImageMemoryRequirements, VkDevice device, VkImage image,
        VkMemoryRequirements *needs)
{
    *needs = (VkMemoryRequirements){16, 16, 0x1};
}

COMMAND(VkResult, vkBindImageMemory, VkDevice device, VkImage image, VkDeviceMemory memory,
        VkDeviceSize offset)
{
    return VK_SUCCESS;
}

COMMAND(VkResult, vkCreateRenderPass, VkDevice device, const VkRenderPassCreateInfo *info,
        const VkAllocationCallbacks *allocator, VkRenderPass *out)
{
    const VkRenderPassMultiviewCreateInfo *multiview =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    struct render_pass *pass = object_create(device, sizeof *pass, __func__);
    pass->view_mask = multiview ? multiview->pViewMasks[0] : 0;
    *out = HANDLE(VkRenderPass, pass);
    return VK_SUCCESS;
}

COMMAND(VkResult, vkAllocateDescriptorSets, VkDevice device,
        const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *out)
{
    for (uint32_t i = 0; i < info->descriptorSetCount; i++)
        out[i] = HANDLE(VkDescriptorSet, OBJECT(object, info->descriptorPool));
    return VK_SUCCESS;
}

COMMAND(void, vkUpdateDescriptorSets, VkDevice device, uint32_t write_count,
        const VkWriteDescriptorSet *writes, uint32_t copy_count, const VkCopyDescriptorSet *copies)
{
}
