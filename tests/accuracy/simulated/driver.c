/* A driver with one GPU queue and a display, which behaves as the fake drivers' profiles do. */
#include <math.h>
#include <stdio.h>

#include "common/capture/records_cpu.h"
#include "common/util/checked_alloc.h"
#include "tests/accuracy/game/renderer.h"
#include "tests/accuracy/game/scenario.h"
#include "tests/accuracy/simulated/machine.h"

#define IN_DRIVER(function) function "@libgallium.so"
#define GOVERNOR_NS (100 * NS_PER_MS)

enum {
    CALL_US = 10,
    QUEUED_DRAW_US = 1,
    SUBMIT_US = 40,
    SUBMIT_TO_START_US = 80,
};

static uint64_t recorded_gpu_ns[RENDERER_MAX_SLOTS], slot_done_ns[RENDERER_MAX_SLOTS];
static uint64_t gpu_free_ns, gpu_busy_ns;
static uint64_t shown_ns[RENDERER_MAX_SLOTS]; /* of the latest frames, the last one first */
static uint64_t queued_draws;

static bool has_thread(void)
{
    return scenario.throttle == THROTTLE_ON_ITS_THREAD;
}

/* Vulkan has three images, and GL as many back buffers as frames in flight, but two at least. */
static uint64_t image_free_ns(void)
{
    return shown_ns[scenario.api == API_GL && scenario.in_flight == 3 ? 2 : 1];
}

static void sleep_until(uint64_t time_ns)
{
    machine_block_in(IN_DRIVER("wait_for_event") ";ioctl@libc.so.6", time_ns);
}

static void run_driver_thread(void)
{
    machine_thread()->is_drivers = true;
    for (;;) {
        machine_take_in("pthread_cond_wait@libc.so.6", SEMAPHORE_DRIVER_WORK);
        sleep_until(image_free_ns());
        machine_run_in(IN_DRIVER("glthread_unmarshal_batch"), queued_draws * scenario.draw_ns);
        machine_post_in("pthread_cond_signal@libc.so.6", SEMAPHORE_DRIVER_DONE);
    }
}

static void begin_call(enum call call, uint64_t ns)
{
    machine_begin_call(call);
    machine_run_in(IN_DRIVER("driver_entry"), ns);
}

static void make_call(enum call call, uint64_t ns)
{
    begin_call(call, ns);
    machine_end_call();
}

static void take_image(enum call call)
{
    begin_call(call, CALL_US * NS_PER_US);
    if (scenario.throttle == THROTTLE_BEFORE_DRAWING)
        sleep_until(image_free_ns());
    machine_end_call();
}

void renderer_open(void)
{
    if (has_thread())
        machine_start_thread("fake:gl0", run_driver_thread, PRIORITY_NORMAL);
}

void renderer_close(void)
{
    printf("= gpu_work_ms %f\n", (double)gpu_busy_ns / NS_PER_MS);
}

void renderer_wait(unsigned slot)
{
    if (scenario.api == API_GL && scenario.in_flight > 1)
        return;
    begin_call(CALL_WAIT, CALL_US * NS_PER_US);
    sleep_until(slot_done_ns[slot]);
    machine_end_call();
}

void renderer_compile(void)
{
    ENTER_FUNCTION();
    make_call(CALL_COMPILE, scenario.compile_ns);
}

/* In Vulkan it is the program that copies the texels. */
void renderer_upload(void)
{
    ENTER_FUNCTION();
    if (scenario.api == API_VULKAN)
        machine_copy(scenario.upload_ns);
    make_call(CALL_UPLOAD, scenario.api == API_GL ? scenario.upload_ns : CALL_US * NS_PER_US);
}

void renderer_record(unsigned slot, struct frame_costs costs)
{
    ENTER_FUNCTION();
    if (has_thread()) {
        queued_draws = costs.draws;
        begin_call(CALL_CLEAR, CALL_US * NS_PER_US);
        machine_post_in("pthread_cond_signal@libc.so.6", SEMAPHORE_DRIVER_WORK);
        machine_end_call();
    } else if (scenario.api == API_GL) {
        take_image(CALL_CLEAR);
    }
    for (uint64_t i = 0; i < costs.draws; i++)
        make_call(CALL_DRAW, has_thread() ? QUEUED_DRAW_US * NS_PER_US : scenario.draw_ns);
    recorded_gpu_ns[slot] = costs.gpu_ns;
}

static double gpu_slowdown(void)
{
    static double slowdown = 1;
    static uint64_t changed_ns, busy_before_ns;
    uint64_t elapsed_ns = gpu_free_ns - changed_ns;
    if (scenario.slows_gpu && elapsed_ns >= GOVERNOR_NS) {
        double busy = (double)(gpu_busy_ns - busy_before_ns) / (double)elapsed_ns;
        slowdown = fmin(fmax(slowdown * 0.9 / busy, 1), 2);
        changed_ns = gpu_free_ns;
        busy_before_ns = gpu_busy_ns;
    }
    return slowdown;
}

static void submit(unsigned slot)
{
    uint64_t now_ns = machine_now_ns();
    uint64_t ns = (uint64_t)((double)recorded_gpu_ns[slot] * gpu_slowdown());
    uint64_t start_ns = MAX(gpu_free_ns, now_ns + SUBMIT_TO_START_US * NS_PER_US);
    start_ns = MAX(start_ns, image_free_ns());
    gpu_free_ns = slot_done_ns[slot] = start_ns + ns;
    gpu_busy_ns += ns;
    CHECK_ALLOC(
        ARRAY_PUSH(&history.submissions, (struct submission){history.frame_ends_ns.count, now_ns,
                                                             start_ns, gpu_free_ns}));
}

static void queue_for_display(void)
{
    uint64_t time_ns = gpu_free_ns;
    if (scenario.present_mode == PRESENT_MODE_FIFO)
        time_ns = (MAX(time_ns, shown_ns[0]) / scenario.refresh_ns + 1) * scenario.refresh_ns;
    for (size_t i = COUNT_OF(shown_ns) - 1; i > 0; i--)
        shown_ns[i] = shown_ns[i - 1];
    shown_ns[0] = time_ns;
}

void renderer_show(unsigned slot)
{
    if (scenario.api == API_VULKAN) {
        take_image(CALL_ACQUIRE);
        begin_call(CALL_SUBMIT, SUBMIT_US * NS_PER_US);
        submit(slot);
        machine_end_call();
    }

    begin_call(CALL_PRESENT, SUBMIT_US * NS_PER_US);
    if (has_thread())
        machine_take_in(IN_DRIVER("util_queue_fence_wait") ";syscall@libc.so.6",
                        SEMAPHORE_DRIVER_DONE);
    if (scenario.api == API_GL)
        submit(slot);
    queue_for_display();
    if (scenario.throttle == THROTTLE_IN_PRESENT)
        sleep_until(image_free_ns());
    if (scenario.throttle == THROTTLE_BY_SPINNING &&
        (scenario.api == API_GL || scenario.present_mode == PRESENT_MODE_FIFO))
        machine_spin_in(IN_DRIVER("wait_for_event"), image_free_ns());
    machine_end_call();

    history.presenter = (uint32_t)(machine_thread() - history.threads);
    CHECK_ALLOC(ARRAY_PUSH(&history.frame_ends_ns, machine_now_ns()));
}
