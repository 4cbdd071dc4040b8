#include "layer/objects/display_times.h"

#include <stdlib.h>

#include "common/capture/records_gpu.h"
#include "common/os/process.h"
#include "common/os/thread.h"
#include "runtime/process/clock.h"
#include "runtime/process/own_threads.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "sampler/interface.h"

#define LONGEST_WAIT_NS (20 * NS_PER_MS)
/* A hidden window's presents may never be shown. */
#define PATIENCE_NS NS_PER_S

enum {
    MAX_PENDING = 16,
    EXIT_WAIT_MS = 100,
};

struct pending {
    struct device *device; /* NULL once it is forgotten */
    struct shown_present present;
};

static os_mutex lock = OS_MUTEX_INIT;
static struct pending ring[MAX_PENDING];
static uint64_t added, removed;
static struct pending awaited; /* while `is_in_driver` */
static atomic_bool is_in_driver, is_stopped;
static os_semaphore wake;
static atomic_uint owner_pid;

/* Returns whether there is one, and then the caller must clear `is_in_driver`. */
static bool enter_oldest(void)
{
    os_mutex_lock(&lock);
    awaited = ring[removed % MAX_PENDING];
    atomic_store(&is_in_driver, true);
    bool is_wanted = awaited.device && !atomic_load(&is_stopped) && !own_threads_are_ending();
    atomic_store(&is_in_driver, is_wanted);
    os_mutex_unlock(&lock);
    return is_wanted;
}

/* If it is shown before the first look, nobody knows when, and nothing is recorded. */
static void wait_for_oldest(void)
{
    for (uint64_t timeout_ns = 0; enter_oldest(); timeout_ns = LONGEST_WAIT_NS) {
        const struct shown_present *present = &awaited.present;
        VkResult result = awaited.device->next.vkWaitForPresentKHR(
            awaited.device->handle, present->swapchain, present->id, timeout_ns);
        uint64_t now_ns = clock_now_ns();
        atomic_store(&is_in_driver, false);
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

/* Registered after the driver's exit handlers, so it runs before them. It takes no lock. */
static void leave_driver_at_exit(void)
{
    atomic_store(&is_stopped, true);
    for (int i = 0; i < EXIT_WAIT_MS && os_process_id() == owner_pid && atomic_load(&is_in_driver);
         i++)
        os_sleep_ms(1);
}

static void start(void)
{
    owner_pid = os_process_id();
    os_semaphore_init(&wake);
    if (atexit(leave_driver_at_exit) != 0 ||
        !own_thread_start_helper(DISPLAY_THREAD_NAME, run, &wake))
        atomic_store(&is_stopped, true);
}

void display_times_expect(struct device *device, struct shown_present present)
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, start);
    if (atomic_load(&is_stopped))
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

void display_times_forget(const struct device *device, VkSwapchainKHR swapchain)
{
    /* A forked child has neither the thread nor, perhaps, a free lock. */
    for (bool is_in_use = device->abilities.present_wait && os_process_id() == owner_pid;
         is_in_use;) {
        os_mutex_lock(&lock);
        for (size_t i = 0; i < MAX_PENDING; i++) {
            if (is_of(&ring[i], device, swapchain))
                ring[i].device = NULL;
        }
        is_in_use = atomic_load(&is_in_driver) && is_of(&awaited, device, swapchain);
        os_mutex_unlock(&lock);
        if (is_in_use)
            os_sleep_ms(1);
    }
}
