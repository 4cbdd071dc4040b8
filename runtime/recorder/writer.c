#include "runtime/recorder/writer.h"

#include "common/os/clock.h"
#include "common/os/lock.h"
#include "common/os/thread.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/recorder/capture_file.h"
#include "runtime/recorder/sampler_host.h"

#define WRITE_INTERVAL_NS (100 * NS_PER_MS)

static os_semaphore stop;

void writer_init(void)
{
    os_semaphore_init(&stop);
    capture_file_read_environment();
}

static void write_pending(void)
{
    static uint64_t counted_ns;
    record_queue_drain(capture_file_append);
    log_flush();

    uint64_t running_ns = os_current_thread_running_ns();
    self_stats_add_cost(COST_RECORDER, running_ns - counted_ns);
    counted_ns = running_ns;
}

void writer_run(void)
{
    log_open(process_settings()->log);
    capture_file_open(process_settings());
    sampler_host_start();
    do
        write_pending();
    while (!os_semaphore_wait_until(&stop, os_monotonic_ns() + WRITE_INTERVAL_NS));

    sampler_host_stop();
    write_pending();
    self_stats_send(clock_now_ns());
    write_pending();
    capture_file_close();
    log_flush();
    log_end();
}

void writer_ask_to_stop(void)
{
    os_semaphore_post(&stop);
}
