/* The shaders in ../shaders. */
#pragma once

#include "tests/layer/support/gpu.h"

enum shader {
    SHADER_TRIANGLE,
    SHADER_LIGHT,
    SHADER_HEAVY,
    SHADER_SCRAMBLE,
    SHADER_SPILLING,
};

/* The caller destroys the stage's module. */
VkPipelineShaderStageCreateInfo shader_stage_create(const struct gpu *gpu, enum shader shader);
