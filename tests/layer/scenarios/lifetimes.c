/* Instances and devices that come and go. */
#include <pthread.h>
#include <stdlib.h>

#include "tests/layer/scenarios/scenario.h"

struct tenant {
    pthread_t thread;
    VkInstance instance;
    struct gpu_options options;
    const char *label;
    int rounds;
};

static void *use_own_device(void *argument)
{
    const struct tenant *tenant = argument;
    struct gpu gpu;
    struct kernel kernel;
    gpu_init_device(&gpu, tenant->instance, tenant->options);
    kernel_init(&kernel, &gpu);
    for (int round = 0; round < tenant->rounds; round++) {
        VkCommandBuffer commands = primary_begin(&gpu, 0);
        kernel_dispatch(&kernel, commands, tenant->label);
        commands_run(&gpu, commands);
    }
    kernel_finish(&kernel);
    gpu_finish_device(&gpu);
    return NULL;
}

/* A plain and a full instance with two devices each, on four threads. The older instance goes
 * first. */
SCENARIO(several_devices)
{
    gpu_share_entry_points();
    struct gpu_options plain = {.plain = true, .one_of_many = true};
    struct gpu_options full = {.one_of_many = true};
    VkInstance instances[] = {instance_create(plain), instance_create(full)};
    struct tenant tenants[] = {
        {.instance = instances[0], .options = plain, .rounds = 3},
        {.instance = instances[0], .options = plain, .rounds = 4},
        {.instance = instances[1], .options = full, .label = "third", .rounds = 10},
        {.instance = instances[1], .options = full, .label = "fourth", .rounds = 40},
    };
    for (size_t i = 0; i < COUNT_OF(tenants); i++)
        REQUIRE(pthread_create(&tenants[i].thread, NULL, use_own_device, &tenants[i]) == 0);
    for (size_t i = 0; i < COUNT_OF(tenants); i++) {
        pthread_join(tenants[i].thread, NULL);
        if (i % 2)
            VK(vkDestroyInstance, tenants[i].instance, NULL);
    }
}

/* The loader unloads every layer between these lives, unless the layer forbids it. */
SCENARIO(many_lives)
{
    for (int life = 0; life < 100; life++) {
        struct gpu gpu;
        struct buffer buffer;
        gpu_init(&gpu, (struct gpu_options){0});
        buffer_init(&buffer, &gpu, 64);
        VkCommandBuffer commands = primary_begin(&gpu, 0);
        VK(vkCmdUpdateBuffer, commands, buffer.handle, 0, sizeof life, &life);
        commands_run(&gpu, commands);
        facts_add_pixels(buffer.bytes, buffer.size);
        buffer_finish(&buffer, &gpu);
        gpu_finish(&gpu);
    }
}

static struct scene lasting_scene;
static pthread_barrier_t turn;

static void run_lasting_scene(void)
{
    VkCommandBuffer commands = scene_primary(&lasting_scene, 0);
    commands_submit(&lasting_scene.gpu, &commands, 1, VK_NULL_HANDLE);
    VK_OK(vkQueueWaitIdle, lasting_scene.gpu.queue);
}

static void *work_and_linger(void *unused)
{
    run_lasting_scene();
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    return unused;
}

SCENARIO(thread_outlives_instance)
{
    pthread_t thread;
    scene_init_default(&lasting_scene);
    pthread_barrier_init(&turn, NULL, 2);
    REQUIRE(pthread_create(&thread, NULL, work_and_linger, NULL) == 0);
    pthread_barrier_wait(&turn);
    scene_finish(&lasting_scene);
    pthread_barrier_wait(&turn);
    pthread_join(thread, NULL);
}

static void finish_lasting_scene(void)
{
    run_lasting_scene();
    scene_finish(&lasting_scene);
}

/* The handler is older than any of the layer's, so it runs after them. */
SCENARIO(destroyed_at_exit)
{
    atexit(finish_lasting_scene);
    scene_init_default(&lasting_scene);
    run_lasting_scene();
}

SCENARIO(never_destroyed)
{
    scene_init_default(&lasting_scene);
    run_lasting_scene();
}

/* Its last dispatch takes the fake driver ten seconds. */
SCENARIO(exits_while_busy)
{
    never_destroyed();
    VkCommandBuffer commands = primary_begin(&lasting_scene.gpu, 0);
    kernel_bind(&lasting_scene.kernel, commands, 10000000);
    VK(vkCmdDispatch, commands, 1, 1, 1);
    commands_end(commands);
    commands_submit(&lasting_scene.gpu, &commands, 1, VK_NULL_HANDLE);
}
