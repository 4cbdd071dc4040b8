/* Tells the sensors which GPU is at work, and reads the one that Vulkan has: the memory budget. */
#pragma once

#include "layer/dispatch/device.h"

/* At submits and presents. It calls the driver once a second. */
void device_sensors_update(struct device *device, uint64_t now_ns);
