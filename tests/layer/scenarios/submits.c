/* The ways in which recorded work reaches a queue. */
#include <pthread.h>
#include <stdio.h>

#include "tests/layer/scenarios/scenario.h"

SCENARIO(resubmit)
{
    struct scene scene;
    scene_init_default(&scene);
    VkCommandBuffer commands = scene_primary(&scene, 0);
    VkFence fence = fence_create(&scene.gpu, 0);
    for (int i = 0; i < 100; i++) {
        commands_submit(&scene.gpu, &commands, 1, fence);
        fence_wait_and_reset(&scene.gpu, fence);
    }
    VK(vkDestroyFence, scene.gpu.device, fence, NULL);
    scene_finish(&scene);
}

/* More submits than a profiler has room for, unless it reads their results as it goes. */
SCENARIO(many_submits)
{
    struct scene scene;
    scene_init_default(&scene);
    VkCommandBuffer commands = scene_primary(&scene, SIMULTANEOUS);
    for (int i = 1; i <= 20000; i++) {
        commands_submit(&scene.gpu, &commands, 1, VK_NULL_HANDLE);
        if (i % 100 == 0)
            VK_OK(vkQueueWaitIdle, scene.gpu.queue);
    }
    scene_finish(&scene);
}

/* One buffer twice in a batch and again in a second batch, ten times without a wait. */
SCENARIO(simultaneous)
{
    struct scene scene;
    scene_init_default(&scene);
    VkCommandBuffer commands = scene_primary(&scene, SIMULTANEOUS);
    VkCommandBuffer twice[] = {commands, commands};
    VkSubmitInfo batches[] = {
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 2, .pCommandBuffers = twice},
        {VK_STRUCTURE_TYPE_SUBMIT_INFO},
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = twice},
    };
    for (int i = 0; i < 10; i++)
        VK_OK(vkQueueSubmit, scene.gpu.queue, COUNT_OF(batches), batches, VK_NULL_HANDLE);
    scene_finish(&scene);
}

/* Two batches that a timeline orders, and a submit that holds nothing but a fence. */
SCENARIO(submit2)
{
    struct scene scene;
    scene_init_default(&scene);
    VkSemaphore timeline = semaphore_create(&scene.gpu, VK_SEMAPHORE_TYPE_TIMELINE);
    VkFence fence = fence_create(&scene.gpu, 0);
    VkCommandBufferSubmitInfo buffers[3];
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffers[i] = (VkCommandBufferSubmitInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL,
                                                 scene_primary(&scene, 0)};
    }
    for (uint64_t round = 1; round <= 10; round++) {
        VkSemaphoreSubmitInfo step = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, NULL, timeline,
                                      round, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
        VkSubmitInfo2 batches[] = {
            {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .commandBufferInfoCount = 2,
             .pCommandBufferInfos = buffers, .signalSemaphoreInfoCount = 1,
             .pSignalSemaphoreInfos = &step},
            {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1,
             .pWaitSemaphoreInfos = &step, .commandBufferInfoCount = 1,
             .pCommandBufferInfos = buffers + 2},
        };
        VK_OK(vkQueueSubmit2, scene.gpu.queue, COUNT_OF(batches), batches, VK_NULL_HANDLE);
        VK_OK(vkQueueSubmit2, scene.gpu.queue, 0, NULL, fence);
        fence_wait_and_reset(&scene.gpu, fence);
    }
    VK(vkDestroyFence, scene.gpu.device, fence, NULL);
    VK(vkDestroySemaphore, scene.gpu.device, timeline, NULL);
    scene_finish(&scene);
}

enum {
    RECORDER_COUNT = 4,
    RECORDER_ROUNDS = 10,
};

struct recorder {
    pthread_t thread;
    char name[16];
    uint32_t draws;
    struct gpu gpu;
    struct canvas canvas;
    VkCommandBuffer commands;
    pthread_barrier_t *turn;
};

static void *record_rounds(void *argument)
{
    struct recorder *recorder = argument;
    pthread_setname_np(pthread_self(), recorder->name);
    recorder->commands = commands_allocate(&recorder->gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    for (int round = 0; round < RECORDER_ROUNDS; round++) {
        VK_OK(vkResetCommandPool, recorder->gpu.device, recorder->gpu.pool, 0);
        commands_begin(recorder->commands, 0);
        canvas_pass(&recorder->canvas, recorder->commands, recorder->name, recorder->draws);
        commands_end(recorder->commands);
        pthread_barrier_wait(recorder->turn);
        pthread_barrier_wait(recorder->turn);
    }
    VK(vkDestroyCommandPool, recorder->gpu.device, recorder->gpu.pool, NULL);
    return NULL;
}

/* Thread "recorder N" records passes of 5 N draws, and the main thread submits them. */
SCENARIO(threads)
{
    struct scene scene;
    scene_init_default(&scene);
    pthread_barrier_t turn;
    pthread_barrier_init(&turn, NULL, RECORDER_COUNT + 1);
    struct recorder recorders[RECORDER_COUNT];
    for (uint32_t i = 0; i < RECORDER_COUNT; i++) {
        struct recorder *recorder = &recorders[i];
        *recorder = (struct recorder){
            .draws = 5 * (i + 1), .gpu = scene.gpu, .canvas = scene.canvas, .turn = &turn};
        snprintf(recorder->name, sizeof recorder->name, "recorder %u", i + 1);
        recorder->gpu.pool = command_pool_create(&scene.gpu, 0, 0);
        REQUIRE(pthread_create(&recorder->thread, NULL, record_rounds, recorder) == 0);
    }
    for (int round = 0; round < RECORDER_ROUNDS; round++) {
        pthread_barrier_wait(&turn);
        for (size_t i = 0; i < RECORDER_COUNT; i++)
            commands_submit(&scene.gpu, &recorders[i].commands, 1, VK_NULL_HANDLE);
        VK_OK(vkQueueWaitIdle, scene.gpu.queue);
        pthread_barrier_wait(&turn);
    }
    for (size_t i = 0; i < RECORDER_COUNT; i++)
        pthread_join(recorders[i].thread, NULL);
    scene_finish(&scene);
}

/* Work that is never submitted, then buffers that are submitted last one first. */
SCENARIO(discarded)
{
    struct scene scene;
    scene_init_default(&scene);
    VkCommandBuffer reused = commands_allocate(&scene.gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    for (int i = 0; i < 100; i++) {
        commands_free(&scene.gpu, scene_primary(&scene, 0));
        commands_begin(reused, 0);
        label_begin(&scene.gpu, reused, "abandoned");
        kernel_shuffle(&scene.kernel, reused, NULL);
        canvas_begin(&scene.canvas, reused, 0);
        VK_OK(vkResetCommandBuffer, reused, 0);
    }

    commands_begin(reused, 0);
    canvas_pass(&scene.canvas, reused, "kept", 1);
    commands_end(reused);
    VkCommandBuffer buffers[] = {reused, scene_primary(&scene, 0), scene_primary(&scene, 0)};
    for (size_t i = COUNT_OF(buffers); i-- > 0;)
        commands_submit(&scene.gpu, &buffers[i], 1, VK_NULL_HANDLE);
    scene_finish(&scene);
}

/*
 * Submits that wait for a value that this thread signals only afterwards: whoever waits for the GPU
 * inside a call hangs. With "flood" there are more of them than a profiler has room for results.
 */
SCENARIO(wait_before_signal)
{
    struct scene scene;
    scene_init_default(&scene);
    VkSemaphore gate = semaphore_create(&scene.gpu, VK_SEMAPHORE_TYPE_TIMELINE);
    VkCommandBuffer commands = scene_primary(&scene, SIMULTANEOUS);
    uint64_t open = 1;
    VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL,
                                            1, &open};
    VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &gate, &stage, 1, &commands};
    for (int i = scenario_has("flood") ? 20000 : 20; i > 0; i--)
        VK_OK(vkQueueSubmit, scene.gpu.queue, 1, &batch, VK_NULL_HANDLE);

    VkSemaphoreSignalInfo signal = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, gate, open};
    VK_OK(vkSignalSemaphore, scene.gpu.device, &signal);
    VK_OK(vkQueueWaitIdle, scene.gpu.queue);
    VK(vkDestroySemaphore, scene.gpu.device, gate, NULL);
    scene_finish(&scene);
}
