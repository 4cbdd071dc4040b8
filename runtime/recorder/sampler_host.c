#include "runtime/recorder/sampler_host.h"

#include <stdio.h>
#include <string.h>

#include "common/os/process.h"
#include "common/os/thread.h"
#include "runtime/calls/command.h"
#include "runtime/calls/thread_list.h"
#include "runtime/live/live_stats.h"
#include "runtime/process/clock.h"
#include "runtime/process/controls.h"
#include "runtime/process/frame_counter.h"
#include "runtime/process/log.h"
#include "runtime/process/own_threads.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/recorder/capture_file.h"
#include "runtime/recorder/frames.h"
#include "runtime/recorder/sampled_calls.h"
#include "sampler/interface.h"

#define NOT_SAMPLED "stacks are not sampled: "

static const struct sampler_calls *_Atomic started_sampler;
static struct os_own_library own_library; /* holds every wrapper */

static struct thread *find_thread_locked(os_thread_id tid)
{
    THREAD_FOR_EACH (thread) {
        if (thread->tid == tid && !thread_has_ended(thread))
            return thread;
    }
    return NULL;
}

static size_t list_api_threads(os_thread_id *tids, size_t capacity)
{
    size_t count = 0;
    if (!threads_try_lock())
        return 0;
    THREAD_FOR_EACH (thread) {
        if (count < capacity && !thread_has_ended(thread))
            tids[count++] = thread->tid;
    }
    threads_unlock();
    return count;
}

static struct open_call read_open_call(os_thread_id tid)
{
    struct open_call call = {0};
    if (!threads_try_lock())
        return call;
    struct thread *thread = find_thread_locked(tid);
    uint64_t open_ticks = 0;
    if (thread)
        call.id = atomic_load_explicit(&thread->open_call, memory_order_acquire);
    /* In this order a delay between two reads can only make the call seem younger. */
    if (call.id && !(call.id & OPEN_CALL_LIGHT)) {
        uint64_t now_ticks = clock_ticks();
        uint64_t since_ticks = atomic_load_explicit(&thread->since_ticks, memory_order_acquire);
        open_ticks = subtract_or_zero(now_ticks, since_ticks);
    }
    threads_unlock();
    call.since_ns = subtract_or_zero(os_monotonic_ns(), clock_ticks_to_ns(open_ticks));
    return call;
}

/* In this order the start is never that of an earlier frame, which would make this one late. */
static uint64_t current_frame(uint64_t *start_ns)
{
    uint64_t frame = frame_counter_current();
    *start_ns = frame_counter_last_end_ns();
    return frame;
}

static enum stage stage_of_call(uint64_t id)
{
    const struct command *command = command_get(id & OPEN_CALL_COMMAND_MASK);
    return command ? command->stage : STAGE_APP;
}

static void request_thread_setup(os_thread_id tid)
{
    if (!threads_try_lock())
        return;
    struct thread *thread = find_thread_locked(tid);
    if (thread)
        thread_request(thread, &thread->wants_sampler_setup, true);
    threads_unlock();
}

static const char *command_of_wrapper(uintptr_t address, uint32_t *number)
{
    if (address < own_library.code_start || address >= own_library.code_end)
        return NULL;
    for (uint32_t id = COMMAND_NONE + 1; id < COMMAND_LIMIT; id++) {
        const struct command *command = command_get(id);
        if (command &&
            ((uintptr_t)command->wrapper == address || (uintptr_t)command->shortcut == address)) {
            *number = id;
            return command->name;
        }
    }
    return NULL;
}

/* It is never unloaded: its signal handler may be running at any time. */
static sampler_entry *load_sampler(void)
{
    const char *problem = os_find_own_library(&own_library);
    if (problem) {
        log_problem(NOT_SAMPLED "%s", problem);
        return NULL;
    }
    char path[PATH_MAX + sizeof SAMPLER_LIBRARY_NAME];
    snprintf(path, sizeof path, "%s/" SAMPLER_LIBRARY_NAME, own_library.folder);
    void *entry;
    problem = os_load_function(path, SAMPLER_ENTRY_NAME, &entry);
    if (problem)
        log_problem(NOT_SAMPLED "%s", problem);
    return (sampler_entry *)entry;
}

void sampler_host_start(void)
{
    static struct sampler_host host = {
        .version = DRAWPROF_VERSION,
        .start_thread = own_thread_start,
        .send = record_queue_send,
        .send_definition = record_queue_send_definition,
        .log_line = log_line,
        .log_note = log_note,
        .log_problem = log_problem,
        .add_cost = self_stats_add_cost,
        .add_rule_time = live_stats_add_rule_time,
        .frames_at = frames_at,
        .current_frame = current_frame,
        .presenting_thread = frames_presenting_thread,
        .wants_new_numbers = record_queue_take_renumbering,
        .is_paused = controls_is_paused,
        .list_api_threads = list_api_threads,
        .read_open_call = read_open_call,
        .stage_of_call = stage_of_call,
        .add_call_sample = sampled_calls_add_stack_sample,
        .request_thread_setup = request_thread_setup,
        .command_of_wrapper = command_of_wrapper,
    };
    host.settings = process_settings();
    host.origin_ns = clock_origin_ns();
    host.run_start_unix_ns = capture_file_run_start_unix_ns();
    host.has_own_descriptors = os_files_are_separate();
    sampler_entry *start = strcmp(host.settings->sample, "off") == 0 ? NULL : load_sampler();
    if (!start)
        return;

    const char *problem = NULL;
    const struct sampler_calls *sampler = start(&host, &problem);
    if (!sampler)
        log_problem(NOT_SAMPLED "%s", problem);
    atomic_store_explicit(&started_sampler, sampler, memory_order_release);
}

/* A forked child inherits no thread, no timer and no perf ring. */
static const struct sampler_calls *running_sampler(void)
{
    return recording_has_ended() ? NULL
                                 : atomic_load_explicit(&started_sampler, memory_order_acquire);
}

void sampler_host_stop(void)
{
    const struct sampler_calls *sampler = running_sampler();
    if (sampler)
        sampler->stop();
}

void sampler_host_set_up_thread(void)
{
    const struct sampler_calls *sampler = running_sampler();
    if (sampler)
        sampler->set_up_thread((uintptr_t)&thread_current->open_call);
}
