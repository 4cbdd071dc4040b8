/* Frames of known GPU time, for the fake driver's profiles. */
#include <time.h>

#include "tests/layer/scenarios/scenario.h"
#include "tests/layer/support/window.h"

static VkPresentModeKHR chosen_mode(void)
{
    if (scenario_has("mailbox"))
        return VK_PRESENT_MODE_MAILBOX_KHR;
    return scenario_has("immediate") ? VK_PRESENT_MODE_IMMEDIATE_KHR : VK_PRESENT_MODE_FIFO_KHR;
}

/* A barrier comes before it. */
static void record_pass(struct canvas *canvas, VkCommandBuffer commands, uint32_t us)
{
    label_begin(canvas->gpu, commands, "scene");
    canvas_begin(canvas, commands, 0);
    canvas_fill(canvas, commands, canvas->light, us);
    canvas_end(canvas, commands);
    label_end(canvas->gpu, commands);
}

static double thread_cpu_ms(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1000 + (double)used.tv_nsec / NS_PER_MS;
}

/* 40 frames, three in flight. Each has 20 passes of 200 us, 23 barriers and a copy of 1 us. */
SCENARIO(known_frames)
{
    struct scene scene;
    struct window window;
    scene_init(&scene,
               (struct gpu_options){.windows = true,
                                    .extension = scenario_has("display_timing")
                                                     ? VK_GOOGLE_DISPLAY_TIMING_EXTENSION_NAME
                                                     : NULL},
               (struct canvas_options){0});
    window_init_fake(&window, &scene.gpu, chosen_mode());
    uint64_t start_ns = monotonic_ns();
    double start_cpu_ms = thread_cpu_ms();
    for (int frame = 0; frame < 40; frame++) {
        VkCommandBuffer commands = window_begin_frame(&window);
        for (int pass = 0; pass < 20; pass++)
            record_pass(&scene.canvas, commands, 200);
        window_submit_frame(&window, &scene.canvas);
        window_present(&window, 1);
    }
    window_finish(&window);
    fact("wall_ms", "%f", (double)(monotonic_ns() - start_ns) / NS_PER_MS);
    fact("cpu_ms", "%f", thread_cpu_ms() - start_cpu_ms);
    scene_finish(&scene);
}

/* Five times: two passes of 1 ms, and between them a wait of 20 ms for the host to set an event. */
SCENARIO(event_between_passes)
{
    struct scene scene;
    scene_init_default(&scene);
    VkEvent event;
    VK_OK(vkCreateEvent, scene.gpu.device,
          &(VkEventCreateInfo){VK_STRUCTURE_TYPE_EVENT_CREATE_INFO}, NULL, &event);
    for (int round = 0; round < 5; round++) {
        VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
        record_pass(&scene.canvas, commands, 1000);
        buffer_barrier(commands, &scene.kernel.words);
        VK(vkCmdWaitEvents, commands, 1, &event, VK_PIPELINE_STAGE_HOST_BIT,
           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, NULL, 0, NULL, 0, NULL);
        record_pass(&scene.canvas, commands, 1000);
        commands_end(commands);
        commands_submit(&scene.gpu, &commands, 1, VK_NULL_HANDLE);
        sleep_ms(20);
        VK_OK(vkSetEvent, scene.gpu.device, event);
        VK_OK(vkQueueWaitIdle, scene.gpu.queue);
        VK_OK(vkResetEvent, scene.gpu.device, event);
    }
    VK(vkDestroyEvent, scene.gpu.device, event, NULL);
    scene_finish(&scene);
}

/* Five times: a batch with a pass of 1 ms waits 20 ms for a semaphore. */
SCENARIO(late_semaphore)
{
    struct scene scene;
    scene_init_default(&scene);
    VkSemaphore timeline = semaphore_create(&scene.gpu, VK_SEMAPHORE_TYPE_TIMELINE);
    for (uint64_t round = 1; round <= 5; round++) {
        VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
        /* An empty pass does not need the semaphore, but the barrier after it does. */
        VK(vkCmdBeginRendering, commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO});
        VK(vkCmdEndRendering, commands);
        record_pass(&scene.canvas, commands, 1000);
        commands_end(commands);
        VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                                NULL, 1, &round};
        VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
        VkSubmitInfo batch = {
            VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &timeline, &stage, 1, &commands};
        VK_OK(vkQueueSubmit, scene.gpu.queue, 1, &batch, VK_NULL_HANDLE);
        sleep_ms(20);
        VK_OK(vkSignalSemaphore, scene.gpu.device,
              &(VkSemaphoreSignalInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, timeline,
                                       round});
        VK_OK(vkQueueWaitIdle, scene.gpu.queue);
    }
    VK(vkDestroySemaphore, scene.gpu.device, timeline, NULL);
    scene_finish(&scene);
}

/* 40 submits of two buffers that are recorded by turns, each with 100 dispatches of 1 us. */
SCENARIO(interleaved_dispatches)
{
    struct scene scene;
    scene_init_default(&scene);
    VkCommandBuffer buffers[2];
    for (int i = 0; i < 2; i++)
        buffers[i] = commands_allocate(&scene.gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    for (int round = 0; round < 40; round++) {
        for (int i = 0; i < 2; i++) {
            commands_begin(buffers[i], 0);
            kernel_bind(&scene.kernel, buffers[i], 1);
        }
        for (int i = 0; i < 200; i++)
            VK(vkCmdDispatch, buffers[i % 2], 1, 1, 1);
        for (int i = 0; i < 2; i++)
            commands_end(buffers[i]);
        commands_submit(&scene.gpu, buffers, 2, VK_NULL_HANDLE);
        VK_OK(vkQueueWaitIdle, scene.gpu.queue);
    }
    scene_finish(&scene);
}
