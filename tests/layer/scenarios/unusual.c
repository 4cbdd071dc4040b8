/* Programs that ask for little, or for legal things that few others do. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "tests/layer/scenarios/scenario.h"

enum {
    PAGE_SIZE = 4096
};

static void run_scene_ten_times(struct gpu_options options)
{
    struct scene scene;
    scene_init(&scene, options, (struct canvas_options){0});
    for (int round = 0; round < 10; round++) {
        VkCommandBuffer commands = scene_primary(&scene, 0);
        commands_submit(&scene.gpu, &commands, 1, VK_NULL_HANDLE);
    }
    scene_finish(&scene);
}

SCENARIO(no_extra_feature)
{
    run_scene_ten_times((struct gpu_options){.plain = true});
}

static void *map_page(int protection)
{
    void *page = mmap(NULL, PAGE_SIZE, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(page != MAP_FAILED);
    return page;
}

/*
 * Features in a page that cannot be written, all of them off. Words: "standalone" for the host
 * reset's own structure in place of Vulkan 1.2's, "unknown" to begin with one that nobody knows.
 */
SCENARIO(read_only_features)
{
    struct chain {
        VkBaseOutStructure unknown;
        VkPhysicalDeviceFeatures2 core;
        VkPhysicalDeviceVulkan12Features bundled;
        VkPhysicalDeviceHostQueryResetFeatures standalone;
    } *chain = map_page(PROT_READ | PROT_WRITE);
    *chain = (struct chain){
        {(VkStructureType)1000999000, (VkBaseOutStructure *)&chain->core},
        {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
         scenario_has("standalone") ? (void *)&chain->standalone : &chain->bundled},
        {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES},
        {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES},
    };
    REQUIRE(mprotect(chain, PAGE_SIZE, PROT_READ) == 0);
    run_scene_ten_times((struct gpu_options){
        .features = scenario_has("unknown") ? (void *)&chain->unknown : &chain->core});
}

/* Version 0 means 1.0. Pointers that must be ignored lead to a page that cannot be read. */
SCENARIO(ignored_input)
{
    void *unreadable = map_page(PROT_NONE);
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkInstance instance;
    REQUIRE(volkInitialize() == VK_SUCCESS);
    VK_OK(vkCreateInstance, &info, NULL, &instance);
    volkLoadInstance(instance);

    struct gpu gpu;
    struct kernel kernel;
    gpu_init_device(&gpu, instance, (struct gpu_options){.plain = true});
    kernel_init(&kernel, &gpu);
    VkCommandBuffer buffers[] = {commands_allocate(&gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY), NULL};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .pInheritanceInfo = unreadable};
    VK_OK(vkBeginCommandBuffer, buffers[0], &begin);
    kernel_dispatch(&kernel, buffers[0], NULL);
    commands_end(buffers[0]);

    VkSubmitInfo batches[] = {
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 0, unreadable, unreadable, 0, unreadable, 0,
         unreadable},
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 0, unreadable, unreadable, 1, buffers, 0, unreadable},
    };
    VK_OK(vkQueueSubmit, gpu.queue, COUNT_OF(batches), batches, VK_NULL_HANDLE);
    VK_OK(vkQueueSubmit, gpu.queue, 0, unreadable, VK_NULL_HANDLE);
    VK_OK(vkDeviceWaitIdle, gpu.device);

    VK(vkFreeCommandBuffers, gpu.device, gpu.pool, COUNT_OF(buffers), buffers);
    VK(vkDestroyCommandPool, gpu.device, VK_NULL_HANDLE, NULL);
    VK(vkDestroyImage, gpu.device, VK_NULL_HANDLE, NULL);
    VK(vkDestroyPipeline, gpu.device, VK_NULL_HANDLE, NULL);
    VK(vkDestroyQueryPool, gpu.device, VK_NULL_HANDLE, NULL);
    kernel_finish(&kernel);
    gpu_finish(&gpu);
}

static sigjmp_buf escape;

static void jump_away(int number)
{
    siglongjmp(escape, number);
}

static void *submit_scene(void *argument)
{
    struct scene *scene = argument;
    if (!sigsetjmp(escape, true))
        commands_submit(&scene->gpu, &(VkCommandBuffer){scene_primary(scene, 0)}, 1,
                        VK_NULL_HANDLE);
    return NULL;
}

/*
 * Five submits, one of which the fake driver interrupts as a debug callback that throws would.
 * With "handover", other threads make the last three.
 */
SCENARIO(jump_out_of_submit)
{
    struct scene scene;
    signal(SIGUSR1, jump_away);
    scene_init_default(&scene);
    for (int round = 0; round < 5; round++) {
        pthread_t thread;
        if (round < 2 || !scenario_has("handover"))
            submit_scene(&scene);
        else
            REQUIRE(!pthread_create(&thread, NULL, submit_scene, &scene) &&
                    !pthread_join(thread, NULL));
    }
    scene_finish(&scene);
}

/* A light and a heavy pipeline in turn, to which the fake driver gives the same handle. */
SCENARIO(recycled_handles)
{
    struct scene scene;
    scene_init_default(&scene);
    VkPipeline last = VK_NULL_HANDLE;
    int recycled = 0;
    for (int round = 0; round < 20; round++) {
        VkPipeline pipeline =
            canvas_pipeline_create(&scene.canvas, round % 2 ? CANVAS_HEAVY : CANVAS_LIGHT, 0);
        recycled += pipeline == last;
        last = pipeline;
        VkCommandBuffer commands = primary_begin(&scene.gpu, 0);
        canvas_begin(&scene.canvas, commands, 0);
        for (int draw = 0; draw <= round % 2; draw++)
            canvas_fill(&scene.canvas, commands, pipeline, 1);
        canvas_end(&scene.canvas, commands);
        commands_run(&scene.gpu, commands);
        VK(vkDestroyPipeline, scene.gpu.device, pipeline, NULL);
    }
    fact("recycled", "%d", recycled);
    scene_finish(&scene);
}

/* For each name on standard input, whether the instance and the device have such a command. */
SCENARIO(look_up)
{
    struct gpu gpu;
    gpu_init(&gpu, (struct gpu_options){.plain = scenario_has("plain")});
    char name[256];
    while (fgets(name, sizeof name, stdin)) {
        name[strcspn(name, "\n")] = '\0';
        if (vkGetInstanceProcAddr(gpu.instance, name))
            fact("in_instance", "%s", name);
        if (vkGetDeviceProcAddr(gpu.device, name))
            fact("in_device", "%s", name);
    }
    gpu_finish(&gpu);
}
