/* Single draws: their GPU time, their statistics and their cost on the CPU. */
#include <inttypes.h>

#include "tests/layer/scenarios/scenario.h"

/* Light and heavy draws in turn, on a target of one tile. "heavy_first" swaps them. */
SCENARIO(alternating_draws)
{
    struct scene scene;
    scene_init(&scene, (struct gpu_options){0},
               (struct canvas_options){.size = scenario_has("large") ? 256 : 64});
    VkPipeline pipelines[] = {scene.canvas.light,
                              canvas_pipeline_create(&scene.canvas, CANVAS_HEAVY, 0)};
    for (int round = 0; round < 10; round++) {
        VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
        canvas_begin(&scene.canvas, commands, 0);
        for (int i = 0; i < 6; i++) {
            canvas_fill(&scene.canvas, commands, pipelines[(i + scenario_has("heavy_first")) % 2],
                        scenario_has("large") ? 100 : 1500);
        }
        canvas_end(&scene.canvas, commands);
        commands_run(&scene.gpu, commands);
    }
    VK(vkDestroyPipeline, scene.gpu.device, pipelines[1], NULL);
    scene_finish(&scene);
}

/*
 * Four times: a pass of 3 triangles that each cover the 64x64 target, a pass of 5 that lie outside
 * it, and 2 groups of 64 invocations. With "own_query" the program counts the first pass itself.
 */
SCENARIO(known_geometry)
{
    bool own = scenario_has("own_query");
    struct scene scene;
    VkPhysicalDeviceFeatures features = {.pipelineStatisticsQuery = true};
    scene_init(&scene, (struct gpu_options){.core_features = own ? &features : NULL},
               (struct canvas_options){0});
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  NULL,
                                  0,
                                  VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                  1,
                                  VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT |
                                      VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT};
    VkQueryPool pool = VK_NULL_HANDLE;
    for (int round = 0; round < 4; round++) {
        /* Late, so that a profiler's own queries are already at work. */
        if (own && round == 1)
            VK_OK(vkCreateQueryPool, scene.gpu.device, &info, NULL, &pool);
        VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
        if (pool) {
            VK(vkCmdResetQueryPool, commands, pool, 0, 1);
            VK(vkCmdBeginQuery, commands, pool, 0, 0);
        }
        canvas_pass(&scene.canvas, commands, "covered", 3);
        if (pool)
            VK(vkCmdEndQuery, commands, pool, 0);

        struct constants outside = {{2, 2}};
        label_begin(&scene.gpu, commands, "outside");
        canvas_begin(&scene.canvas, commands, 0);
        VK(vkCmdPushConstants, commands, scene.gpu.layout, GRAPHICS_STAGES, 0, sizeof outside,
           &outside);
        VK(vkCmdDraw, commands, 15, 1, 0, 0);
        canvas_end(&scene.canvas, commands);
        label_end(&scene.gpu, commands);
        kernel_dispatch(&scene.kernel, commands, "blur");
        commands_run(&scene.gpu, commands);

        if (pool) {
            uint64_t counts[2];
            VK_OK(vkGetQueryPoolResults, scene.gpu.device, pool, 0, 1, sizeof counts, counts,
                  sizeof counts, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
            fact("own_vertices", "%" PRIu64, counts[0]);
            fact("own_fragments", "%" PRIu64, counts[1]);
        }
    }
    VK(vkDestroyQueryPool, scene.gpu.device, pool, NULL);
    scene_finish(&scene);
}

/* Pushes constants for all stages before any pipeline is bound, as engines with one layout do. */
SCENARIO(constants_for_all_stages)
{
    struct scene scene;
    scene_init_default(&scene);
    VkPipelineLayout layout = pipeline_layout_create(&scene.gpu, VK_SHADER_STAGE_ALL);
    struct constants constants = {0};
    for (int round = 0; round < 2; round++) {
        VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
        VK(vkCmdPushConstants, commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof constants,
           &constants);
        if (round == 0)
            canvas_pass(&scene.canvas, commands, "scene", 1);
        else
            kernel_dispatch(&scene.kernel, commands, "blur");
        commands_run(&scene.gpu, commands);
    }
    VK(vkDestroyPipelineLayout, scene.gpu.device, layout, NULL);
    scene_finish(&scene);
}

/* Passes of 50,000 draws, or with "few" of 500. */
SCENARIO(many_draws)
{
    struct scene scene;
    scene_init_default(&scene);
    VkCommandBuffer commands = commands_allocate(&scene.gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    for (int round = 0; round < 4; round++) {
        commands_begin(commands, 0);
        canvas_pass(&scene.canvas, commands, "scene", scenario_has("few") ? 500 : 50000);
        commands_run(&scene.gpu, commands);
    }
    scene_finish(&scene);
}

/* Records draws with their binds for five seconds, or with "briefly" for one and a half. */
SCENARIO(busy_recording)
{
    struct scene scene;
    scene_init_default(&scene);
    VkCommandBuffer commands = commands_allocate(&scene.gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    uint64_t end = monotonic_ns() + (scenario_has("briefly") ? 1500 : 5000) * NS_PER_MS;
    while (monotonic_ns() < end) {
        commands_begin(commands, 0);
        canvas_begin(&scene.canvas, commands, 0);
        for (int i = 0; i < 500; i++) {
            VK(vkCmdBindDescriptorSets, commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene.gpu.layout,
               0, 1, &scene.kernel.set, 0, NULL);
            canvas_draw(&scene.canvas, commands, 1);
        }
        canvas_end(&scene.canvas, commands);
        commands_end(commands);
    }
    scene_finish(&scene);
}
