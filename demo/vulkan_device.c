#include "demo/vulkan_device.h"

#include <SDL_vulkan.h>

void device_check(VkResult result, const char *call)
{
    if (result < 0)
        fail("%.*s failed with VkResult %d", (int)strcspn(call, "("), call, result);
}

static bool instance_offers(const char *extension)
{
    VkExtensionProperties offered[128];
    uint32_t count = COUNT_OF(offered);
    CHECK(vkEnumerateInstanceExtensionProperties(NULL, &count, offered));
    while (count > 0 && strcmp(offered[count - 1].extensionName, extension) != 0)
        count--;
    return count > 0;
}

static void create_instance(struct device *device, SDL_Window *window)
{
    if (volkInitialize() != VK_SUCCESS)
        fail("cannot load the Vulkan loader, libvulkan.so.1");
    const char *extensions[8];
    unsigned count = window ? COUNT_OF(extensions) - 2 : 0;
    if (window && !SDL_Vulkan_GetInstanceExtensions(window, &count, extensions))
        fail("cannot use Vulkan in this window: %s", SDL_GetError());
    device->has_labels = instance_offers(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    if (device->has_labels)
        extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    /* In Vulkan 1.0, drawprof needs it to read the GPU's clock beside the CPU's. */
    if (instance_offers(VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME))
        extensions[count++] = VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME;

    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application, .enabledExtensionCount = count,
                                 .ppEnabledExtensionNames = extensions};
    CHECK(vkCreateInstance(&info, NULL, &device->instance));
    volkLoadInstance(device->instance);
    if (window && !SDL_Vulkan_CreateSurface(window, device->instance, &device->surface))
        fail("cannot create a Vulkan surface: %s", SDL_GetError());
}

static bool choose_family(struct device *device)
{
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (device->family = 0; device->family < count; device->family++) {
        VkBool32 presents = true;
        if (device->surface) {
            CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(device->physical, device->family,
                                                       device->surface, &presents));
        }
        if (presents && (families[device->family].queueFlags & wanted) == wanted)
            return true;
    }
    return false;
}

static void choose_physical_device(struct device *device)
{
    VkPhysicalDevice candidates[16];
    uint32_t count = COUNT_OF(candidates);
    CHECK(vkEnumeratePhysicalDevices(device->instance, &count, candidates));
    for (uint32_t i = 0; i < count; i++) {
        device->physical = candidates[i];
        if (choose_family(device))
            return;
    }
    fail("no Vulkan device can draw here");
}

static void require(bool exists, const char *command)
{
    if (!exists)
        fail("the Vulkan driver lacks %s", command);
}

void device_init(struct device *device, SDL_Window *window)
{
    *device = (struct device){0};
    create_instance(device, window);
    choose_physical_device(device);

    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = device->family, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = window ? 1 : 0,
        .ppEnabledExtensionNames = (const char *[]){VK_KHR_SWAPCHAIN_EXTENSION_NAME},
    };
    CHECK(vkCreateDevice(device->physical, &info, NULL, &device->handle));
    volkLoadDevice(device->handle);
#define REQUIRE(command) require((command) != NULL, #command);
#include "demo/required_commands.inc"
#undef REQUIRE
    vkGetDeviceQueue(device->handle, device->family, 0, &device->queue);
}

void device_finish(struct device *device)
{
    vkDestroyDevice(device->handle, NULL);
    if (device->surface)
        vkDestroySurfaceKHR(device->instance, device->surface, NULL);
    vkDestroyInstance(device->instance, NULL);
}

void device_begin_label(const struct device *device, VkCommandBuffer commands, const char *label)
{
    VkDebugUtilsLabelEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, NULL, label};
    if (device->has_labels)
        vkCmdBeginDebugUtilsLabelEXT(commands, &info);
}

void device_end_label(const struct device *device, VkCommandBuffer commands)
{
    if (device->has_labels)
        vkCmdEndDebugUtilsLabelEXT(commands);
}

void device_name_pipeline(const struct device *device, VkPipeline pipeline, const char *name)
{
    VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                          VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline, name};
    if (device->has_labels)
        CHECK(vkSetDebugUtilsObjectNameEXT(device->handle, &info));
}

VkSemaphore device_create_semaphore(const struct device *device)
{
    VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore;
    CHECK(vkCreateSemaphore(device->handle, &info, NULL, &semaphore));
    return semaphore;
}

static VkDeviceMemory allocate(const struct device *device, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties heaps;
    vkGetPhysicalDeviceMemoryProperties(device->physical, &heaps);
    for (uint32_t type = 0; type < heaps.memoryTypeCount; type++) {
        if (needs.memoryTypeBits & 1U << type &&
            (heaps.memoryTypes[type].propertyFlags & flags) == flags) {
            VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                         type};
            VkDeviceMemory memory;
            CHECK(vkAllocateMemory(device->handle, &info, NULL, &memory));
            return memory;
        }
    }
    fail("the Vulkan device has no suitable type of memory");
}

void picture_init(struct picture *picture, const struct device *device, VkExtent2D size,
                  VkImageUsageFlags usage)
{
    *picture = (struct picture){.size = size};
    VkImageCreateInfo image = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = PICTURE_FORMAT,
        .extent = {size.width, size.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    CHECK(vkCreateImage(device->handle, &image, NULL, &picture->image));

    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device->handle, picture->image, &needs);
    picture->memory = allocate(device, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CHECK(vkBindImageMemory(device->handle, picture->image, picture->memory, 0));

    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = picture->image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = PICTURE_FORMAT,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    CHECK(vkCreateImageView(device->handle, &view, NULL, &picture->view));
}

void picture_finish(struct picture *picture, const struct device *device)
{
    vkDestroyImageView(device->handle, picture->view, NULL);
    vkDestroyImage(device->handle, picture->image, NULL);
    vkFreeMemory(device->handle, picture->memory, NULL);
}

void picture_barrier(struct picture *picture, VkCommandBuffer commands, VkImageLayout layout)
{
    VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = picture->layout,
        .newLayout = layout,
        .image = picture->image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    picture->layout = layout;
}

void staging_buffer_init(struct staging_buffer *buffer, const struct device *device,
                         VkDeviceSize size)
{
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
    CHECK(vkCreateBuffer(device->handle, &info, NULL, &buffer->handle));

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, buffer->handle, &needs);
    buffer->memory = allocate(
        device, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(device->handle, buffer->handle, buffer->memory, 0));
    CHECK(vkMapMemory(device->handle, buffer->memory, 0, size, 0, &buffer->bytes));
}

void staging_buffer_finish(struct staging_buffer *buffer, const struct device *device)
{
    vkDestroyBuffer(device->handle, buffer->handle, NULL);
    vkFreeMemory(device->handle, buffer->memory, NULL);
}
