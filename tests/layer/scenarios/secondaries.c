/* Secondary command buffers. */
#include "tests/layer/scenarios/scenario.h"

#define SECONDARY_CONTENTS VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT

static VkCommandBuffer record_draws(struct canvas *canvas, uint32_t count)
{
    VkCommandBuffer secondary = canvas_secondary_begin(canvas, 0, SIMULTANEOUS);
    canvas_draw(canvas, secondary, count);
    commands_end(secondary);
    return secondary;
}

static void execute_in_pass(struct canvas *canvas, VkCommandBuffer primary, const char *label,
                            const VkCommandBuffer *secondaries, uint32_t count)
{
    label_begin(canvas->gpu, primary, label);
    canvas_begin(canvas, primary, SECONDARY_CONTENTS);
    VK(vkCmdExecuteCommands, primary, count, secondaries);
    canvas_end(canvas, primary);
    label_end(canvas->gpu, primary);
}

static void submit_five_times(const struct gpu *gpu, const VkCommandBuffer *buffers, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        commands_end(buffers[i]);
    for (int round = 0; round < 5; round++) {
        commands_submit(gpu, buffers, count, VK_NULL_HANDLE);
        VK_OK(vkQueueWaitIdle, gpu->queue);
    }
}

/* Passes that hold only secondaries: one twice in a pass, and again from another primary. */
SCENARIO(secondary_contents)
{
    struct scene scene;
    scene_init_default(&scene);
    VkCommandBuffer shared = record_draws(&scene.canvas, 2);
    VkCommandBuffer secondaries[] = {shared, record_draws(&scene.canvas, 3), shared};
    VkCommandBuffer primaries[] = {primary_begin(&scene.gpu, 0), primary_begin(&scene.gpu, 0)};
    execute_in_pass(&scene.canvas, primaries[0], "first", secondaries, 3);
    execute_in_pass(&scene.canvas, primaries[1], "second", secondaries, 1);
    submit_five_times(&scene.gpu, primaries, 2);
    scene_finish(&scene);
}

/* An inline subpass, then one that holds only a secondary. */
SCENARIO(secondary_subpass)
{
    struct scene scene;
    scene_init(&scene, (struct gpu_options){0}, (struct canvas_options){.two_subpasses = true});
    VkPipeline late = canvas_pipeline_create(&scene.canvas, CANVAS_LIGHT, 1);
    VkCommandBuffer secondary = canvas_secondary_begin(&scene.canvas, 1, 0);
    canvas_fill(&scene.canvas, secondary, late, 0);
    commands_end(secondary);

    VkCommandBuffer primary = primary_begin(&scene.gpu, 0);
    label_begin(&scene.gpu, primary, "both");
    canvas_begin(&scene.canvas, primary, 0);
    canvas_draw(&scene.canvas, primary, 2);
    VK(vkCmdNextSubpass, primary, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    VK(vkCmdExecuteCommands, primary, 1, &secondary);
    canvas_end(&scene.canvas, primary);
    label_end(&scene.gpu, primary);
    submit_five_times(&scene.gpu, &primary, 1);
    VK(vkDestroyPipeline, scene.gpu.device, late, NULL);
    scene_finish(&scene);
}

static VkCommandBuffer record_scene(struct scene *scene)
{
    VkCommandBuffer secondary = secondary_begin(&scene->gpu, SIMULTANEOUS);
    scene_record(scene, secondary);
    commands_end(secondary);
    return secondary;
}

static void execute_under_label(const struct scene *scene, VkCommandBuffer commands,
                                const char *label, VkCommandBuffer secondary, uint32_t times)
{
    const struct gpu *gpu = &scene->gpu;
    /* The validation layer forgets the barriers inside a secondary, and would report a hazard. */
    buffer_barrier(commands, &scene->kernel.words);
    label_begin(gpu, commands, label);
    VK(vkCmdExecuteCommands, commands, times, (VkCommandBuffer[]){secondary, secondary});
    label_end(gpu, commands);
}

/* A secondary with a pass, a dispatch and transfers: twice in a primary, and once in another. */
SCENARIO(secondary_work)
{
    struct scene scene;
    scene_init(&scene, (struct gpu_options){0}, (struct canvas_options){.dynamic = true});
    VkCommandBuffer secondary = record_scene(&scene);
    VkCommandBuffer primaries[] = {primary_begin(&scene.gpu, 0), primary_begin(&scene.gpu, 0)};
    execute_under_label(&scene, primaries[0], "twice", secondary, 2);
    execute_under_label(&scene, primaries[1], "once", secondary, 1);
    submit_five_times(&scene.gpu, primaries, 2);
    scene_finish(&scene);
}

/* Each secondary is freed before its primary, and the next one is likely to get its handle. */
SCENARIO(secondary_freed_first)
{
    struct scene scene;
    scene_init_default(&scene);
    for (int round = 0; round < 10; round++) {
        VkCommandBuffer secondary = secondary_begin(&scene.gpu, 0);
        kernel_dispatch(&scene.kernel, secondary, round % 2 ? "odd" : "even");
        commands_end(secondary);
        VkCommandBuffer primary = primary_begin(&scene.gpu, 0);
        VK(vkCmdExecuteCommands, primary, 1, &secondary);
        commands_run(&scene.gpu, primary);
        commands_free(&scene.gpu, secondary);
        if (round % 3)
            commands_free(&scene.gpu, primary);
    }
    scene_finish(&scene);
}

/* VK_EXT_nested_command_buffer is newer than the oldest headers that the tests build with. */
#define NESTING_EXTENSION "VK_EXT_nested_command_buffer"
#define NESTING_FEATURES_TYPE ((VkStructureType)1000451000)

struct nesting_features {
    VkStructureType type;
    void *next;
    VkBool32 nesting, while_rendering, simultaneous_use;
};

SCENARIO(can_nest)
{
    VkInstance instance = instance_create((struct gpu_options){0});
    fact("can_nest", "%d", instance_offers(instance, NESTING_EXTENSION));
    VK(vkDestroyInstance, instance, NULL);
}

/* With "repeated", each level runs the next one twice. */
SCENARIO(secondary_nested)
{
    uint32_t times = scenario_has("repeated") ? 2 : 1;
    struct nesting_features features = {NESTING_FEATURES_TYPE, NULL, true, true, true};
    struct scene scene;
    scene_init(&scene,
               (struct gpu_options){.extension = NESTING_EXTENSION, .more_features = &features},
               (struct canvas_options){.dynamic = true});
    VkCommandBuffer middle = secondary_begin(&scene.gpu, SIMULTANEOUS);
    execute_under_label(&scene, middle, "middle", record_scene(&scene), times);
    commands_end(middle);
    VkCommandBuffer primary = primary_begin(&scene.gpu, 0);
    for (uint32_t i = 0; i < times; i++)
        execute_under_label(&scene, primary, "top", middle, 1);
    submit_five_times(&scene.gpu, &primary, 1);
    scene_finish(&scene);
}

/*
 * Views 0 and 2, so a query inside the pass takes two slots. The numbers of draws vary, which puts
 * such a query at every place in a block of slots.
 */
SCENARIO(multiview)
{
    struct scene scene;
    scene_init(&scene, (struct gpu_options){0},
               (struct canvas_options){.size = 16, .view_mask = 0x5});
    VkCommandBuffer primary = primary_begin(&scene.gpu, 0);
    for (uint32_t i = 0; i < 30; i++) {
        canvas_pass(&scene.canvas, primary, "inline", 1 + i % 3);
        VkCommandBuffer secondary = record_draws(&scene.canvas, 1 + i % 2);
        execute_in_pass(&scene.canvas, primary, "inherited", &secondary, 1);
    }
    submit_five_times(&scene.gpu, &primary, 1);
    scene_finish(&scene);
}
