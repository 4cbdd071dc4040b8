/* --shader-stats: what VK_KHR_pipeline_executable_properties says of a pipeline. */
#pragma once

#include "layer/dispatch/device.h"

/* For one that was created with the flag to capture them. `id` is its number in the capture. */
void pipeline_statistics_record(const struct device *device, VkPipeline handle, uint32_t id);
