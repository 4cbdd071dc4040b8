/* Programs that break a rule on purpose, to show that the checks would notice. */
#include "tests/layer/scenarios/scenario.h"

SCENARIO(hazard)
{
    struct scene scene;
    scene_init_default(&scene);
    VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
    for (uint32_t value = 0; value < 2; value++)
        VK(vkCmdFillBuffer, commands, scene.kernel.words.handle, 0, 64, value);
    commands_run(&scene.gpu, commands);
    scene_finish(&scene);
}

/* The mistakes that a profiler might make with queries. For the fake driver only. */
SCENARIO(broken_rules)
{
    struct scene scene;
    scene_init(&scene, (struct gpu_options){0},
               (struct canvas_options){.dynamic = true, .view_mask = 0x5});
    VkQueryPool stamps = timestamp_pool_create(&scene.gpu, 8);
    VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
    timestamp_write(commands, stamps, 0);
    VK(vkCmdResetQueryPool, commands, stamps, 0, 8);
    VK(vkCmdCopyQueryPoolResults, commands, stamps, 0, 1, scene.kernel.words.handle, 0, 8,
       VK_QUERY_RESULT_WAIT_BIT);

    canvas_begin(&scene.canvas, commands, VK_RENDERING_SUSPENDING_BIT);
    VK(vkCmdResetQueryPool, commands, stamps, 0, 1);
    timestamp_write(commands, stamps, 7);
    canvas_end(&scene.canvas, commands);
    timestamp_write(commands, stamps, 1);
    canvas_begin(&scene.canvas, commands,
                 VK_RENDERING_RESUMING_BIT | VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    timestamp_write(commands, stamps, 2);
    canvas_end(&scene.canvas, commands);
    commands_run(&scene.gpu, commands);
    VK(vkResetQueryPool, scene.gpu.device, stamps, 0, 1);
    scene_finish(&scene);
}
