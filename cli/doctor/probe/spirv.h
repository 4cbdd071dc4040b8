/* The shaders of the Vulkan renderer. The fragment shader's push constant is its `rounds`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct spirv {
    const uint32_t *words;
    size_t bytes;
};

extern const struct spirv vertex_spirv, fragment_spirv;
