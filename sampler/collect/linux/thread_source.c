#include "sampler/collect/linux/thread_source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/queue.h>

#include "common/os/clock.h"
#include "sampler/collect/linux/cpu_timer.h"
#include "sampler/collect/linux/perf_ring.h"
#include "sampler/collect/linux/signal_stack.h"
#include "sampler/collect/linux/switch_ring.h"
#include "sampler/collect/linux/thread_reader.h"

enum {
    RING_HOLDS_MS = 15,
    MIN_RING_SIZE = 32 << 10,
    MAX_RING_SIZE = 2 << 20,
    SAMPLES_IN_RING = 15,
    MIN_SAMPLES_IN_RING = 8,
    /* Rings are locked memory, of which a user usually has 8 MB. */
    FULL_SIZE_BUDGET = 4 << 20,
    RING_BUDGET = 16 << 20,
    SPARE_RING_COUNT = 4,
    MAX_KEPT_FILES = 128,
    /* Each takes one of the user's pending signals, and memory for its copies of the stack. */
    MAX_TIMERS = 128,
    IDLE_TIMER_MS = 200,
    WALL_PER_RUNNING = 50, /* at most, for a thread that asks for a scarce timer */
    RETRY_MS = 500,
    SWITCHES_RETRY_MS = 2000,
    PATIENCE_MS = 20, /* of its running time, for a thread to enter a hook */
    SILENT_TIMER_MS = 100,
};

struct thread_source {
    struct perf_ring ring;
    struct switch_ring switches;
    LIST_ENTRY(thread_source) link; /* while that is open */
    struct cpu_timer timer;
    LIST_ENTRY(thread_source) timer_link; /* while that is armed */
    uint64_t timer_used_ns;               /* when its thread was last known to be busy, or 0 */
    bool has_failed, has_ever_failed;
    enum unsampled_reason reason; /* why it last failed */
    uint64_t created_ns;
    uint64_t retry_ns;
    uint64_t switches_retry_ns;
    uint64_t asked_at_running_ns;
    uint64_t watched_ns, watched_running_ns; /* where runs_enough began to measure */
};

static struct {
    const struct sampler_host *host;
    enum sample_source source;      /* the one that is tried first */
    enum sample_source main_source; /* the one that has taken most snapshots */
    uint64_t period_ns, shortest_period_ns;
    size_t stack_size;
    bool may_take_risks;
    bool owns_signal;
    uintptr_t fault_handlers;
    size_t ring_count, ring_bytes;
    size_t slot_count, timer_count;
    LIST_HEAD(, thread_source) with_timers;
    uint64_t snapshot_counts[SOURCE_COUNT];
    LIST_HEAD(, thread_source) with_switches; /* the threads that call the API last */
} process;

static bool take_signal(void)
{
    if (!process.owns_signal)
        process.owns_signal = timer_signal_install();
    if (!process.owns_signal)
        process.host->log_problem("the program uses SIGURG itself, so running threads cannot be "
                                  "sampled with timers");
    return process.owns_signal;
}

enum sample_source thread_sources_start(const struct sampler_host *host, uint64_t period_ns,
                                        bool may_take_risks)
{
    /* With slack the kernel would wake us together with the program's sleepers, never between. */
    prctl(PR_SET_TIMERSLACK, 1);

    process.host = host;
    process.period_ns = process.shortest_period_ns = period_ns;
    process.stack_size = (size_t)host->settings->sample_stack_kb * 1024;
    process.may_take_risks = may_take_risks;
    process.fault_handlers = cpu_timer_fault_handlers();

    int wanted = host->settings->sample_source;
    int error = wanted == SAMPLE_SOURCE_TIMER ? 0 : perf_probe();
    if (wanted != SAMPLE_SOURCE_TIMER && !error)
        process.source = SOURCE_PERF;
    else if (wanted == SAMPLE_SOURCE_PERF)
        host->log_problem(
            "perf_event_open: %s, so only blocked threads are sampled; use --sample-source auto, "
            "or set kernel.perf_event_paranoid to 2",
            strerror(error));
    else if (take_signal())
        process.source = SOURCE_TIMER;
    process.main_source = process.source;
    return process.source;
}

void thread_sources_set_period(uint64_t period_ns)
{
    process.period_ns = period_ns;
}

/* A new fault handler often comes with a new signal stack, which may be too small for two. */
bool thread_sources_check(void)
{
    if (!process.owns_signal)
        return false;
    uintptr_t before = process.fault_handlers;
    process.fault_handlers = cpu_timer_fault_handlers();
    process.owns_signal = timer_signal_is_installed();
    if (!process.owns_signal)
        process.host->log_problem("the program has replaced the handler of SIGURG, so running "
                                  "threads are no longer sampled with timers");
    return !process.owns_signal || process.fault_handlers != before;
}

struct thread_source *thread_source_create(void)
{
    struct thread_source *source = calloc(1, sizeof *source);
    if (source)
        source->created_ns = os_monotonic_ns();
    return source;
}

void thread_source_destroy(struct thread_source *source, bool thread_is_gone)
{
    thread_source_stop(source);
    if (thread_is_gone) {
        process.slot_count -= source->timer.slot != NULL;
        cpu_timer_finish(&source->timer);
    }
    free(source);
}

static bool timer_is(const struct thread_source *source, enum timer_state state)
{
    return source->timer.slot && cpu_timer_state(&source->timer) == state;
}

void thread_source_follow_switches(struct thread_source *source,
                                   const struct thread_identity *thread, uint64_t now_ns)
{
    if (!source->ring.buffer.control || thread_source_has_switches(source) ||
        now_ns < source->switches_retry_ns)
        return;
    if (!switch_ring_open(&source->switches, thread->tid)) {
        if (errno == EPERM && thread->calls_api)
            process.host->log_note("memory to follow a thread's context switches could not be "
                                   "had, so its waits are timed by samples; raise ulimit -l");
        source->switches_retry_ns = now_ns + SWITCHES_RETRY_MS * NS_PER_MS;
        return;
    }
    struct thread_source *last = LIST_FIRST(&process.with_switches);
    while (last && LIST_NEXT(last, link))
        last = LIST_NEXT(last, link);
    if (last && thread->calls_api)
        LIST_INSERT_AFTER(last, source, link);
    else
        LIST_INSERT_HEAD(&process.with_switches, source, link);
}

static void close_switches(struct thread_source *source)
{
    if (thread_source_has_switches(source))
        LIST_REMOVE(source, link);
    switch_ring_close(&source->switches);
}

/* Stacks come first: rings of switches give up their locked memory before one of stacks shrinks. */
static bool lock_ring(struct thread_source *source, pid_t tid, size_t size, size_t stack_size)
{
    bool may_keep_file = thread_reader_may_keep_files() && process.ring_count < MAX_KEPT_FILES;
    while (
        !perf_ring_open(&source->ring, tid, process.period_ns, size, stack_size, may_keep_file)) {
        if (errno != EPERM || LIST_EMPTY(&process.with_switches))
            return false;
        close_switches(LIST_FIRST(&process.with_switches));
    }
    return true;
}

static bool open_ring(struct thread_source *source, pid_t tid)
{
    uint64_t samples = MAX(RING_HOLDS_MS * NS_PER_MS / process.shortest_period_ns, SAMPLES_IN_RING);
    size_t size = MIN_RING_SIZE;
    while (size < samples * process.stack_size && size < MAX_RING_SIZE)
        size *= 2;
    if (process.ring_bytes + size > FULL_SIZE_BUDGET)
        size = MAX(size / 4, MIN_RING_SIZE);

    errno = 0;
    for (; size >= MIN_RING_SIZE; size /= 2) {
        size_t stack_size = MIN(process.stack_size, size / MIN_SAMPLES_IN_RING);
        if (process.ring_bytes + size <= RING_BUDGET && lock_ring(source, tid, size, stack_size)) {
            process.ring_count++;
            process.ring_bytes += source->ring.buffer.size;
            return true;
        }
    }
    if (errno == EPERM)
        process.host->log_note("memory for a thread's perf ring could not be locked; raise "
                               "ulimit -l");
    return false;
}

static void fail(struct thread_source *source, enum unsampled_reason reason)
{
    source->has_failed = source->has_ever_failed = true;
    source->reason = reason;
}

static void prepare_timer(struct thread_source *source, const struct thread_identity *thread,
                          uint64_t running_ns)
{
    if (!source->asked_at_running_ns)
        source->asked_at_running_ns = running_ns;
    if (thread->calls_api) {
        process.host->request_thread_setup(thread->tid);
        if (running_ns - source->asked_at_running_ns < PATIENCE_MS * NS_PER_MS)
            return;
    }
    if (!process.may_take_risks) {
        fail(source, UNSAMPLED_NEEDS_SIGNAL);
        return;
    }
    cpu_timer_look_at_thread(&source->timer);
    if (timer_is(source, TIMER_READY))
        process.host->log_problem(
            "a thread that is not calling the API gets its first timer signal on its own stack, "
            "which can crash generated code that repurposes the stack pointer");
}

static bool timers_are_scarce(void)
{
    return process.slot_count >= MAX_TIMERS || signal_stacks_are_scarce();
}

/* 2% of the time. A rate, since any thread that wakes now and then would reach a sum in the end. */
static bool runs_enough(struct thread_source *source, uint64_t now_ns, uint64_t running_ns)
{
    uint64_t wall_ns = now_ns - source->watched_ns;
    uint64_t ran_ns = running_ns - source->watched_running_ns;
    if (wall_ns >= IDLE_TIMER_MS * NS_PER_MS) {
        source->watched_ns = now_ns;
        source->watched_running_ns = running_ns;
    }
    return ran_ns >= MAX(wall_ns, IDLE_TIMER_MS * NS_PER_MS) / WALL_PER_RUNNING;
}

static void disarm_timer(struct thread_source *source)
{
    if (!source->timer.armed)
        return;
    LIST_REMOVE(source, timer_link);
    process.timer_count--;
    cpu_timer_disarm(&source->timer);
}

/* Its thread keeps the slot, whose signal stack it may be using. */
static bool free_idlest_timer(uint64_t now_ns)
{
    struct thread_source *idlest = NULL, *source;
    LIST_FOREACH(source, &process.with_timers, timer_link)
    {
        if (!cpu_timer_has_more(&source->timer) &&
            (!idlest || source->timer_used_ns < idlest->timer_used_ns))
            idlest = source;
    }
    if (!idlest || idlest->timer_used_ns + IDLE_TIMER_MS * NS_PER_MS > now_ns)
        return false;
    disarm_timer(idlest);
    cpu_timer_release_copies(&idlest->timer);
    return true;
}

static bool arm_timer(struct thread_source *source, uint64_t now_ns)
{
    if ((process.timer_count == MAX_TIMERS && !free_idlest_timer(now_ns)) ||
        !cpu_timer_arm(&source->timer, process.period_ns))
        return false;
    LIST_INSERT_HEAD(&process.with_timers, source, timer_link);
    process.timer_count++;
    /* While they are scarce, only a thread that runs asks for one. */
    source->timer_used_ns = timers_are_scarce() ? now_ns : 0;
    if (process.source == SOURCE_PERF)
        process.host->log_note("no perf ring could be had, so a timer samples a thread at a lower "
                               "rate");
    return true;
}

static void start_timer(struct thread_source *source, const struct thread_identity *thread,
                        uint64_t now_ns, uint64_t running_ns)
{
    struct cpu_timer *timer = &source->timer;
    if (!timer->slot) {
        if (!cpu_timer_init(timer, thread->tid, source->created_ns, process.stack_size)) {
            fail(source, UNSAMPLED_NO_RESOURCES);
            return;
        }
        process.slot_count++;
    }
    if (cpu_timer_state(timer) == TIMER_UNPREPARED)
        prepare_timer(source, thread, running_ns);

    enum timer_state state = cpu_timer_state(timer);
    if (state == TIMER_READY) {
        if (!arm_timer(source, now_ns))
            fail(source, UNSAMPLED_NO_RESOURCES);
    } else if (state != TIMER_UNPREPARED) {
        fail(source, state == TIMER_SIGNAL_BLOCKED ? UNSAMPLED_BLOCKS_SIGNAL
                                                   : UNSAMPLED_SMALL_SIGNAL_STACK);
    }
}

void thread_source_try_to_start(struct thread_source *source, const struct thread_identity *thread,
                                uint64_t now_ns, uint64_t running_ns)
{
    if (now_ns < source->retry_ns)
        return;
    if (timers_are_scarce() && !runs_enough(source, now_ns, running_ns)) {
        if (!source->has_failed)
            fail(source, UNSAMPLED_NO_RESOURCES);
        return;
    }
    thread_source_stop(source);

    /* A thread may block the signal for a while only, as around pthread_create. */
    if (source->retry_ns && timer_is(source, TIMER_SIGNAL_BLOCKED))
        cpu_timer_start_over(&source->timer);
    source->retry_ns = 0;

    bool wants_timer = process.source == SOURCE_TIMER || source->timer.slot;
    if (!wants_timer && process.source == SOURCE_PERF && !open_ring(source, thread->tid))
        wants_timer = thread->calls_api &&
                      process.host->settings->sample_source == SAMPLE_SOURCE_AUTO && take_signal();
    if (wants_timer && process.owns_signal)
        start_timer(source, thread, now_ns, running_ns);
    else if (!source->ring.buffer.control)
        fail(source, UNSAMPLED_NO_RESOURCES);

    if (thread_source_is_active(source))
        source->has_failed = false;
    else if (source->has_failed && !timer_is(source, TIMER_UNPREPARED))
        source->retry_ns = now_ns + RETRY_MS * NS_PER_MS;
}

bool thread_source_is_active(const struct thread_source *source)
{
    return source->ring.buffer.control || (source->timer.armed && timer_is(source, TIMER_READY));
}

bool thread_source_next(struct thread_source *source, struct stack_snapshot *snapshot)
{
    if (source->ring.buffer.control) {
        if (!perf_ring_next(&source->ring, snapshot))
            return false;
        process.snapshot_counts[SOURCE_PERF]++;
        return true;
    }
    if (!source->timer.slot || !cpu_timer_next(&source->timer, snapshot))
        return false;
    process.snapshot_counts[SOURCE_TIMER]++;
    source->timer_used_ns = snapshot->time_ns;
    return true;
}

/* With a margin, so that two that are level do not take turns. */
bool thread_sources_main_has_changed(enum sample_source *source)
{
    enum sample_source other = process.main_source == SOURCE_PERF ? SOURCE_TIMER : SOURCE_PERF;
    uint64_t count = process.snapshot_counts[process.main_source];
    if (process.snapshot_counts[other] <= count + count / 4)
        return false;
    *source = process.main_source = other;
    return true;
}

bool thread_source_has_switches(const struct thread_source *source)
{
    return source->switches.buffer.control;
}

bool thread_source_has_new_switch(const struct thread_source *source)
{
    return perf_buffer_unread(&source->switches.buffer);
}

bool thread_source_next_switch(struct thread_source *source, struct context_switch *change)
{
    return switch_ring_next(&source->switches, change);
}

void thread_source_stop(struct thread_source *source)
{
    process.ring_count -= source->ring.buffer.control != NULL;
    process.ring_bytes -= source->ring.buffer.size;
    perf_ring_close(&source->ring);
    close_switches(source);
    disarm_timer(source);
}

void thread_source_start_over(struct thread_source *source)
{
    if (!timer_is(source, TIMER_READY))
        return;
    disarm_timer(source);
    cpu_timer_start_over(&source->timer);
    source->asked_at_running_ns = 0;
}

bool thread_source_has_failed(const struct thread_source *source)
{
    return source->has_failed;
}

const enum unsampled_reason *thread_source_last_failure(const struct thread_source *source)
{
    return source->has_ever_failed ? &source->reason : NULL;
}

bool thread_source_is_scarce(const struct thread_source *source, bool calls_api)
{
    bool rings_are_scarce =
        calls_api ? process.ring_bytes >= FULL_SIZE_BUDGET : process.ring_count >= SPARE_RING_COUNT;
    return rings_are_scarce && !source->has_failed;
}

/* A thread that works in bursts would be well into the next one before it had a ring again. */
void thread_source_stop_if_scarce(struct thread_source *source, bool was_busy)
{
    if (source->ring.buffer.control && process.ring_count >= SPARE_RING_COUNT &&
        (!was_busy || process.ring_bytes > FULL_SIZE_BUDGET))
        thread_source_stop(source);
}

void thread_source_follow_period(struct thread_source *source)
{
    if (source->ring.buffer.control)
        perf_ring_set_period(&source->ring, process.period_ns);
    else if (thread_source_is_active(source))
        cpu_timer_set_period(&source->timer, process.period_ns);
}

bool thread_source_has_snapshots(const struct thread_source *source)
{
    return perf_buffer_unread(&source->ring.buffer) ||
           (source->timer.slot && cpu_timer_has_more(&source->timer));
}

bool thread_source_is_crowded(const struct thread_source *source)
{
    return perf_buffer_is_crowded(&source->ring.buffer) ||
           perf_buffer_is_crowded(&source->switches.buffer);
}

uint64_t thread_source_explain(struct thread_source *source, uint64_t unexplained_ns,
                               enum sample_state *state)
{
    *state = source->ring.buffer.control && !source->ring.has_gap ? SAMPLE_KERNEL : SAMPLE_MISSED;
    source->ring.has_gap = false;
    /* One period is always yet to come. */
    uint64_t coming_ns = source->ring.period_ns + source->ring.carried_ns;
    if (source->ring.buffer.control)
        return unexplained_ns >= coming_ns + source->ring.period_ns ? unexplained_ns - coming_ns
                                                                    : 0;
    if (unexplained_ns > source->timer.period_ns + SILENT_TIMER_MS * NS_PER_MS)
        cpu_timer_check_mask(&source->timer);
    return cpu_timer_take_dropped_ns(&source->timer);
}
