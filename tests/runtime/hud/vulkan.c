/*
 * hud-vulkan [NAME=NUMBER...] shows magenta windows. Besides the options of show.h:
 *
 *     width, height, format, present_mode, swapchain_flags
 *     windows=2       both are shown by one present
 *     resize=N        before frame N the first window takes new_width and new_height
 *     no_semaphores   the program waits for its fence before it presents
 *     regions         a present says that only the last pixel has changed
 *     read_back       also saves an image of the swapchain
 *     family=N        presents on a queue of that family
 *     host_reset      enables hostQueryReset
 *     held=N          then presents N more times while the GPU is held up; for the fake driver
 */
#include <unistd.h>

#include "tests/runtime/hud/show.h"
#include "tests/runtime/hud/vulkan_screen.h"

enum {
    MAX_WINDOWS = 2,
    MAX_HELD = 32
};

static struct gpu gpu;
static VkQueue present_queue;
static struct screen screens[MAX_WINDOWS];
static uint32_t screen_count;

static void present(uint32_t wait_count, const VkSemaphore *semaphores)
{
    VkSwapchainKHR swapchains[MAX_WINDOWS];
    uint32_t images[MAX_WINDOWS];
    for (uint32_t i = 0; i < screen_count; i++) {
        swapchains[i] = screens[i].swapchain;
        images[i] = screens[i].image;
    }
    static const VkRectLayerKHR last_pixel = {{639, 479}, {1, 1}};
    static const VkPresentRegionKHR changed = {1, &last_pixel};
    static const VkPresentRegionsKHR regions = {VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR, NULL, 1,
                                                &changed};
    VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             option("regions", 0) ? &regions : NULL,
                             wait_count,
                             semaphores,
                             screen_count,
                             swapchains,
                             images};
    VK_OK(vkQueuePresentKHR, present_queue, &info);
}

static void wait_for_rendering(void)
{
    for (uint32_t i = 0; i < screen_count; i++)
        fence_wait_and_reset(&gpu, screens[i].done);
}

static void frame(int index)
{
    if (index == option("resize", -1))
        screen_resize(screens, (VkExtent2D){option("new_width", 0), option("new_height", 0)});
    VkSemaphore rendered[MAX_WINDOWS];
    for (uint32_t i = 0; i < screen_count; i++)
        rendered[i] = screen_render(&screens[i]);
    if (option("no_semaphores", 0)) {
        wait_for_rendering();
        present(0, NULL);
    } else {
        present(screen_count, rendered);
        wait_for_rendering();
    }
}

/* A present that waited for the GPU would never return, and one that did not wait would run. */
static void present_while_held(int count)
{
    REQUIRE(count <= MAX_HELD);
    VkSemaphore gate = semaphore_create(&gpu, VK_SEMAPHORE_TYPE_TIMELINE), rendered[MAX_HELD];
    VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            NULL,
                                            1,
                                            &(uint64_t){1},
                                            1,
                                            &(uint64_t){0}};
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    for (int i = 0; i < count; i++) {
        rendered[i] = semaphore_create(&gpu, VK_SEMAPHORE_TYPE_BINARY);
        VkSubmitInfo batch = {
            VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &gate, &all, 0, NULL, 1, &rendered[i]};
        VK_OK(vkQueueSubmit, gpu.queue, 1, &batch, VK_NULL_HANDLE);
        present(1, &rendered[i]);
    }

    VkFence shown = fence_create(&gpu, 0);
    VK_OK(vkQueueSubmit, present_queue, 0, NULL, shown);
    REQUIRE(VK(vkWaitForFences, gpu.device, 1, &shown, true, 20 * NS_PER_MS) == VK_TIMEOUT);
    VK_OK(vkSignalSemaphore, gpu.device,
          &(VkSemaphoreSignalInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, gate, 1});
    VK_OK(vkDeviceWaitIdle, gpu.device);

    VK(vkDestroyFence, gpu.device, shown, NULL);
    VK(vkDestroySemaphore, gpu.device, gate, NULL);
    for (int i = 0; i < count; i++)
        VK(vkDestroySemaphore, gpu.device, rendered[i], NULL);
}

static void open_gpu(void)
{
    uint32_t family = option("family", 0);
    VkPhysicalDeviceVulkan12Features features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .imagelessFramebuffer = true,
        .timelineSemaphore = true, .hostQueryReset = option("host_reset", 0)};
    VkDeviceQueueCreateInfo queues[] = {
        {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, 0, 1, &(float){1}},
        {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, family, 1, &(float){1}},
    };
    gpu_init(&gpu, (struct gpu_options){
                       .windows = true,
                       .extension = option("regions", 0) ? "VK_KHR_incremental_present" : NULL,
                       .features = &features,
                       .queues = queues,
                       .queue_info_count = family ? 2 : 1,
                   });
    VK(vkGetDeviceQueue, gpu.device, family, 0, &present_queue);
}

int main(int argc, char **argv)
{
    (void)argc;
    options_read(argv);
    Display *display = XOpenDisplay(NULL);
    VkExtent2D size = {option("width", 640), option("height", 480)};
    screen_count = option("windows", 1);
    REQUIRE(display && screen_count <= MAX_WINDOWS);
    open_gpu();
    for (uint32_t i = 0; i < screen_count; i++)
        screen_init(&screens[i], &gpu, display, (int)(i * size.width), size);

    show_frames(frame);
    if (option("read_back", 0))
        screen_read_back(screens, "image");
    if (option("held", 0))
        present_while_held(option("held", 0));
    if (option("snapshot", 1)) {
        /* Mesa 25 presents on a thread, which drops what is left when the swapchain goes. */
        VK(vkDeviceWaitIdle, gpu.device);
        usleep(50000);
    }

    for (uint32_t i = 0; i < screen_count; i++) {
        screen_finish(&screens[i]);
        show_snapshot(display, screens[i].window, i ? "second" : "window");
    }
    gpu_finish(&gpu);
    XCloseDisplay(display);
    facts_print_totals();
    return 0;
}
