/* Work that is recorded at another time, or on another thread, than it is shown. */
#include <pthread.h>

#include "tests/layer/scenarios/scenario.h"
#include "tests/layer/support/window.h"

enum {
    FRAMES = 6
};

struct recording {
    struct scene *scene;
    VkCommandBuffer buffers[FRAMES];
};

static void submit_and_show(struct scene *scene, struct window *window, VkCommandBuffer commands,
                            int times)
{
    for (int i = 0; i < times; i++) {
        commands_submit(&scene->gpu, &commands, 1, VK_NULL_HANDLE);
        VK_OK(vkQueueWaitIdle, scene->gpu.queue);
    }
    window_begin_frame(window);
    window_submit_frame(window, &scene->canvas);
    window_present(window, 1);
}

/* Draws to all buffers in turn, until buffer i has i + 1 draws. */
static void *draw_in_turn(void *argument)
{
    struct recording *recording = argument;
    for (int first = 0; first < FRAMES; first++) {
        for (int i = first; i < FRAMES; i++)
            canvas_draw(&recording->scene->canvas, recording->buffers[i], 1);
    }
    return NULL;
}

/* Twice with the same buffers: another thread draws to all of them before the first is shown. */
SCENARIO(recorded_ahead)
{
    struct scene scene;
    struct window window;
    scene_init(&scene, (struct gpu_options){.windows = true}, (struct canvas_options){0});
    window_init(&window, &scene.gpu);
    struct buffer target;
    buffer_init(&target, &scene.gpu, 64);
    struct recording recording = {&scene};
    for (int i = 0; i < FRAMES; i++)
        recording.buffers[i] = commands_allocate(&scene.gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY);

    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < FRAMES; i++) {
            commands_begin(recording.buffers[i], 0);
            VK(vkCmdUpdateBuffer, recording.buffers[i], target.handle, 0, 4 * (i + 1),
               (char[64]){0});
            canvas_begin(&scene.canvas, recording.buffers[i], 0);
        }
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, draw_in_turn, &recording) == 0);
        pthread_join(thread, NULL);
        for (int i = 0; i < FRAMES; i++) {
            canvas_end(&scene.canvas, recording.buffers[i]);
            commands_end(recording.buffers[i]);
            submit_and_show(&scene, &window, recording.buffers[i], 1);
        }
    }
    buffer_finish(&target, &scene.gpu);
    window_finish(&window);
    scene_finish(&scene);
}

/* Frame i submits, i times, a buffer that twice runs a secondary of 3 draws and a multi-draw of 4.
 */
SCENARIO(recorded_once)
{
    struct scene scene;
    struct window window;
    VkPhysicalDeviceFeatures features = {.multiDrawIndirect = true};
    scene_init(&scene, (struct gpu_options){.windows = true, .core_features = &features},
               (struct canvas_options){0});
    window_init(&window, &scene.gpu);
    struct buffer arguments;
    buffer_init(&arguments, &scene.gpu, 2 * sizeof(VkDrawIndirectCommand));

    VkCommandBuffer secondary = canvas_secondary_begin(&scene.canvas, 0, SIMULTANEOUS);
    canvas_draw(&scene.canvas, secondary, 3);
    for (int i = 0; i < 2; i++)
        VK(vkCmdDrawIndirect, secondary, arguments.handle, 0, 2, sizeof(VkDrawIndirectCommand));
    commands_end(secondary);
    VkCommandBuffer primary = primary_begin(&scene.gpu, 0);
    canvas_begin(&scene.canvas, primary, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    VK(vkCmdExecuteCommands, primary, 2, (VkCommandBuffer[]){secondary, secondary});
    canvas_end(&scene.canvas, primary);
    commands_end(primary);

    for (int i = 0; i < FRAMES; i++)
        submit_and_show(&scene, &window, primary, i);
    window_finish(&window);
    buffer_finish(&arguments, &scene.gpu);
    scene_finish(&scene);
}

/* A window with 20 draws a frame shows 30. Before each but the first, an empty one shows 3. */
SCENARIO(busy_and_empty_window)
{
    struct scene scene;
    struct window game, empty;
    scene_init(&scene, (struct gpu_options){.windows = true}, (struct canvas_options){0});
    window_init(&game, &scene.gpu);
    window_init(&empty, &scene.gpu);
    for (int frame = 0; frame < 30; frame++) {
        canvas_pass(&scene.canvas, window_begin_frame(&game), NULL, 20);
        window_submit_frame(&game, &scene.canvas);
        for (int i = 0; i < 3 && frame > 0; i++) {
            window_begin_frame(&empty);
            window_submit_frame(&empty, &scene.canvas);
            window_present(&empty, 1);
        }
        window_present(&game, 1);
    }
    window_finish(&game);
    window_finish(&empty);
    scene_finish(&scene);
}

/* Five times: two submits of 3 draws, an empty one, and two waits. */
SCENARIO(offscreen)
{
    struct scene scene;
    scene_init_default(&scene);
    VkCommandBuffer commands = scene_primary(&scene, SIMULTANEOUS);
    for (int i = 0; i < 5; i++) {
        commands_submit(&scene.gpu, &commands, 1, VK_NULL_HANDLE);
        commands_submit(&scene.gpu, &commands, 1, VK_NULL_HANDLE);
        commands_submit(&scene.gpu, NULL, 0, VK_NULL_HANDLE);
        VK_OK(vkQueueWaitIdle, scene.gpu.queue);
        VK_OK(vkDeviceWaitIdle, scene.gpu.device);
    }
    scene_finish(&scene);
}
