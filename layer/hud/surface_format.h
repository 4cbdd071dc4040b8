/* What a swapchain's pixels and its transform mean to the panel. */
#pragma once

#include <vulkan/vulkan_core.h>

#include "runtime/hud/placement.h"

bool surface_format_is_known(VkFormat format);

/* For a known format. */
void surface_format_palette(struct palette *palette, VkFormat format, VkColorSpaceKHR space);

/* What a shader writes to such an image, as four 16-bit channels. */
void surface_format_shader_palette(struct palette *palette, VkFormat format, VkColorSpaceKHR space,
                                   double opacity);

struct orientation surface_format_orientation(VkSurfaceTransformFlagBitsKHR transform);
