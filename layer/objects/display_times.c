#include "layer/objects/display_times.h"

#include <stdlib.h>

#include "common/capture/records_gpu.h"
#include "common/os/process.h"
#include "common/os/thread.h"
#include "runtime/process/clock.h"
#include "runtime/process/driver_gate.h"
#include "runtime/process/own_threads.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "sampler/interface.h"

#define LONGEST_WAIT_NS (20 * NS_PER_MS)
/* A hidden window's presents may never be shown. */
#define PATIENCE_NS NS_PER_S

enum {
    MAX_PENDING = 16,
};

struct pending {
    struct device *device; /* NULL once it is forgotten */
    struct shown_present present;
};

static os_mutex lock = OS_MUTEX_INIT;
static struct pending ring[MAX_PENDING];
static uint64_t added, removed;
static struct pending awaited; /* while the gate is entered */
static struct driver_gate gate;
static os_semaphore wake;
static atomic_uint owner_pid;

/* Returns whether there is one, and then the caller must leave the gate. */
static bool enter_oldest(void)
{
    os_mutex_lock(&lock);
    awaited = ring[removed % MAX_PENDING];
    bool is_entered = awaited.device && driver_gate_enter(&gate);
    os_mutex_unlock(&lock);
    return is_entered;
}

/* If it is shown before the first look, nobody knows when, and nothing is recorded. */
static void wait_for_oldest(void)
{
    for (uint64_t timeout_ns = 0; enter_oldest(); timeout_ns = LONGEST_WAIT_NS) {
        const struct shown_present *present = &awaited.present;
        VkResult result = awaited.device->next.vkWaitForPresentKHR(
            awaited.device->handle, present->swapchain, present->id, timeout_ns);
        uint64_t now_ns = clock_now_ns();
        driver_gate_leave(&gate);
        if ((result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) && timeout_ns)
            record_queue_send(
                RECORD_FRAME_SHOWN, frame_shown_record_code,
                &(struct frame_shown_record){present->frame, present->present_ns, now_ns});
        if (result != VK_TIMEOUT || now_ns > present->present_ns + PATIENCE_NS)
            return;
    }
}

static void run(void)
{
    uint64_t counted_ns = 0;
    for (os_semaphore_wait(&wake); !own_threads_are_ending(); os_semaphore_wait(&wake)) {
        wait_for_oldest();
        os_mutex_lock(&lock);
        removed++;
        os_mutex_unlock(&lock);
        uint64_t running_ns = os_current_thread_running_ns();
        self_stats_add_cost(COST_RECORDER, running_ns - counted_ns);
        counted_ns = running_ns;
    }
}

static void close_gate(void)
{
    driver_gate_close(&gate);
}

static void start(void)
{
    owner_pid = os_process_id();
    os_semaphore_init(&wake);
    if (atexit(close_gate) != 0 || !own_thread_start_helper(DISPLAY_THREAD_NAME, run, &wake))
        close_gate();
}

void display_times_expect(struct device *device, struct shown_present present)
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, start);
    if (atomic_load(&gate.is_closed))
        return;
    os_mutex_lock(&lock);
    bool has_room = added - removed < MAX_PENDING;
    if (has_room)
        ring[added++ % MAX_PENDING] = (struct pending){device, present};
    os_mutex_unlock(&lock);
    if (has_room)
        os_semaphore_post(&wake);
}

static bool is_of(const struct pending *pending, const struct device *device,
                  VkSwapchainKHR swapchain)
{
    return pending->device == device && (!swapchain || pending->present.swapchain == swapchain);
}

/* Returns whether the thread is still waiting for one of them. */
static bool forget_pending(const struct device *device, VkSwapchainKHR swapchain)
{
    os_mutex_lock(&lock);
    for (size_t i = 0; i < MAX_PENDING; i++) {
        if (is_of(&ring[i], device, swapchain))
            ring[i].device = NULL;
    }
    bool is_in_use = driver_gate_is_entered(&gate) && is_of(&awaited, device, swapchain);
    os_mutex_unlock(&lock);
    return is_in_use;
}

void display_times_forget(const struct device *device, VkSwapchainKHR swapchain)
{
    /* A forked child has neither the thread nor, perhaps, a free lock. */
    if (!device->abilities.present_wait || os_process_id() != owner_pid)
        return;
    /* At exit the system may have ended the thread anywhere. */
    while (!atomic_load(&gate.is_closed) && !recording_has_ended() &&
           forget_pending(device, swapchain))
        os_sleep_ms(1);
}
