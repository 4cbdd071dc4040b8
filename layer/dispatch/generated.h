/* What layer/gen/vulkan_wrappers.py makes from vk.xml. */
#pragma once

#include "layer/generated/dispatch.h"
#include "runtime/calls/command.h"

extern const struct command vulkan_commands[];
extern const size_t vulkan_command_count;

/* Every device-level command that this build knows, sorted by name. */
struct device_function {
    const char *name;
    PFN_vkVoidFunction wrapper; /* NULL if the layer leaves it alone */
    size_t offset;              /* in struct device_dispatch */
    bool from_instance_extension;
    enum stage stage; /* STAGE_APP if it is not timed */
};

extern const struct device_function device_functions[];
extern const size_t device_function_count;

/* Of a structure in the chain of a new device or pipeline, a submit or a present, or 0 if it is
 * unknown. */
size_t chained_structure_size(VkStructureType type);

struct format_info {
    const char *name;
    uint8_t block[3]; /* texels */
    uint8_t block_bytes;
    uint8_t depth_bytes;
    uint8_t plane_bytes[3];
};

const struct format_info *format_info_of(VkFormat format);
