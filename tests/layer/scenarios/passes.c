/* Suspended passes, and how work gets its name. */
#include "tests/layer/scenarios/scenario.h"

#define SUSPENDING VK_RENDERING_SUSPENDING_BIT
#define RESUMING VK_RENDERING_RESUMING_BIT

static void record_piece(struct canvas *canvas, VkCommandBuffer commands, VkRenderingFlags flags)
{
    canvas_begin(canvas, commands, flags);
    canvas_draw(canvas, commands, 1);
    canvas_end(canvas, commands);
}

/* The pass "split" has three pieces in four buffers, one empty. "local" has two in one buffer. */
SCENARIO(suspended)
{
    struct scene scene;
    scene_init(&scene, (struct gpu_options){0}, (struct canvas_options){.dynamic = true});
    VkCommandBuffer buffers[4];
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i] = primary_begin(&scene.gpu, 0);

    label_begin(&scene.gpu, buffers[0], "local");
    record_piece(&scene.canvas, buffers[0], SUSPENDING);
    record_piece(&scene.canvas, buffers[0], RESUMING);
    label_end(&scene.gpu, buffers[0]);

    label_begin(&scene.gpu, buffers[0], "split");
    record_piece(&scene.canvas, buffers[0], SUSPENDING);
    record_piece(&scene.canvas, buffers[2], RESUMING | SUSPENDING);
    record_piece(&scene.canvas, buffers[3], RESUMING);
    label_end(&scene.gpu, buffers[3]);
    /* Mesa 22 crashes on a new label in a buffer that has ended another buffer's. */
    kernel_dispatch(&scene.kernel, buffers[3], NULL);

    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        commands_end(buffers[i]);
    for (int round = 0; round < 10; round++) {
        commands_submit(&scene.gpu, buffers, COUNT_OF(buffers), VK_NULL_HANDLE);
        VK_OK(vkQueueWaitIdle, scene.gpu.queue);
    }
    scene_finish(&scene);
}

/* One secondary suspends the pass and the next resumes it. */
SCENARIO(suspended_in_secondaries)
{
    struct scene scene;
    scene_init(&scene, (struct gpu_options){0}, (struct canvas_options){.dynamic = true});
    VkCommandBuffer pieces[] = {secondary_begin(&scene.gpu, 0), secondary_begin(&scene.gpu, 0)};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        record_piece(&scene.canvas, pieces[i], i == 0 ? SUSPENDING : RESUMING);
        commands_end(pieces[i]);
    }
    VkCommandBuffer primary = primary_begin(&scene.gpu, 0);
    label_begin(&scene.gpu, primary, "split");
    VK(vkCmdExecuteCommands, primary, COUNT_OF(pieces), pieces);
    label_end(&scene.gpu, primary);
    commands_run(&scene.gpu, primary);
    scene_finish(&scene);
}

static void queue_label_begin(const struct gpu *gpu, const char *label)
{
    VkDebugUtilsLabelEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, NULL, label};
    VK(vkQueueBeginDebugUtilsLabelEXT, gpu->queue, &info);
}

/* One buffer runs under no label, under one that another buffer opened, and under a queue's. */
SCENARIO(labels)
{
    struct scene scene;
    scene_init_default(&scene);
    const struct gpu *gpu = &scene.gpu;
    VkCommandBuffer work = primary_begin(gpu, SIMULTANEOUS);
    label_begin(gpu, work, "outer");
    canvas_pass(&scene.canvas, work, "inner", 1);
    kernel_dispatch(&scene.kernel, work, NULL);
    label_end(gpu, work);
    commands_end(work);

    VkCommandBuffer opens = primary_begin(gpu, 0);
    label_begin(gpu, opens, "spanning");
    commands_end(opens);
    VkCommandBuffer closes = primary_begin(gpu, 0);
    label_end(gpu, closes);
    commands_end(closes);

    VkCommandBuffer order[] = {work, opens, work, closes};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        commands_submit(gpu, &order[i], 1, VK_NULL_HANDLE);
    queue_label_begin(gpu, "queue");
    commands_submit(gpu, &work, 1, VK_NULL_HANDLE);
    VK(vkQueueEndDebugUtilsLabelEXT, gpu->queue);
    commands_submit(gpu, &work, 1, VK_NULL_HANDLE);
    scene_finish(&scene);
}

/* Five runs of four copies. A dispatch, a pass and both ends of a label divide them. */
SCENARIO(transfer_runs)
{
    struct scene scene;
    scene_init_default(&scene);
    VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
    for (int run = 0; run < 5; run++) {
        kernel_shuffle(&scene.kernel, commands, NULL);
        kernel_shuffle(&scene.kernel, commands, NULL);
        if (run == 0)
            kernel_dispatch(&scene.kernel, commands, NULL);
        else if (run == 1)
            canvas_pass(&scene.canvas, commands, NULL, 1);
        else if (run == 2)
            label_begin(&scene.gpu, commands, "named");
        else if (run == 3)
            label_end(&scene.gpu, commands);
    }
    commands_run(&scene.gpu, commands);
    scene_finish(&scene);
}

/* Labels that would break a terminal or a JSON string, and one that is far too long. */
SCENARIO(awkward_labels)
{
    static char endless[10000];
    for (size_t i = 0; i < sizeof endless - 1; i++)
        endless[i] = 'x';
    struct scene scene;
    scene_init_default(&scene);
    VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
    canvas_pass(&scene.canvas, commands, "\"quoted\" \\ caf\xc3\xa9 %s", 1);
    canvas_pass(&scene.canvas, commands, "\x1b[2Jerase \xff", 1);
    canvas_pass(&scene.canvas, commands, endless, 1);
    for (int depth = 0; depth < 100; depth++)
        label_begin(&scene.gpu, commands, "d");
    for (int depth = 0; depth < 100; depth++)
        label_end(&scene.gpu, commands);
    canvas_pass(&scene.canvas, commands, "after", 1);
    commands_run(&scene.gpu, commands);
    scene_finish(&scene);
}
