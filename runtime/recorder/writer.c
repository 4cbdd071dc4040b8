#include "runtime/recorder/writer.h"

#include "common/os/clock.h"
#include "common/os/lock.h"
#include "common/os/thread.h"
#include "runtime/gpu/shader_files.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/self_stats.h"
#include "runtime/recorder/capture_file.h"
#include "runtime/recorder/control_channel.h"
#include "runtime/recorder/sampler_host.h"
#include "runtime/sensors/sensors.h"

#define WRITE_INTERVAL_NS (100 * NS_PER_MS)
#define FLIGHT_WRITE_INTERVAL_NS (200 * NS_PER_MS)
#define AFTER_SLICE_NS (20 * NS_PER_MS)

static os_semaphore stop;

void writer_init(void)
{
    os_semaphore_init(&stop);
    capture_file_read_environment();
}

static void write_pending(void)
{
    static uint64_t counted_ns;
    control_channel_take_request();
    sensors_read_if_due();
    shader_files_write();
    capture_file_write_queue();
    control_channel_answer();
    log_flush();

    uint64_t running_ns = os_current_thread_running_ns();
    self_stats_add_cost(COST_RECORDER, running_ns - counted_ns);
    counted_ns = running_ns;
}

/* Slices usually end at multiples of the interval. Writing just after them, a kill loses least. */
static uint64_t next_write_ns(void)
{
    uint64_t interval_ns =
        process_settings()->flight ? FLIGHT_WRITE_INTERVAL_NS : WRITE_INTERVAL_NS;
    uint64_t number = (clock_now_ns() + interval_ns - AFTER_SLICE_NS) / interval_ns;
    return clock_origin_ns() + number * interval_ns + AFTER_SLICE_NS;
}

void writer_run(void)
{
    capture_file_open(process_settings());
    log_open(process_settings()->log, capture_file_progress()->status);
    sampler_host_start();
    do
        write_pending();
    while (!os_semaphore_wait_until(&stop, next_write_ns()));

    sampler_host_stop();
    write_pending();
    self_stats_send(clock_now_ns());
    write_pending();
    control_channel_close();
    capture_file_close();
    log_flush();
    log_end();
}

void writer_ask_to_stop(void)
{
    os_semaphore_post(&stop);
}
