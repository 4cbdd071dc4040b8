#include "runtime/recorder/recorder.h"

#include <string.h>

#include "common/os/clock.h"
#include "common/os/lock.h"
#include "common/os/process.h"
#include "common/os/thread.h"
#include "runtime/calls/thread_list.h"
#include "runtime/hotkeys/hotkeys.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"
#include "runtime/process/own_threads.h"
#include "runtime/process/process.h"
#include "runtime/recorder/sampler_host.h"
#include "runtime/recorder/ticker.h"
#include "runtime/recorder/writer.h"
#include "runtime/zones/zone_timer.h"
#include "sampler/interface.h"

#define NO_THREAD_MESSAGE "cannot start a thread, so nothing is recorded"
#define EXIT_WAIT_NS (100 * NS_PER_MS)

/* How long a stuck disk or terminal may delay the program's exit, and how long a lack of cores. */
enum {
    EXIT_WAITS_WHILE_STUCK = 30,
    EXIT_WAITS = 200,
};

const struct thread_callbacks thread_callbacks = {
    .start_recording = recorder_start,
    .wake_ticker = ticker_wake,
    .set_up_sampler = sampler_host_set_up_thread,
    .at_exit = zone_timer_end_all,
};

static uint32_t recorded_pid;
static os_semaphore all_done;

static void run_ticker(void)
{
    os_thread_separate_files();
    if (!own_thread_start(WRITER_THREAD_NAME, writer_run)) {
        log_problem(NO_THREAD_MESSAGE);
        log_flush();
        log_end();
        return;
    }
    hotkeys_start();
    ticker_run();
    hotkeys_stop();
    writer_ask_to_stop();
}

/*
 * This one keeps the program's descriptors, for its standard error. It also ends last: once the
 * main thread has ended, the last thread runs the program's exit handlers and flushes its files.
 */
static void run_logger(void)
{
    log_run_logger();
    own_threads_end_helpers();
    own_threads_join();
    os_semaphore_post(&all_done);
}

static void log_setting_problems(void)
{
    const char *line = process_setting_problems();
    for (const char *end = strchr(line, '\n'); end; end = strchr(line, '\n')) {
        log_problem("%.*s", (int)(end - line), line);
        line = end + 1;
    }
}

static void stop_at_exit(bool threads_are_alive)
{
    /* A child that was made by a bare system call has run no handler of os_at_fork. */
    if (!recording_is_running() || os_process_id() != recorded_pid)
        return;
    if (!threads_are_alive) {
        recording_set_ended();
        return;
    }
    os_mutexes_release_abandoned();

    /* The thread that exits gets no call of its exit hook. */
    if (thread_current)
        zone_timer_end_all(thread_current);
    ticker_ask_to_stop();

    /* In pieces, so that time in which the process is stopped does not count. */
    for (int i = 0, stuck = 0; i < EXIT_WAITS && stuck < EXIT_WAITS_WHILE_STUCK; i++) {
        if (os_semaphore_wait_until(&all_done, os_monotonic_ns() + EXIT_WAIT_NS))
            return;
        stuck += !own_threads_are_busy();
    }
}

static void start_once(void)
{
    if (recording_has_ended())
        return;
    log_setting_problems();
    clock_init();
    log_init();
    ticker_init();
    writer_init();
    hotkeys_init();
    os_semaphore_init(&all_done);
    recorded_pid = os_process_id();
    os_at_exit(stop_at_exit);
    recording_set_running();

    if (!own_thread_start(LOGGER_THREAD_NAME, run_logger) ||
        !own_thread_start(TICKER_THREAD_NAME, run_ticker)) {
        log_directly(NO_THREAD_MESSAGE);
        log_end();
    }
}

void recorder_start(void)
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, start_once);
}
