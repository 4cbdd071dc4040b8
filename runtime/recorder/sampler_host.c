#include "runtime/recorder/sampler_host.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/os/linux/own_descriptors.h"
#include "runtime/calls/thread.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/recorder/frames.h"
#include "runtime/recorder/recorder.h"
#include "sampler/interface.h"

static const struct sampler_calls *_Atomic running_sampler;

/* The code of this library, which holds every wrapper. */
static uintptr_t own_code_start, own_code_end;

static struct thread *find_thread_locked(pid_t tid)
{
    THREAD_FOR_EACH (thread) {
        if (thread->tid == tid && !thread_has_ended(thread))
            return thread;
    }
    return NULL;
}

static size_t list_api_threads(pid_t *tids, size_t capacity)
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

static enum stage thread_stage(pid_t tid)
{
    if (!threads_try_lock())
        return STAGE_APP;
    struct thread *thread = find_thread_locked(tid);
    uint64_t word = thread ? atomic_load_explicit(&thread->word, memory_order_relaxed) : 0;
    threads_unlock();

    const struct command *command = word ? command_get(word & WORD_COMMAND_MASK) : NULL;
    return command ? command->stage : STAGE_APP;
}

static void request_attention(pid_t tid)
{
    if (!threads_try_lock())
        return;
    struct thread *thread = find_thread_locked(tid);
    if (thread)
        thread_request_attention(thread);
    threads_unlock();
}

static const struct command *command_of_wrapper(uintptr_t address)
{
    if (address < own_code_start || address >= own_code_end)
        return NULL;
    for (uint32_t id = COMMAND_NONE + 1; id < COMMAND_LIMIT; id++) {
        const struct command *command = command_get(id);
        if (command &&
            ((uintptr_t)command->wrapper == address || (uintptr_t)command->shortcut == address))
            return command;
    }
    return NULL;
}

/* The loader's name for this library may be relative or a link. The kernel's is neither. */
static bool locate_sampler(char path[PATH_MAX])
{
    char *maps = procfs_read_whole("/proc/self/maps");
    uintptr_t here = (uintptr_t)locate_sampler;
    bool found = false;
    for (char *rest = maps, *line; !found && (line = strsep(&rest, "\n")) && *line;) {
        char *dash;
        own_code_start = strtoumax(line, &dash, 16);
        own_code_end = strtoumax(dash + 1, NULL, 16);
        const char *folder = strchr(line, '/');
        if (here >= own_code_start && here < own_code_end && folder)
            found = snprintf(path, PATH_MAX, "%.*s/" SAMPLER_LIBRARY_NAME,
                             (int)(strrchr(folder, '/') - folder), folder) < PATH_MAX;
    }
    free(maps);
    return found;
}

static const char *explain_load_failure(void)
{
    static char bytes[1024];
    struct text text = TEXT_IN(bytes);
    const char *error = dlerror();
    text_append(&text, "%s", error ? error : "the sampler did not load");
    if (sizeof(void *) == 4)
        text_append(&text, "; a 32-bit program needs the 32-bit sampler and libdw (on Debian, "
                           "libdw1:i386)");
    return bytes;
}

static const struct sampler_calls *load_sampler(const struct sampler_host *host,
                                                const char **problem)
{
    char path[PATH_MAX];
    if (!locate_sampler(path)) {
        *problem = "/proc/self/maps cannot be read";
        return NULL;
    }
    /* Never closed: its signal handler may be running at any time. */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    sampler_entry *start = library ? (sampler_entry *)dlsym(library, SAMPLER_ENTRY_NAME) : NULL;
    if (!start) {
        *problem = explain_load_failure();
        return NULL;
    }
    return start(host, problem);
}

void sampler_host_start(void)
{
    static struct sampler_host host = {
        .version = DRAWPROF_VERSION,
        .spawn = recorder_spawn,
        .send = outbox_send,
        .send_definition = outbox_send_definition,
        .log_line = log_line,
        .log_note = log_note,
        .log_problem = log_problem,
        .tally_cost = tally_cost,
        .frames_at = frames_at,
        .list_api_threads = list_api_threads,
        .thread_stage = thread_stage,
        .request_attention = request_attention,
        .command_of_wrapper = command_of_wrapper,
    };
    host.settings = recorder_settings();
    host.origin_ns = clock_origin_ns();
    host.has_own_descriptors = own_descriptors_exist();
    if (strcmp(host.settings->sample, "off") == 0)
        return;

    const char *problem = NULL;
    const struct sampler_calls *sampler = load_sampler(&host, &problem);
    if (!sampler)
        log_problem("stacks are not sampled: %s", problem);
    atomic_store_explicit(&running_sampler, sampler, memory_order_release);
}

void sampler_host_stop(void)
{
    const struct sampler_calls *sampler =
        atomic_load_explicit(&running_sampler, memory_order_acquire);
    if (sampler)
        sampler->stop();
}

void sampler_host_attend(void)
{
    const struct sampler_calls *sampler =
        atomic_load_explicit(&running_sampler, memory_order_acquire);
    if (sampler)
        sampler->attend();
}

void sampler_host_forget(void)
{
    /* A child inherits no thread, no timer and no perf ring, so there is nothing to undo. */
    atomic_store_explicit(&running_sampler, NULL, memory_order_relaxed);
}

size_t sampler_host_take_stages(pid_t tid, struct sampled_stage *stages, size_t capacity)
{
    const struct sampler_calls *sampler =
        atomic_load_explicit(&running_sampler, memory_order_acquire);
    return sampler ? sampler->take_stages(tid, stages, capacity) : 0;
}
