/* What only hardware has. These need the fake driver, whose work lasts `rounds` microseconds. */
#include <pthread.h>
#include <stdio.h>

#include "tests/layer/scenarios/scenario.h"
#include "tests/layer/support/window.h"

/* The fake driver's. */
enum {
    FAMILY_GRAPHICS,
    FAMILY_COMPUTE,
    FAMILY_TRANSFER,
    FAMILY_UNTIMED,
};
#define HANG_US UINT32_MAX

/* Newer than the oldest headers that the tests build with. */
#define INTERNALLY_SYNCHRONISED 0x4

static const float priorities[] = {1, 1};

static VkDeviceQueueCreateInfo queues(uint32_t family, uint32_t count,
                                      VkDeviceQueueCreateFlags flags)
{
    return (VkDeviceQueueCreateInfo){
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, flags, family, count, priorities};
}

/* A copy of `gpu` with another queue, and a pool that the caller destroys. */
static struct gpu gpu_on_queue(const struct gpu *gpu, uint32_t family, uint32_t index,
                               VkDeviceQueueCreateFlags flags)
{
    struct gpu copy = *gpu;
    VkDeviceQueueInfo2 info = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL, flags, family, index};
    VK(vkGetDeviceQueue2, gpu->device, &info, &copy.queue);
    copy.pool = command_pool_create(
        gpu, family,
        flags & VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT ? VK_COMMAND_POOL_CREATE_PROTECTED_BIT : 0);
    return copy;
}

static VkCommandBuffer record_work(const struct gpu *gpu, const struct kernel *kernel,
                                   const char *label, uint32_t duration_us)
{
    VkCommandBuffer commands = primary_begin(gpu, scenario_has("simultaneous") ? SIMULTANEOUS : 0);
    label_begin(gpu, commands, label);
    kernel_bind(kernel, commands, duration_us);
    VK(vkCmdDispatch, commands, 1, 1, 1);
    label_end(gpu, commands);
    commands_end(commands);
    return commands;
}

static void fact_now(const char *label, const char *moment)
{
    char name[64];
    snprintf(name, sizeof name, "%s_%s_ms", label, moment);
    fact(name, "%f", (double)monotonic_ns() / NS_PER_MS);
}

struct lane {
    struct gpu gpu;
    const struct kernel *kernel;
    const char *label;
    uint32_t duration_us, count;
};

static void *run_lane(void *argument)
{
    const struct lane *lane = argument;
    VkCommandBuffer commands =
        record_work(&lane->gpu, lane->kernel, lane->label, lane->duration_us);
    VkFence fence = fence_create(&lane->gpu, 0);
    for (uint32_t i = 0; i < lane->count; i++) {
        fact_now(lane->label, "submit");
        commands_submit(&lane->gpu, &commands, 1, fence);
        fence_wait_and_reset(&lane->gpu, fence);
        fact_now(lane->label, "fence");
    }
    VK(vkDestroyFence, lane->gpu.device, fence, NULL);
    return NULL;
}

/* Two threads keep two queues busy for about a quarter of a second. */
SCENARIO(overlapping_queues)
{
    struct gpu gpu;
    struct kernel kernel;
    VkDeviceQueueCreateInfo infos[] = {queues(FAMILY_GRAPHICS, 1, 0), queues(FAMILY_COMPUTE, 1, 0)};
    gpu_init(&gpu, (struct gpu_options){.queues = infos, .queue_info_count = COUNT_OF(infos)});
    kernel_init(&kernel, &gpu);
    struct lane first = {gpu, &kernel, "graphics", 6000, 40};
    struct lane second = {gpu_on_queue(&gpu, FAMILY_COMPUTE, 0, 0), &kernel, "compute", 9500, 25};
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, run_lane, &second) == 0);
    run_lane(&first);
    pthread_join(thread, NULL);
    VK(vkDestroyCommandPool, gpu.device, second.gpu.pool, NULL);
    kernel_finish(&kernel);
    gpu_finish(&gpu);
}

/* Two threads submit to one queue without a lock. */
SCENARIO(self_synchronising_queue)
{
    struct gpu gpu;
    struct kernel kernel;
    VkDeviceQueueCreateInfo infos[] = {queues(FAMILY_GRAPHICS, 1, 0),
                                       queues(FAMILY_GRAPHICS, 1, INTERNALLY_SYNCHRONISED)};
    gpu_init(&gpu, (struct gpu_options){.queues = infos, .queue_info_count = COUNT_OF(infos)});
    kernel_init(&kernel, &gpu);
    struct lane lanes[2];
    for (int i = 0; i < 2; i++)
        lanes[i] = (struct lane){gpu_on_queue(&gpu, FAMILY_GRAPHICS, 0, INTERNALLY_SYNCHRONISED),
                                 &kernel, i ? "second" : "first", 1, 300};
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, run_lane, &lanes[1]) == 0);
    run_lane(&lanes[0]);
    pthread_join(thread, NULL);
    for (int i = 0; i < 2; i++)
        VK(vkDestroyCommandPool, gpu.device, lanes[i].gpu.pool, NULL);
    kernel_finish(&kernel);
    gpu_finish(&gpu);
}

/* One buffer on two queues of a family at once. It needs the word "simultaneous". */
SCENARIO(one_buffer_on_two_queues)
{
    struct gpu gpu;
    struct kernel kernel;
    VkDeviceQueueCreateInfo info = queues(FAMILY_GRAPHICS, 2, 0);
    gpu_init(&gpu, (struct gpu_options){.queues = &info, .queue_info_count = 1});
    kernel_init(&kernel, &gpu);
    struct gpu second = gpu_on_queue(&gpu, FAMILY_GRAPHICS, 1, 0);
    VkCommandBuffer commands = record_work(&gpu, &kernel, "work", 5000);
    for (int i = 0; i < 6; i++)
        commands_submit(i % 2 ? &second : &gpu, &commands, 1, VK_NULL_HANDLE);
    VK_OK(vkDeviceWaitIdle, gpu.device);
    VK(vkDestroyCommandPool, gpu.device, second.pool, NULL);
    kernel_finish(&kernel);
    gpu_finish(&gpu);
}

/* Three seconds of work, most of it long after its submit and long before its fence. */
SCENARIO(deep_queue)
{
    struct scene scene;
    scene_init_default(&scene);
    for (int round = 0; round < 30; round++) {
        for (int i = 0; i < 10; i++) {
            VkCommandBuffer commands = record_work(&scene.gpu, &scene.kernel, "work", 10000);
            commands_submit(&scene.gpu, &commands, 1, VK_NULL_HANDLE);
        }
        VK_OK(vkQueueWaitIdle, scene.gpu.queue);
    }
    scene_finish(&scene);
}

/* 50 buffers, of which 10 are reusable, on a second graphics queue and on each other family. */
SCENARIO(every_family)
{
    static const char *const labels[] = {"graphics", "compute", "transfer only", "untimed"};
    VkDeviceQueueCreateInfo infos[] = {queues(FAMILY_GRAPHICS, 2, 0), queues(FAMILY_COMPUTE, 1, 0),
                                       queues(FAMILY_TRANSFER, 1, 0), queues(FAMILY_UNTIMED, 1, 0)};
    VkPhysicalDeviceVulkan12Features host_reset = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .hostQueryReset = true};
    struct scene scene;
    scene_init(&scene,
               (struct gpu_options){.queues = infos,
                                    .queue_info_count = COUNT_OF(infos),
                                    .features = scenario_has("host_reset") ? &host_reset : NULL},
               (struct canvas_options){0});
    for (uint32_t family = 0; family < COUNT_OF(infos); family++) {
        struct gpu gpu = gpu_on_queue(&scene.gpu, family, infos[family].queueCount - 1, 0);
        for (int round = 0; round < 50; round++) {
            VkCommandBuffer commands =
                primary_begin(&gpu, round < 10 ? 0 : VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
            if (family == FAMILY_TRANSFER)
                kernel_shuffle(&scene.kernel, commands, labels[family]);
            else
                kernel_dispatch(&scene.kernel, commands, labels[family]);
            commands_run(&gpu, commands);
            commands_free(&gpu, commands);
        }
        VK(vkDestroyCommandPool, gpu.device, gpu.pool, NULL);
    }
    scene_finish(&scene);
}

/* One family with and without flags. The flagged queue gets protected and ordinary batches. */
SCENARIO(protected_queue)
{
    VkDeviceQueueCreateFlags flags = VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT;
    VkDeviceQueueCreateInfo infos[] = {queues(FAMILY_GRAPHICS, 2, flags),
                                       queues(FAMILY_GRAPHICS, 1, 0)};
    struct scene scene;
    scene_init(&scene, (struct gpu_options){.queues = infos, .queue_info_count = COUNT_OF(infos)},
               (struct canvas_options){0});
    struct gpu flagged = gpu_on_queue(&scene.gpu, FAMILY_GRAPHICS, 1, flags);
    VkProtectedSubmitInfo protection = {VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO, NULL, true};
    VkCommandBuffer buffers[20];
    VkSubmitInfo batches[COUNT_OF(buffers)];
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        bool secret = i % 2;
        buffers[i] = record_work(secret ? &flagged : &scene.gpu, &scene.kernel,
                                 secret ? "secret" : "open", 10);
        batches[i] = (VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, secret ? &protection : NULL,
                                    .commandBufferCount = 1, .pCommandBuffers = &buffers[i]};
    }
    for (size_t i = 0; i < COUNT_OF(buffers); i += 4) {
        VK_OK(vkQueueSubmit, flagged.queue, 3, &batches[i], VK_NULL_HANDLE);
        VK_OK(vkQueueSubmit, flagged.queue, 1, &batches[i + 3], VK_NULL_HANDLE);
    }
    VK_OK(vkDeviceWaitIdle, scene.gpu.device);
    VK(vkDestroyCommandPool, flagged.device, flagged.pool, NULL);
    scene_finish(&scene);
}

/* A device made of the driver's whole group, and submits that carry a mask for each buffer. */
SCENARIO(device_group)
{
    VkInstance instance = instance_create((struct gpu_options){0});
    VkPhysicalDeviceGroupProperties group = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GROUP_PROPERTIES};
    VK_OK(vkEnumeratePhysicalDeviceGroups, instance, &(uint32_t){1}, &group);
    VkDeviceGroupDeviceCreateInfo members = {VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO,
                                             NULL, group.physicalDeviceCount,
                                             group.physicalDevices};
    struct gpu gpu;
    struct kernel kernel;
    gpu_init_device(&gpu, instance, (struct gpu_options){.more_features = &members});
    kernel_init(&kernel, &gpu);

    VkCommandBuffer commands = record_work(&gpu, &kernel, "work", 10);
    uint32_t mask = (1U << group.physicalDeviceCount) - 1;
    VkDeviceGroupSubmitInfo masks = {VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                     .commandBufferCount = 1, .pCommandBufferDeviceMasks = &mask};
    VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, &masks, .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
    for (int round = 0; round < 5; round++) {
        VK_OK(vkQueueSubmit, gpu.queue, 1, &batch, VK_NULL_HANDLE);
        VK_OK(vkDeviceWaitIdle, gpu.device);
    }
    kernel_finish(&kernel);
    gpu_finish(&gpu);
}

/* The fourth submit hangs the GPU. A new device then does one more. */
SCENARIO(device_lost)
{
    struct gpu gpu;
    struct kernel kernel;
    gpu_init(&gpu, (struct gpu_options){0});
    kernel_init(&kernel, &gpu);
    for (int round = 0; round < 7; round++) {
        VkFence fence = fence_create(&gpu, 0);
        VkCommandBuffer commands =
            record_work(&gpu, &kernel, round < 3 ? "before" : "lost", round == 3 ? HANG_US : 100);
        VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                              .pCommandBuffers = &commands};
        fact("result", "%d", VK(vkQueueSubmit, gpu.queue, 1, &batch, fence));
        fact("result", "%d", VK(vkWaitForFences, gpu.device, 1, &fence, true, UINT64_MAX));
        VK(vkDestroyFence, gpu.device, fence, NULL);
    }
    fact("result", "%d", VK(vkDeviceWaitIdle, gpu.device));
    kernel_finish(&kernel);
    gpu_finish_device(&gpu);

    gpu_init_device(&gpu, gpu.instance, gpu.options);
    kernel_init(&kernel, &gpu);
    run_lane(&(struct lane){gpu, &kernel, "after", 100, 1});
    kernel_finish(&kernel);
    gpu_finish(&gpu);
}

/* As little as takes a profiler through all its allocations: two submits of one buffer. */
SCENARIO(brief)
{
    struct gpu gpu;
    struct kernel kernel;
    gpu_init(&gpu, (struct gpu_options){0});
    kernel_init(&kernel, &gpu);
    run_lane(&(struct lane){gpu, &kernel, "work", 100, 2});
    kernel_finish(&kernel);
    gpu_finish(&gpu);
}

/* 20 frames with a pass of 4 ms and a dispatch of 1 ms. One draw in frame 7 takes 2 ms more. */
SCENARIO(scripted_frames)
{
    struct scene scene;
    struct window window;
    scene_init(&scene, (struct gpu_options){.windows = true}, (struct canvas_options){0});
    window_init(&window, &scene.gpu);
    VkPipeline heavy = canvas_pipeline_create(&scene.canvas, CANVAS_HEAVY, 0);
    for (int frame = 0; frame < 20; frame++) {
        VkCommandBuffer commands = window_begin_frame(&window);
        label_begin(&scene.gpu, commands, "scene");
        canvas_begin(&scene.canvas, commands, 0);
        for (int i = 0; i < 4; i++) {
            canvas_fill(&scene.canvas, commands, scene.canvas.light, 100);
            canvas_fill(&scene.canvas, commands, heavy, frame == 7 && i == 2 ? 2900 : 900);
        }
        canvas_end(&scene.canvas, commands);
        label_end(&scene.gpu, commands);
        kernel_bind(&scene.kernel, commands, 1000);
        VK(vkCmdDispatch, commands, 1, 1, 1);
        window_submit_frame(&window, &scene.canvas);
        window_present(&window, 1);
        sleep_ms(10);
    }
    window_finish(&window);
    VK(vkDestroyPipeline, scene.gpu.device, heavy, NULL);
    scene_finish(&scene);
}

/* A pass of 1 microsecond of known draws and 2 of a command that no build of drawprof knows. */
SCENARIO(unknown_command)
{
    struct scene scene;
    scene_init_default(&scene);
    PFN_vkCmdDraw draw = (PFN_vkCmdDraw)vkGetDeviceProcAddr(scene.gpu.device, "vkCmdDrawFutureEXT");
    REQUIRE(draw && !vkGetDeviceProcAddr(scene.gpu.device, "vkCmdAbsentEXT"));
    VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
    label_begin(&scene.gpu, commands, "scene");
    canvas_begin(&scene.canvas, commands, 0);
    canvas_draw(&scene.canvas, commands, 1);
    draw(commands, 3, 1, 0, 0);
    draw(commands, 3, 1, 0, 0);
    canvas_end(&scene.canvas, commands);
    label_end(&scene.gpu, commands);
    commands_run(&scene.gpu, commands);
    scene_finish(&scene);
}

/* Three passes of two draws. The word "called" has unknown commands end them, and begin a fourth.
 */
SCENARIO(unknown_pass_commands)
{
    struct scene scene;
    scene_init(&scene, (struct gpu_options){0}, (struct canvas_options){.dynamic = true});
    VkDevice device = scene.gpu.device;
    PFN_vkCmdBeginRendering begin =
        (PFN_vkCmdBeginRendering)vkGetDeviceProcAddr(device, "vkCmdBeginRenderingFutureEXT");
    PFN_vkCmdEndRendering end =
        (PFN_vkCmdEndRendering)vkGetDeviceProcAddr(device, "vkCmdEndRenderingFutureEXT");
    REQUIRE(begin && end);
    bool called = scenario_has("called");
    VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
    label_begin(&scene.gpu, commands, "scene");
    for (int pass = 0; pass < 3; pass++) {
        canvas_begin(&scene.canvas, commands, 0);
        canvas_draw(&scene.canvas, commands, 2);
        if (called)
            end(commands);
        else
            canvas_end(&scene.canvas, commands);
    }
    if (called) {
        buffer_barrier(commands, &scene.kernel.words);
        begin(commands,
              &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO,
                                 .flags = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT});
        VkCommandBuffer inner = canvas_secondary_begin(&scene.canvas, 0, 0);
        commands_end(inner);
        VK(vkCmdExecuteCommands, commands, 1, &inner);
        end(commands);
    }
    label_end(&scene.gpu, commands);
    commands_run(&scene.gpu, commands);
    scene_finish(&scene);
}

SCENARIO(unknown_device_command)
{
    typedef uint64_t(VKAPI_PTR * get_digits)(VkDevice, uint32_t, float, uint64_t, uint32_t, float,
                                             uint32_t, uint32_t, uint32_t, uint32_t, uint64_t);
    struct gpu gpu;
    gpu_init(&gpu, (struct gpu_options){0});
    get_digits get = (get_digits)vkGetDeviceProcAddr(gpu.device, "vkGetDigitsFutureEXT");
    REQUIRE(get);
    for (int i = 0; i < 2; i++)
        REQUIRE(get(gpu.device, 9, 8, 7, 6, 5, 4, 3, 2, 1, 9) == UINT64_C(9876543219));
    gpu_finish(&gpu);
}
