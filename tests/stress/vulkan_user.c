#include <drawprof.h>
#include <stdlib.h>

#include "tests/layer/support/window.h"
#include "tests/stress/stress.h"

struct vulkan_user {
    struct gpu gpu;
    struct canvas canvas;
    struct window window;
};

struct vulkan_user *vulkan_open(bool with_window)
{
    struct vulkan_user *user = calloc(1, sizeof *user);
    REQUIRE(user);
    gpu_init(&user->gpu, (struct gpu_options){.windows = with_window, .one_of_many = true});
    canvas_init(&user->canvas, &user->gpu, (struct canvas_options){0});
    if (with_window)
        window_init(&user->window, &user->gpu);
    return user;
}

void vulkan_close(struct vulkan_user *user)
{
    if (user->window.gpu)
        window_finish(&user->window);
    canvas_finish(&user->canvas);
    gpu_finish(&user->gpu);
    free(user);
}

static void draw(struct vulkan_user *user, VkPipeline pipeline, const char *label)
{
    DRAWPROF_ZONE("vulkan");
    VkCommandBuffer commands = primary_begin(&user->gpu, 0);
    label_begin(&user->gpu, commands, label);
    canvas_begin(&user->canvas, commands, 0);
    canvas_fill(&user->canvas, commands, pipeline, 1);
    canvas_end(&user->canvas, commands);
    label_end(&user->gpu, commands);
    commands_run(&user->gpu, commands);
    commands_free(&user->gpu, commands);
}

void vulkan_draw(struct vulkan_user *user, const char *label)
{
    draw(user, user->canvas.light, label);
    if (!user->window.gpu)
        return;
    window_begin_frame(&user->window);
    window_submit_frame(&user->window, &user->canvas);
    window_present(&user->window, 1);
}

void vulkan_draw_with_new_pipeline(struct vulkan_user *user)
{
    VkPipeline pipeline = canvas_pipeline_create(&user->canvas, CANVAS_LIGHT, 0);
    draw(user, pipeline, "new pipeline");
    vkDestroyPipeline(user->gpu.device, pipeline, NULL);
}

void vulkan_replace_swapchain(struct vulkan_user *user)
{
    window_recreate(&user->window, true);
}
