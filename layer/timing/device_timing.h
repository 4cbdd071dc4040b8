/* Decides what can be measured on a new device and on each of its queue families. */
#pragma once

#include "layer/dispatch/device.h"

void device_timing_init(struct device *device, const VkDeviceCreateInfo *info);
void device_timing_finish(struct device *device);

/* Marks per-draw times as untrustworthy if this GPU renders in tiles. Call it once it has work. */
void device_timing_warn_of_tiles(const struct device *device);
