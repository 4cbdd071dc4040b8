#include "cli/doctor/probe/vulkan_loader.h"

VkInstance vulkan_instance;

static PFN_vkGetInstanceProcAddr look_up;

PFN_vkVoidFunction vulkan_command(const char *name)
{
    PFN_vkVoidFunction command = look_up(vulkan_instance, name);
    if (!command)
        give_up("%s does not exist", name);
    return command;
}

void vulkan_check(const char *name, VkResult result)
{
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        give_up("no Vulkan driver works");
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        give_up("a layer that is asked for is not installed");
    if (result < 0)
        give_up("%s returned %d", name, result);
}

uint32_t vulkan_open_loader(void)
{
    look_up = (PFN_vkGetInstanceProcAddr)find_symbol(open_library(vulkan_loader_name),
                                                     "vkGetInstanceProcAddr");
    uint32_t version = VK_API_VERSION_1_0;
    if (look_up(NULL, "vkEnumerateInstanceVersion"))
        TRY(vkEnumerateInstanceVersion, &version);
    return version;
}

uint32_t vulkan_find_devices(uint32_t loader_version, VkPhysicalDevice devices[MAX_DEVICES])
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = MIN(loader_version, VK_API_VERSION_1_1)};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkInstance created = NULL;
    TRY(vkCreateInstance, &info, NULL, &created);
    vulkan_instance = created;

    uint32_t count = MAX_DEVICES;
    if (CALL(vkEnumeratePhysicalDevices, vulkan_instance, &count, devices) < 0 || count == 0)
        give_up("no Vulkan driver has a device");
    return count;
}

VkPhysicalDevice vulkan_find_device(unsigned index)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    if (index >= vulkan_find_devices(vulkan_open_loader(), devices))
        give_up("it has gone");
    return devices[index];
}

VkDevice vulkan_create_device(VkPhysicalDevice physical, uint32_t family)
{
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = family, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    VkDevice device;
    TRY(vkCreateDevice, physical, &info, NULL, &device);
    return device;
}
