/*
 * bench-vulkan WORKLOAD [NAME=NUMBER...]. What each workload measures in a round:
 *
 *     calls     recording the draws, which are never submitted
 *     passes    recording and submitting empty passes
 *     submits   100 submits of a buffer with one pass
 *     presents  one present
 *     frames    a whole frame: work, draws, submit and present
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/workloads/workload.h"
#include "tests/layer/support/window.h"

enum {
    MAX_THREADS = 16,
    SUBMITS_PER_ROUND = 100,
};

struct lane {
    pthread_t thread;
    struct gpu gpu; /* with a pool of its own */
    VkCommandBuffer *buffers;
    uint32_t buffer_count, next_buffer;
    struct stopwatch watch;
};

static struct gpu gpu;
static struct canvas canvas;
static struct buffer vertices;
static struct window window;
static VkQueryPool own_stamps;

ALWAYS_INLINE void record_draw(VkCommandBuffer commands, uint32_t index, enum reference_zone zone)
{
    /* A few pixels in one corner. */
    struct constants constants = {{0.9F, 0.9F}, index & 1};
    VkDeviceSize offset = 16 * (index & 1);
    TIMED(zone, vkCmdBindVertexBuffers(commands, 0, 1, &vertices.handle, &offset));
    TIMED(zone, vkCmdPushConstants(commands, gpu.layout, GRAPHICS_STAGES, 0, sizeof constants,
                                   &constants));
    TIMED(zone, vkCmdDraw(commands, 3, 1, 0, 0));
}

ALWAYS_INLINE void record_draws(VkCommandBuffer commands, uint32_t count, enum reference_zone zone)
{
    for (uint32_t i = 0; i < count; i++)
        record_draw(commands, i, zone);
}

/* callgrind counts the instructions under this name. */
__attribute__((noinline)) static void measured_calls(VkCommandBuffer commands)
{
    WITH_CHOSEN_ZONE(record_draws, commands, parameters.draws);
}

static void begin_pass(VkCommandBuffer commands)
{
    canvas_begin(&canvas, commands, 0);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, canvas.light);
}

static void calls_round(void *context)
{
    struct lane *lane = context;
    VkCommandBuffer commands = lane->buffers[lane->next_buffer++ % lane->buffer_count];
    commands_begin(commands, 0);
    begin_pass(commands);
    stopwatch_start(&lane->watch);
    measured_calls(commands);
    stopwatch_stop(&lane->watch);
    canvas_end(&canvas, commands);
    commands_end(commands);
    VK_OK(vkResetCommandBuffer, commands, 0);
}

static void record_passes(VkCommandBuffer commands, uint32_t count)
{
    commands_begin(commands, SIMULTANEOUS);
    for (uint32_t i = 0; i < count; i++)
        canvas_pass(&canvas, commands, NULL, 0);
    commands_end(commands);
}

static void passes_round(void *context)
{
    struct lane *lane = context;
    stopwatch_start(&lane->watch);
    record_passes(lane->buffers[0], parameters.passes);
    commands_submit(&gpu, lane->buffers, 1, VK_NULL_HANDLE);
    stopwatch_stop(&lane->watch);
    VK_OK(vkQueueWaitIdle, gpu.queue);
}

static void submits_round(void *context)
{
    struct lane *lane = context;
    record_passes(lane->buffers[0], 1);
    stopwatch_start(&lane->watch);
    for (int i = 0; i < SUBMITS_PER_ROUND; i++)
        commands_submit(&gpu, lane->buffers, 1, VK_NULL_HANDLE);
    stopwatch_stop(&lane->watch);
    VK_OK(vkQueueWaitIdle, gpu.queue);
}

static void presents_round(void *context)
{
    struct lane *lane = context;
    window_begin_frame(&window);
    window_submit_frame(&window, &canvas);
    VK_OK(vkQueueWaitIdle, gpu.queue);
    stopwatch_start(&lane->watch);
    window_present(&window, 1);
    stopwatch_stop(&lane->watch);
}

static void frames_round(void *context)
{
    struct lane *lane = context;
    uint32_t draws = parameters.draws, passes = parameters.passes;
    stopwatch_start(&lane->watch);
    VkCommandBuffer commands = window_begin_frame(&window);
    uint32_t slot = window.frame_count % WINDOW_FRAMES_IN_FLIGHT * draws;
    if (own_stamps)
        vkCmdResetQueryPool(commands, own_stamps, slot, draws);
    for (uint32_t pass = 0; pass < passes; pass++) {
        begin_pass(commands);
        for (uint32_t i = 0; i < draws / passes; i++) {
            do_work();
            record_draw(commands, i, REFERENCE_NONE);
            if (own_stamps)
                vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, own_stamps,
                                    slot++);
        }
        canvas_end(&canvas, commands);
    }
    window_submit_frame(&window, &canvas);
    window_present(&window, 1);
    stopwatch_stop(&lane->watch);
}

static const struct workload {
    const char *name;
    void (*round)(void *);
    bool presents;
} workloads[] = {
    {"calls", calls_round},         {"passes", passes_round},
    {"submits", submits_round},     {"presents", presents_round, true},
    {"frames", frames_round, true},
};
static const struct workload *workload;

static void *run_lane(void *context)
{
    struct lane *lane = context;
    lane->gpu = gpu;
    lane->gpu.pool = command_pool_create(&gpu, 0, VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT);
    lane->buffer_count = MAX(parameters.live_buffers, 1);
    lane->buffers = calloc(lane->buffer_count, sizeof *lane->buffers);
    REQUIRE(lane->buffers);
    for (uint32_t i = 0; i < lane->buffer_count; i++) {
        lane->buffers[i] = primary_begin(&lane->gpu, 0);
        commands_end(lane->buffers[i]);
    }
    /* The oldest entries of a table tend to be the quickest to find. */
    lane->next_buffer = lane->buffer_count / 2;

    stopwatch_run(&lane->watch, workload->round, lane);
    free(lane->buffers);
    return NULL;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < COUNT_OF(workloads); i++)
        workload = strcmp(argv[1], workloads[i].name) == 0 ? &workloads[i] : workload;
    if (!workload)
        facts_fail("usage: %s calls|passes|submits|presents|frames [NAME=NUMBER...]", argv[0]);
    parameters_read(argc - 2, argv + 2);
    size_t thread_count = workload->round == calls_round ? parameters.threads : 1;
    REQUIRE(thread_count >= 1 && thread_count <= MAX_THREADS);

    gpu_init(&gpu, (struct gpu_options){.windows = workload->presents});
    canvas_init(&canvas, &gpu, (struct canvas_options){0});
    buffer_init(&vertices, &gpu, 256);
    if (workload->presents)
        window_init(&window, &gpu);
    if (parameters.own_stamps)
        own_stamps = timestamp_pool_create(&gpu, WINDOW_FRAMES_IN_FLIGHT * parameters.draws);

    static struct lane lanes[MAX_THREADS];
    for (size_t i = 1; i < thread_count; i++)
        REQUIRE(pthread_create(&lanes[i].thread, NULL, run_lane, &lanes[i]) == 0);
    run_lane(&lanes[0]);
    for (size_t i = 1; i < thread_count; i++)
        pthread_join(lanes[i].thread, NULL);
    stopwatch_report(&lanes[0].watch);

    if (workload->presents)
        window_finish(&window);
    for (size_t i = 0; i < thread_count; i++)
        vkDestroyCommandPool(gpu.device, lanes[i].gpu.pool, NULL);
    vkDestroyQueryPool(gpu.device, own_stamps, NULL);
    buffer_finish(&vertices, &gpu);
    canvas_finish(&canvas);
    gpu_finish(&gpu);
    return 0;
}
