/* What the layer adds to the program's request for a device, in copies of its structures. */
#pragma once

#include "common/util/arena.h"
#include "layer/dispatch/instance.h"

struct device_request {
    VkDeviceCreateInfo info; /* holds only until `copies` is cleared */
    bool has_statistics;
    const char *calibration_command; /* NULL if the device cannot calibrate */
    const char *hidden_command;      /* of an extension that only the layer enabled */

    VkPhysicalDeviceFeatures features;
    struct arena copies;
};

/* Starts as the program's own request. */
void device_request_init(struct device_request *request, const VkDeviceCreateInfo *info);
void device_request_calibration(struct device_request *request, const struct instance *instance,
                                VkPhysicalDevice physical, uint32_t device_api_version);
void device_request_statistics(struct device_request *request, const struct instance *instance,
                               VkPhysicalDevice physical);
