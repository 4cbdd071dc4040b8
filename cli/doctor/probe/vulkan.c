#include "cli/doctor/probe/vulkan_loader.h"

enum {
    MAX_LAYERS = 128
};

void probe_vulkan_devices(void)
{
    uint32_t version = vulkan_open_loader();
    say("loader", "%u.%u.%u", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
        VK_API_VERSION_PATCH(version));

    static VkLayerProperties layers[MAX_LAYERS];
    uint32_t layer_count = MAX_LAYERS;
    TRY(vkEnumerateInstanceLayerProperties, &layer_count, layers);
    for (uint32_t i = 0; i < layer_count; i++)
        say("layer", "%s", layers[i].layerName);

    VkPhysicalDevice devices[MAX_DEVICES];
    for (uint32_t i = 0, count = vulkan_find_devices(version, devices); i < count; i++) {
        VkPhysicalDeviceProperties properties;
        CALL(vkGetPhysicalDeviceProperties, devices[i], &properties);
        say("device", "%s", properties.deviceName);
        if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
            say("hardware", "%u", i);
    }
    CALL(vkDestroyInstance, vulkan_instance, NULL);
}

static void say_active_layers(VkPhysicalDevice physical)
{
    static VkLayerProperties layers[MAX_LAYERS];
    uint32_t count = MAX_LAYERS;
    TRY(vkEnumerateDeviceLayerProperties, physical, &count, layers);
    for (uint32_t i = 0; i < count; i++)
        say("active_layer", "%s", layers[i].layerName);
}

/* Returns the first family that draws or computes. */
static uint32_t say_families(VkPhysicalDevice physical)
{
    VkPhysicalDeviceProperties properties;
    CALL(vkGetPhysicalDeviceProperties, physical, &properties);
    say("period_ns", "%.4g", properties.limits.timestampPeriod);

    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES, chosen = MAX_FAMILIES;
    CALL(vkGetPhysicalDeviceQueueFamilyProperties, physical, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        VkQueueFlags flags = families[i].queueFlags;
        say("timestamp_bits", "%s %u",
            flags & VK_QUEUE_GRAPHICS_BIT   ? "graphics"
            : flags & VK_QUEUE_COMPUTE_BIT  ? "compute"
            : flags & VK_QUEUE_TRANSFER_BIT ? "transfer"
                                            : "other",
            families[i].timestampValidBits);
        if (flags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT))
            chosen = MIN(chosen, i);
    }
    if (chosen == MAX_FAMILIES)
        give_up("it has no queue for graphics or compute");
    return chosen;
}

static void fill(VkDevice device, uint32_t family, VkBuffer buffer)
{
    VkCommandPool pool;
    VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = family};
    TRY(vkCreateCommandPool, device, &pool_info, NULL, &pool);
    VkCommandBuffer commands;
    VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandPool = pool, .commandBufferCount = 1};
    TRY(vkAllocateCommandBuffers, device, &allocation, &commands);
    TRY(vkBeginCommandBuffer, commands,
        &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
    CALL(vkCmdFillBuffer, commands, buffer, 0, VK_WHOLE_SIZE, 0);
    TRY(vkEndCommandBuffer, commands);

    VkQueue queue;
    CALL(vkGetDeviceQueue, device, family, 0, &queue);
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    TRY(vkQueueSubmit, queue, 1, &submit, VK_NULL_HANDLE);
    TRY(vkQueueWaitIdle, queue);
    CALL(vkDestroyCommandPool, device, pool, NULL);
}

static void fill_a_buffer(VkDevice device, uint32_t family)
{
    VkBuffer buffer;
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 1 << 20,
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    TRY(vkCreateBuffer, device, &info, NULL, &buffer);
    VkMemoryRequirements needs;
    CALL(vkGetBufferMemoryRequirements, device, buffer, &needs);
    VkDeviceMemory memory;
    VkMemoryAllocateInfo allocation = {
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size,
        .memoryTypeIndex = (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
    TRY(vkAllocateMemory, device, &allocation, NULL, &memory);
    TRY(vkBindBufferMemory, device, buffer, memory, 0);

    fill(device, family, buffer);
    CALL(vkDestroyBuffer, device, buffer, NULL);
    CALL(vkFreeMemory, device, memory, NULL);
}

void probe_vulkan(unsigned device_index)
{
    VkPhysicalDevice physical = vulkan_find_device(device_index);
    say_active_layers(physical);

    uint32_t family = say_families(physical);
    VkDevice device = vulkan_create_device(physical, family);
    fill_a_buffer(device, family);
    CALL(vkDestroyDevice, device, NULL);
    CALL(vkDestroyInstance, vulkan_instance, NULL);
}
