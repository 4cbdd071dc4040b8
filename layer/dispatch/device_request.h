/* What the layer adds to the program's request for a device, in copies of its structures. */
#pragma once

#include "common/util/arena.h"
#include "layer/dispatch/instance.h"

enum {
    MAX_HIDDEN_COMMANDS = 8
};

/* What the device has for the layer, whoever has enabled it. */
struct device_abilities {
    bool statistics;
    bool hardware_counters;
    bool creation_feedback;
    bool shader_statistics;
    bool memory_budget;
    bool present_wait;
    bool program_has_present_ids;
    const char *calibration_command; /* NULL if the device cannot calibrate */

    /* Of the extensions that only the layer has enabled. */
    uint32_t hidden_count;
    const char *hidden_commands[MAX_HIDDEN_COMMANDS];
};

struct device_request {
    VkDeviceCreateInfo info;
    struct device_abilities abilities;
    bool is_changed;

    const struct instance *instance;
    VkPhysicalDevice physical;
    const VkPhysicalDeviceProperties *properties;
    VkExtensionProperties *offered;
    uint32_t offered_count;
    VkPhysicalDeviceFeatures features;
    struct arena copies;
};

/* The program's request with all that the settings ask for. NULL when out of memory. */
struct device_request *device_request_create(const VkDeviceCreateInfo *info,
                                             const struct instance *instance,
                                             VkPhysicalDevice physical,
                                             const VkPhysicalDeviceProperties *properties);
void device_request_destroy(struct device_request *request);

bool device_abilities_hide(const struct device_abilities *abilities, const char *command);
