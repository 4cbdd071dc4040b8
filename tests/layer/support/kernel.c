#include "tests/layer/support/kernel.h"

#include "tests/layer/support/shaders.h"

static void create_descriptor_set(struct kernel *kernel)
{
    const struct gpu *gpu = kernel->gpu;
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                       .poolSizeCount = 1, .pPoolSizes = &size};
    VK_OK(vkCreateDescriptorPool, gpu->device, &pool, NULL, &kernel->pool);

    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                       kernel->pool, 1, &gpu->set_layout};
    VK_OK(vkAllocateDescriptorSets, gpu->device, &set, &kernel->set);

    VkDescriptorBufferInfo words = {kernel->words.handle, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = kernel->set,
                                  .descriptorCount = 1, .descriptorType = size.type,
                                  .pBufferInfo = &words};
    VK(vkUpdateDescriptorSets, gpu->device, 1, &write, 0, NULL);
}

void kernel_init(struct kernel *kernel, const struct gpu *gpu)
{
    kernel->gpu = gpu;
    buffer_init(&kernel->words, gpu, KERNEL_MAX_GROUPS * 64 * sizeof(uint32_t));
    create_descriptor_set(kernel);

    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = shader_stage_create(gpu, SHADER_SCRAMBLE),
                                        .layout = gpu->compute_layout};
    VK_OK(vkCreateComputePipelines, gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &kernel->pipeline);
    VK(vkDestroyShaderModule, gpu->device, info.stage.module, NULL);
    gpu_name(gpu, VK_OBJECT_TYPE_PIPELINE, (uint64_t)kernel->pipeline, "scramble");
}

void kernel_finish(struct kernel *kernel)
{
    const struct gpu *gpu = kernel->gpu;
    facts_add_pixels(kernel->words.bytes, kernel->words.size);
    VK(vkDestroyPipeline, gpu->device, kernel->pipeline, NULL);
    VK(vkDestroyDescriptorPool, gpu->device, kernel->pool, NULL);
    buffer_finish(&kernel->words, gpu);
}

void kernel_bind(const struct kernel *kernel, VkCommandBuffer commands, uint32_t rounds)
{
    VkPipelineLayout layout = kernel->gpu->compute_layout;
    struct constants constants = {.rounds = rounds};
    buffer_barrier(commands, &kernel->words);
    VK(vkCmdBindPipeline, commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline);
    VK(vkCmdBindDescriptorSets, commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
       &kernel->set, 0, NULL);
    VK(vkCmdPushConstants, commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants,
       &constants);
}

void kernel_dispatch(const struct kernel *kernel, VkCommandBuffer commands, const char *label)
{
    if (label)
        label_begin(kernel->gpu, commands, label);
    kernel_bind(kernel, commands, 1);
    VK(vkCmdDispatch, commands, 2, 1, 1);
    if (label)
        label_end(kernel->gpu, commands);
}

void kernel_shuffle(const struct kernel *kernel, VkCommandBuffer commands, const char *label)
{
    static const VkBufferCopy regions[] = {{0, 256, 64}, {256, 128, 64}};
    if (label)
        label_begin(kernel->gpu, commands, label);
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        buffer_barrier(commands, &kernel->words);
        VK(vkCmdCopyBuffer, commands, kernel->words.handle, kernel->words.handle, 1, &regions[i]);
    }
    if (label)
        label_end(kernel->gpu, commands);
}
