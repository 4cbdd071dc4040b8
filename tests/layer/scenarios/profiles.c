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
SCENARIO(frames_in_flight)
{
    struct scene scene;
    struct window window;
    scene_init(&scene, (struct gpu_options){.windows = true}, (struct canvas_options){0});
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
