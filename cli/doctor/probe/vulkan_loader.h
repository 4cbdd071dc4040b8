/* Calls Vulkan without linking to it. The functions give up where they fail. */
#pragma once

#define VK_NO_PROTOTYPES
#include <stddef.h>
#include <vulkan/vulkan_core.h>

#include "cli/doctor/probe/probe.h"

enum {
    MAX_DEVICES = 16,
    MAX_FAMILIES = 32,
};

/* Each place looks its command up once, so that the search is no part of a frame. */
#define CALL(name, ...)                                    \
    ({                                                     \
        static PFN_##name function_;                       \
        if (!function_)                                    \
            function_ = (PFN_##name)vulkan_command(#name); \
        function_;                                         \
    })(__VA_ARGS__)
#define TRY(name, ...) vulkan_check(#name, CALL(name, __VA_ARGS__))

extern VkInstance vulkan_instance;

PFN_vkVoidFunction vulkan_command(const char *name);
void vulkan_check(const char *name, VkResult result);

/* Returns the loader's version. */
uint32_t vulkan_open_loader(void);

/* Creates the instance, and returns the number of devices. */
uint32_t vulkan_find_devices(uint32_t loader_version, VkPhysicalDevice devices[MAX_DEVICES]);

/* Does both of those. */
VkPhysicalDevice vulkan_find_device(unsigned index);

/* With one queue. */
VkDevice vulkan_create_device(VkPhysicalDevice physical, uint32_t family);
