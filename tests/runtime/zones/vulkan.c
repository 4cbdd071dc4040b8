/* Marks zones around Vulkan work. */
#include <dlfcn.h>
#include <drawprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/layer/support/canvas.h"
#include "tests/runtime/zones/stopwatch.h"

static void record_scene(struct canvas *canvas, VkCommandBuffer commands)
{
    DRAWPROF_VULKAN_ZONE(commands, "scene");
    canvas_pass(canvas, commands, NULL, 1);
    canvas_pass(canvas, commands, "label", 1);
    DRAWPROF_VULKAN_ZONE(commands, "sky");
    canvas_pass(canvas, commands, NULL, 1);
}

static void run_once(struct canvas *canvas)
{
    VkCommandBuffer commands = primary_begin(canvas->gpu, 0);
    DRAWPROF_VULKAN_ZONE(commands, "outlives its buffer");
    canvas_pass(canvas, commands, NULL, 1);
    commands_run(canvas->gpu, commands);
    commands_free(canvas->gpu, commands);
}

static void discard(const struct gpu *gpu)
{
    VkCommandBuffer commands = primary_begin(gpu, 0);
    DRAWPROF_VULKAN_ZONE(commands, "discarded");
    commands_free(gpu, commands);
}

static void gpu_zones(struct canvas *canvas)
{
    for (int frame = 0; frame < 3; frame++) {
        DRAWPROF_ZONE("frame");
        discard(canvas->gpu);
        run_once(canvas);
        VkCommandBuffer commands = primary_begin(canvas->gpu, 0);
        record_scene(canvas, commands);
        canvas_pass(canvas, commands, "afterwards", 1);
        commands_run(canvas->gpu, commands);
        commands_free(canvas->gpu, commands);
        drawprof_frame_mark();
    }
}

static void inside_pass(struct canvas *canvas)
{
    VkCommandBuffer commands = primary_begin(canvas->gpu, 0);
    canvas_begin(canvas, commands, 0);
    for (int i = 0; i < 3; i++) {
        DRAWPROF_VULKAN_ZONE(commands, "trees");
        canvas_draw(canvas, commands, 1);
    }
    canvas_end(canvas, commands);
    commands_run(canvas->gpu, commands);
}

static void *allocate_slowly(void *spent_ms, size_t size, size_t alignment,
                             VkSystemAllocationScope scope)
{
    (void)scope;
    DRAWPROF_ZONE("callback");
    *(double *)spent_ms += spin_ms(0.3);
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void *reallocate(void *unused, void *memory, size_t size, size_t alignment,
                        VkSystemAllocationScope scope)
{
    (void)unused, (void)alignment, (void)scope;
    return realloc(memory, size);
}

static void release(void *unused, void *memory)
{
    (void)unused;
    free(memory);
}

/* The allocator makes a call of an ordinary stage take a known time. */
static void api_time(const struct gpu *gpu)
{
    double api_ms = 0, own_ms = 0;
    VkAllocationCallbacks slow = {&api_ms, allocate_slowly, reallocate, release};
    VkSamplerCreateInfo info = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    for (int i = 0; i < 1000; i++) {
        DRAWPROF_ZONE("mixed");
        own_ms += spin_ms(0.3);
        VkSampler sampler;
        VK_OK(vkCreateSampler, gpu->device, &info, &slow, &sampler);
        vkDestroySampler(gpu->device, sampler, &slow);
    }
    printf("= own %f\n= api %f\n", own_ms, api_ms);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    printf("= present_at_first %d\n", drawprof_is_present());
    DRAWPROF_ZONE("main");
    struct gpu gpu;
    struct canvas canvas;
    gpu_init(&gpu, (struct gpu_options){0});
    canvas_init(&canvas, &gpu, (struct canvas_options){0});

    if (strcmp(argv[1], "gpu_zones") == 0)
        gpu_zones(&canvas);
    else if (strcmp(argv[1], "inside_pass") == 0)
        inside_pass(&canvas);
    else if (strcmp(argv[1], "api_time") == 0)
        api_time(&gpu);
    else
        ((void (*)(void))dlsym(dlopen(argv[1], RTLD_NOW | RTLD_LOCAL), "plugin_run"))();

    canvas_finish(&canvas);
    gpu_finish(&gpu);
    return 0;
}
