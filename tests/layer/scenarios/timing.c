/* Work whose cost the program measures for itself. */
#include "tests/layer/scenarios/scenario.h"

static void record_timed_pass(struct canvas *canvas, VkCommandBuffer commands, VkPipeline heavy,
                              const char *label, uint32_t rounds)
{
    label_begin(canvas->gpu, commands, label);
    canvas_begin(canvas, commands, 0);
    canvas_fill(canvas, commands, heavy, rounds);
    canvas_end(canvas, commands);
    label_end(canvas->gpu, commands);
}

SCENARIO(unequal_passes)
{
    struct scene scene;
    scene_init(&scene, (struct gpu_options){0}, (struct canvas_options){.size = 128});
    VkPipeline heavy = canvas_pipeline_create(&scene.canvas, CANVAS_HEAVY, 0);
    VkQueryPool stamps = timestamp_pool_create(&scene.gpu, 3);
    for (int round = 0; round < 15; round++) {
        VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
        VK(vkCmdResetQueryPool, commands, stamps, 0, 3);
        /* Keeps the start of the submission, which is slow on lavapipe, out of both passes. */
        canvas_pass(&scene.canvas, commands, "warm-up", 1);
        timestamp_write(commands, stamps, 0);
        record_timed_pass(&scene.canvas, commands, heavy, "cheap", 150);
        timestamp_write(commands, stamps, 1);
        record_timed_pass(&scene.canvas, commands, heavy, "costly", 600);
        timestamp_write(commands, stamps, 2);
        commands_run(&scene.gpu, commands);
        fact("cheap", "%f", timestamp_elapsed_ms(&scene.gpu, stamps, 0));
        fact("costly", "%f", timestamp_elapsed_ms(&scene.gpu, stamps, 1));
    }
    VK(vkDestroyQueryPool, scene.gpu.device, stamps, NULL);
    VK(vkDestroyPipeline, scene.gpu.device, heavy, NULL);
    scene_finish(&scene);
}

/* One buffer, 100 times. Only its indirect arguments change. */
SCENARIO(varying_indirect)
{
    struct scene scene;
    scene_init_default(&scene);
    struct buffer arguments;
    buffer_init(&arguments, &scene.gpu, sizeof(VkDispatchIndirectCommand));
    VkQueryPool stamps = timestamp_pool_create(&scene.gpu, 2);

    VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
    VK(vkCmdResetQueryPool, commands, stamps, 0, 2);
    kernel_bind(&scene.kernel, commands, 2000);
    timestamp_write(commands, stamps, 0);
    label_begin(&scene.gpu, commands, "indirect");
    VK(vkCmdDispatchIndirect, commands, arguments.handle, 0);
    label_end(&scene.gpu, commands);
    timestamp_write(commands, stamps, 1);
    commands_end(commands);

    for (uint32_t round = 0; round < 100; round++) {
        uint32_t groups = 4U << (round * round + round / 7) % 3 * 2;
        *(VkDispatchIndirectCommand *)arguments.bytes = (VkDispatchIndirectCommand){groups, 1, 1};
        commands_submit(&scene.gpu, &commands, 1, VK_NULL_HANDLE);
        VK_OK(vkQueueWaitIdle, scene.gpu.queue);
        fact("groups", "%u", groups);
        fact("own_ms", "%f", timestamp_elapsed_ms(&scene.gpu, stamps, 0));
    }
    VK(vkDestroyQueryPool, scene.gpu.device, stamps, NULL);
    buffer_finish(&arguments, &scene.gpu);
    scene_finish(&scene);
}

/* One call that blocks for a second and a half. */
SCENARIO(long_wait)
{
    struct scene scene;
    scene_init_default(&scene);
    VkFence never = fence_create(&scene.gpu, 0);
    uint64_t start = monotonic_ns();
    REQUIRE(VK(vkWaitForFences, scene.gpu.device, 1, &never, true, 1500 * NS_PER_MS) == VK_TIMEOUT);
    fact("waited_ms", "%f", (double)(monotonic_ns() - start) / NS_PER_MS);
    VK(vkDestroyFence, scene.gpu.device, never, NULL);
    scene_finish(&scene);
}
