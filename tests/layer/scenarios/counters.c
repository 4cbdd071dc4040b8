/* For hardware counters, shaders, sensors and display times. */
#include <stdlib.h>

#include "tests/layer/scenarios/scenario.h"
#include "tests/layer/support/shaders.h"
#include "tests/layer/support/window.h"

static void record_pass(struct canvas *canvas, VkCommandBuffer commands, const char *label,
                        uint32_t us)
{
    label_begin(canvas->gpu, commands, label);
    canvas_begin(canvas, commands, 0);
    canvas_fill(canvas, commands, canvas->light, us);
    canvas_end(canvas, commands);
    label_end(canvas->gpu, commands);
}

static VkPipeline compile(const struct gpu *gpu, enum shader shader, VkPipelineCache cache,
                          const char *name)
{
    VkPipelineCreationFeedback whole = {0}, stage;
    VkPipelineCreationFeedbackCreateInfo feedback = {
        VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, NULL, &whole, 1, &stage};
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        scenario_has("own_feedback") ? &feedback : NULL,
                                        .stage = shader_stage_create(gpu, shader),
                                        .layout = gpu->compute_layout};
    VkPipeline pipeline;
    VK_OK(vkCreateComputePipelines, gpu->device, cache, 1, &info, NULL, &pipeline);
    REQUIRE(info.flags == 0 &&
            (!info.pNext || whole.flags & VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT));
    VK(vkDestroyShaderModule, gpu->device, info.stage.module, NULL);
    gpu_name(gpu, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline, name);
    return pipeline;
}

/* One pipeline twice with a cache, as "cold" and "warm". */
static void compile_twice(const struct gpu *gpu, enum shader shader)
{
    VkPipelineCache cache;
    VK_OK(vkCreatePipelineCache, gpu->device,
          &(VkPipelineCacheCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO}, NULL, &cache);
    VK(vkDestroyPipeline, gpu->device, compile(gpu, shader, cache, "cold"), NULL);
    VK(vkDestroyPipeline, gpu->device, compile(gpu, shader, cache, "warm"), NULL);
    VK(vkDestroyPipelineCache, gpu->device, cache, NULL);
}

/* It records no command, so it also runs on a driver without a GPU. */
SCENARIO(only_compiles)
{
    struct gpu gpu;
    gpu_init(&gpu, (struct gpu_options){0});
    compile_twice(&gpu, SHADER_SPILLING);
    VK(vkDestroyPipeline, gpu.device, compile(&gpu, SHADER_SCRAMBLE, VK_NULL_HANDLE, "small"),
       NULL);
    gpu_finish(&gpu);
}

static void say_visible_commands(const struct gpu *gpu)
{
    static const char *const names[] = {"vkAcquireProfilingLockKHR", "vkWaitForPresentKHR",
                                        "vkGetPipelineExecutableStatisticsKHR"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (vkGetDeviceProcAddr(gpu->device, names[i]))
            fact("visible", "%s", names[i]);
    }
}

/*
 * 60 frames. Each has a pass "heavy" of 4 ms and two "light" of 0.5 ms, with
 * three vertices each. Other words: "late" makes every tenth heavy pass take 24 ms; "compiles"
 * compiles in frame 40; "recreates" replaces the swapchain now and then.
 */
SCENARIO(counted_frames)
{
    VkPhysicalDevicePresentIdFeaturesKHR id_feature = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRESENT_ID_FEATURES_KHR, NULL, VK_TRUE};
    struct gpu_options options = {.windows = true};
    if (scenario_has("own_ids"))
        options = (struct gpu_options){.windows = true,
                                       .extension = VK_KHR_PRESENT_ID_EXTENSION_NAME,
                                       .more_features = &id_feature};
    if (scenario_has("own_counters"))
        options.extension = VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME;
    struct scene scene;
    struct window window;
    scene_init(&scene, options, (struct canvas_options){0});
    window_init_fake(&window, &scene.gpu,
                     scenario_has("mailbox") ? VK_PRESENT_MODE_MAILBOX_KHR
                                             : VK_PRESENT_MODE_FIFO_KHR);
    say_visible_commands(&scene.gpu);

    for (uint32_t frame = 0; frame < 60; frame++) {
        if (frame == 40 && scenario_has("compiles"))
            compile_twice(&scene.gpu, SHADER_SCRAMBLE);
        if (frame % 10 == 9 && scenario_has("recreates"))
            window_recreate(&window, frame % 20 == 9);
        VkCommandBuffer commands = window_begin_frame(&window);
        record_pass(&scene.canvas, commands, "heavy",
                    frame % 10 == 5 && scenario_has("late") ? 24000 : 4000);
        for (int i = 0; i < 2; i++)
            record_pass(&scene.canvas, commands, "light", 500);
        window_submit_frame(&window, &scene.canvas);
        VkPresentIdKHR ids = {VK_STRUCTURE_TYPE_PRESENT_ID_KHR, NULL, 1,
                              &(uint64_t){1000 + 7 * frame}};
        window.present_chain = scenario_has("own_ids") ? &ids : NULL;
        window_present(&window, 1);
    }
    if (scenario_has("exits"))
        exit(0);
    window_finish(&window);
    scene_finish(&scene);
}
