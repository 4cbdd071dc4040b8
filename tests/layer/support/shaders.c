#include "tests/layer/support/shaders.h"

#include "heavy.frag.h"
#include "light.frag.h"
#include "scramble.comp.h"
#include "spilling.comp.h"
#include "triangle.vert.h"

static const struct {
    VkShaderStageFlagBits stage;
    const uint32_t *code;
    size_t size;
} shaders[] = {
    [SHADER_TRIANGLE] = {VK_SHADER_STAGE_VERTEX_BIT, triangle_vert, sizeof triangle_vert},
    [SHADER_LIGHT] = {VK_SHADER_STAGE_FRAGMENT_BIT, light_frag, sizeof light_frag},
    [SHADER_HEAVY] = {VK_SHADER_STAGE_FRAGMENT_BIT, heavy_frag, sizeof heavy_frag},
    [SHADER_SCRAMBLE] = {VK_SHADER_STAGE_COMPUTE_BIT, scramble_comp, sizeof scramble_comp},
    [SHADER_SPILLING] = {VK_SHADER_STAGE_COMPUTE_BIT, spilling_comp, sizeof spilling_comp},
};

VkPipelineShaderStageCreateInfo shader_stage_create(const struct gpu *gpu, enum shader shader)
{
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = shaders[shader].size,
                                     .pCode = shaders[shader].code};
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = shaders[shader].stage, .pName = "main"};
    VK_OK(vkCreateShaderModule, gpu->device, &info, NULL, &stage.module);
    return stage;
}
