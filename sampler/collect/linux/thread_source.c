#include "sampler/collect/thread_source.h"

#include <string.h>

enum {
    RING_HOLDS_MS = 15,
    MIN_RING_SIZE = 32 << 10,
    MAX_RING_SIZE = 2 << 20,
    MIN_SAMPLES_IN_RING = 8,
    /* Rings are locked memory, of which a user usually has 8 MB. */
    FULL_SIZE_BUDGET = 4 << 20,
    RING_BUDGET = 16 << 20,
    SPARE_RING_COUNT = 4,
    RETRY_MS = 500,
    PATIENCE_MS = 20, /* of its running time, for a thread to enter a hook */
};

static bool take_signal(struct sampling *sampling)
{
    if (!sampling->owns_signal && !(sampling->owns_signal = timer_signal_install()))
        sampling->host->log_problem("the program uses SIGURG itself, so running threads cannot be "
                                    "sampled with timers");
    return sampling->owns_signal;
}

void source_choose(struct sampling *sampling)
{
    int wanted = sampling->host->settings->sample_source;
    int error = wanted == SAMPLE_SOURCE_TIMER ? 0 : perf_probe();
    if (wanted != SAMPLE_SOURCE_TIMER && !error) {
        sampling->source = SOURCE_PERF;
    } else if (wanted == SAMPLE_SOURCE_PERF) {
        sampling->source = SOURCE_NONE;
        sampling->host->log_problem(
            "perf_event_open: %s, so only blocked threads are sampled; use --sample-source auto, "
            "or set kernel.perf_event_paranoid to 2",
            strerror(error));
    } else {
        sampling->source = take_signal(sampling) ? SOURCE_TIMER : SOURCE_NONE;
    }
}

bool source_has_rings_to_spare(const struct sampling *sampling)
{
    return sampling->ring_count < SPARE_RING_COUNT;
}

bool source_is_short_of_rings(const struct sampling *sampling)
{
    return sampling->ring_bytes > FULL_SIZE_BUDGET;
}

static bool open_ring(struct source *source, struct sampling *sampling, pid_t tid)
{
    uint64_t samples = MAX(RING_HOLDS_MS * NS_PER_MS / sampling->period_ns, MIN_SAMPLES_IN_RING);
    size_t size = MIN_RING_SIZE;
    while (size < samples * sampling->stack_size && size < MAX_RING_SIZE)
        size *= 2;
    if (sampling->ring_bytes + size > FULL_SIZE_BUDGET)
        size = MAX(size / 4, MIN_RING_SIZE);

    for (; size >= MIN_RING_SIZE; size /= 2) {
        size_t stack_size = MIN(sampling->stack_size, size / MIN_SAMPLES_IN_RING);
        if (sampling->ring_bytes + size <= RING_BUDGET &&
            perf_ring_open(&source->ring, tid, sampling->period_ns, size, stack_size)) {
            sampling->ring_count++;
            sampling->ring_bytes += source->ring.size;
            return true;
        }
    }
    return false;
}

static void fail(struct source *source, enum unsampled_reason reason)
{
    source->has_failed = true;
    source->reason = reason;
}

static void prepare_timer(struct source *source, struct sampling *sampling,
                          const struct thread_identity *thread, uint64_t running_ns)
{
    if (!source->asked_at_running_ns)
        source->asked_at_running_ns = running_ns;
    if (thread->calls_api) {
        sampling->host->request_thread_setup(thread->tid);
        if (running_ns - source->asked_at_running_ns < PATIENCE_MS * NS_PER_MS)
            return;
    }
    if (sampling->selection.mode == SELECT_AUTO) {
        fail(source, UNSAMPLED_NEEDS_SIGNAL);
        return;
    }
    cpu_timer_look_at_thread(&source->timer);
    if (cpu_timer_state(&source->timer) == TIMER_READY)
        sampling->host->log_problem(
            "a thread that is not calling the API gets its first timer signal on its own stack, "
            "which can crash generated code that repurposes the stack pointer");
}

static void start_timer(struct source *source, struct sampling *sampling,
                        const struct thread_identity *thread, uint64_t running_ns)
{
    struct cpu_timer *timer = &source->timer;
    if (!timer->slot &&
        !cpu_timer_init(timer, thread->tid, sampling->period_ns, sampling->stack_size)) {
        fail(source, UNSAMPLED_NO_RESOURCES);
        return;
    }
    if (cpu_timer_state(timer) == TIMER_UNPREPARED)
        prepare_timer(source, sampling, thread, running_ns);

    enum timer_state state = cpu_timer_state(timer);
    if (state == TIMER_READY) {
        if (!cpu_timer_arm(timer))
            fail(source, UNSAMPLED_NO_RESOURCES);
    } else if (state != TIMER_UNPREPARED) {
        fail(source, state == TIMER_SIGNAL_BLOCKED ? UNSAMPLED_BLOCKS_SIGNAL
                                                   : UNSAMPLED_SMALL_SIGNAL_STACK);
    }
}

void source_try_to_start(struct source *source, struct sampling *sampling,
                         const struct thread_identity *thread, uint64_t running_ns)
{
    if (sampling->now_ns < source->retry_ns)
        return;
    source_stop(source, sampling);

    /* A thread may block the signal for a while only, as around pthread_create. */
    if (source->retry_ns && source->timer.slot &&
        cpu_timer_state(&source->timer) == TIMER_SIGNAL_BLOCKED)
        cpu_timer_start_over(&source->timer);
    source->retry_ns = 0;

    bool wants_timer = sampling->source == SOURCE_TIMER || source->timer.slot;
    if (!wants_timer && sampling->source == SOURCE_PERF &&
        !open_ring(source, sampling, thread->tid))
        wants_timer = thread->calls_api &&
                      sampling->host->settings->sample_source == SAMPLE_SOURCE_AUTO &&
                      take_signal(sampling);
    if (wants_timer && sampling->source == SOURCE_PERF)
        sampling->host->log_note("memory for a perf ring could not be locked, so a timer samples a "
                                 "thread at a lower rate; raise ulimit -l");
    if (wants_timer && sampling->owns_signal)
        start_timer(source, sampling, thread, running_ns);
    else if (!source->ring.control)
        fail(source, UNSAMPLED_NO_RESOURCES);

    if (source_is_active(source))
        source->has_failed = false;
    else if (source->has_failed &&
             !(source->timer.slot && cpu_timer_state(&source->timer) == TIMER_UNPREPARED))
        source->retry_ns = sampling->now_ns + RETRY_MS * NS_PER_MS;
}

bool source_is_active(const struct source *source)
{
    return source->ring.control ||
           (source->timer.armed && cpu_timer_state(&source->timer) == TIMER_READY);
}

bool source_next(struct source *source, struct sampling *sampling, struct snapshot *snapshot)
{
    if (source->ring.control)
        return perf_ring_next(&source->ring, sampling->scratch, snapshot);
    return source->timer.slot && cpu_timer_next(&source->timer, snapshot);
}

void source_stop(struct source *source, struct sampling *sampling)
{
    sampling->ring_count -= source->ring.control != NULL;
    sampling->ring_bytes -= source->ring.size;
    perf_ring_close(&source->ring);
    cpu_timer_disarm(&source->timer);
}

void source_finish(struct source *source, struct sampling *sampling)
{
    source_stop(source, sampling);
    cpu_timer_finish(&source->timer);
}
