#include "sampler/collect/sampled_thread.h"

#include <string.h>

#include "common/os/linux/procfs.h"
#include "common/os/thread.h"

enum {
    MAX_PROBES = 100,
    API_WAIT_PIECE_MS = 40,
    OTHER_WAIT_PIECE_MS = 200,
    LONG_WAIT_PIECE_MS = 1000,
    LONG_WAIT_MS = 5000,
    LOOKS_PER_WAIT = 32, /* a thread that has been still for long is looked at less often */
    MAX_LOOK_INTERVAL_MS = 50,
    FRESH_MS = 12,
    BYSTANDER_ROUNDS = 5,
    IDLE_RING_MS = 1000,
    SILENT_TIMER_MS = 100,
};

static struct raw_sample describe(const struct target *target, struct sampling *sampling,
                                  enum sample_state state, const struct stack *stack)
{
    struct raw_sample sample = {target->identity, sampling->now_ns, .state = state};
    if (stack) {
        sample.depth = stack->depth;
        sample.end = stack->end;
        sample.guessed = stack->guessed;
    }
    if (target->identity.calls_api && (!stack || stack->end != STACK_END_ROOT))
        sample.stage = sampling->host->thread_stage(target->identity.tid);
    return sample;
}

static void probe_start(struct target *target, struct sampling *sampling)
{
    if (target->start != START_UNKNOWN)
        return;
    if (sampling->stack.end == STACK_END_ROOT)
        target->start =
            selection_takes_start(&sampling->selection, &sampling->namer, &sampling->stack)
                ? START_MATCHES
                : START_DIFFERS;
    else if (++target->probe_count == MAX_PROBES)
        target->start = START_DIFFERS;
    if (target->start == START_MATCHES)
        target->state = TARGET_SAMPLED;
}

static void send(const struct target *target, struct sampling *sampling,
                 const struct raw_sample *sample, const struct frame *frames)
{
    if (target->state == TARGET_SAMPLED && sample->weight_ns)
        sample_queue_add(sampling->queue, sample, frames);
}

static void send_stackless(struct target *target, struct sampling *sampling,
                           enum sample_state state, uint64_t weight_ns)
{
    if (weight_ns == 0)
        return;
    struct raw_sample sample = describe(target, sampling, state, NULL);
    sample.weight_ns = weight_ns;
    send(target, sampling, &sample, NULL);
    target->explained_running_ns += weight_ns;
}

static void drain_source(struct target *target, struct sampling *sampling)
{
    struct snapshot snapshot;
    while (source_next(&target->source, sampling, &snapshot)) {
        snapshot.stack.is_fresh = snapshot.time_ns + FRESH_MS * NS_PER_MS > sampling->now_ns;
        unwind(&sampling->modules, &snapshot.registers, &snapshot.stack, &sampling->stack);
        if (sampling->selection.needs_stacks)
            probe_start(target, sampling);
        struct raw_sample sample = describe(target, sampling, SAMPLE_RUNNING, &sampling->stack);
        sample.time_ns = snapshot.time_ns;
        sample.weight_ns = snapshot.weight_ns;
        send(target, sampling, &sample, sampling->stack.frames);
        target->explained_running_ns += snapshot.weight_ns;
    }
}

/* Gives a name to running time that no sample stands for. One period is always yet to come. */
static void explain_running_time(struct target *target, struct sampling *sampling)
{
    struct source *source = &target->source;
    uint64_t period_ns = sampling->period_ns;
    target->explained_running_ns =
        MIN(target->explained_running_ns, target->running_ns + 2 * period_ns);
    uint64_t open_ns = subtract_or_zero(target->running_ns, target->explained_running_ns);

    if (source->ring.control) {
        if (open_ns >= 2 * period_ns)
            send_stackless(target, sampling, source->ring.has_gap ? SAMPLE_MISSED : SAMPLE_KERNEL,
                           open_ns - period_ns);
        source->ring.has_gap = false;
    } else if (source_is_active(source)) {
        send_stackless(target, sampling, SAMPLE_MISSED, cpu_timer_take_dropped_ns(&source->timer));
        if (open_ns > period_ns + SILENT_TIMER_MS * NS_PER_MS)
            cpu_timer_check_mask(&source->timer);
    } else if (source->has_failed && open_ns >= period_ns) {
        send_stackless(target, sampling, SAMPLE_MISSED, open_ns);
        target->unsampled_ns += open_ns;
    }
}

static void start_source(struct target *target, struct sampling *sampling)
{
    /* Among hundreds of threads, one that hardly runs is not worth a ring. */
    uint64_t open_ns = subtract_or_zero(target->running_ns, target->explained_running_ns);
    if (sampling->source == SOURCE_PERF && !target->identity.calls_api &&
        !source_has_rings_to_spare(sampling) && !target->source.has_failed &&
        open_ns < sampling->period_ns)
        return;

    source_try_to_start(&target->source, sampling, &target->identity, target->running_ns);
    if (!source_is_active(&target->source))
        return;
    if (open_ns >= 2 * sampling->period_ns)
        send_stackless(target, sampling, SAMPLE_MISSED, open_ns);
    os_thread_running_ns(target->identity.tid, &target->explained_running_ns);
}

static void send_wait(struct target *target, struct sampling *sampling)
{
    target->wait.thread = target->identity;
    send(target, sampling, &target->wait, target->wait_frames.items);
    target->wait.weight_ns = 0;
}

static void end_wait(struct target *target, struct sampling *sampling)
{
    if (!target->is_blocked)
        return;
    send_wait(target, sampling);
    target->is_blocked = false;
    sampling->changed_ns = sampling->now_ns;
}

/* A thread that works in bursts would be well into the next one before it had a ring again. */
static bool may_keep_idle_ring(const struct target *target, const struct sampling *sampling)
{
    return target->identity.calls_api || source_has_rings_to_spare(sampling) ||
           (target->was_busy && !source_is_short_of_rings(sampling));
}

static void continue_wait(struct target *target, struct sampling *sampling, uint64_t elapsed_ns)
{
    target->wait.time_ns = sampling->now_ns;
    target->wait.weight_ns += elapsed_ns;
    target->ledger.counted_ns += elapsed_ns;

    uint64_t still_ms = (sampling->now_ns - target->last_ran_ns) / NS_PER_MS;
    uint64_t piece_ms = target->identity.calls_api ? API_WAIT_PIECE_MS
                        : still_ms < LONG_WAIT_MS  ? OTHER_WAIT_PIECE_MS
                                                   : LONG_WAIT_PIECE_MS;
    if (target->wait.weight_ns >= piece_ms * NS_PER_MS)
        send_wait(target, sampling);
    if (still_ms > IDLE_RING_MS && target->source.ring.control &&
        !may_keep_idle_ring(target, sampling))
        source_stop(&target->source, sampling);
}

/* Leaves the stack in `sampling`. False unless the thread stood still while it was read. */
static bool find_wait(struct target *target, struct sampling *sampling)
{
    pid_t tid = target->identity.tid;
    enum blocked_result result =
        blocked_unwind(tid, &sampling->files, &sampling->modules, &sampling->stack);
    if (result == BLOCKED_UNREADABLE)
        sampling->host->log_note("blocked threads are not sampled: the process may not read "
                                 "/proc/self/task/*/syscall");
    uint64_t running_ns;
    return result == BLOCKED_YES && os_thread_running_ns(tid, &running_ns) &&
           running_ns == target->running_ns;
}

static void begin_wait(struct target *target, struct sampling *sampling, uint64_t weight_ns)
{
    const struct stack *stack = &sampling->stack;
    if (!ARRAY_RESERVE(&target->wait_frames, stack->depth))
        return;
    if (sampling->selection.needs_stacks)
        probe_start(target, sampling);
    if (target->runnable_ns != NOT_MEASURED)
        weight_ns = blocked_ledger_settle(
            &target->ledger, sampling->now_ns - target->running_ns - target->runnable_ns, weight_ns,
            sampling->round_ns);
    memcpy(target->wait_frames.items, stack->frames, stack->depth * sizeof *stack->frames);
    target->wait = describe(target, sampling, SAMPLE_BLOCKED, stack);
    target->wait.weight_ns = weight_ns;
    target->is_blocked = true;
    sampling->changed_ns = sampling->now_ns;
}

/* The time that the thread has waited for a core since the last call. */
static uint64_t take_runnable_ns(struct target *target, struct sampling *sampling)
{
    uint64_t before_ns = target->runnable_ns;
    char line[PROCFS_LINE_SIZE];
    ssize_t length =
        task_files_read(&sampling->files, target->identity.tid, TASK_SCHEDULING, line, sizeof line);
    if (procfs_parse_runnable_ns(line, length, &target->runnable_ns))
        return subtract_or_zero(target->runnable_ns, before_ns);
    target->runnable_ns = NOT_MEASURED;
    return 0;
}

/* The thread has run since the last look, so an old wait is over and a new one may have begun. */
static void follow_waits(struct target *target, struct sampling *sampling, uint64_t elapsed_ns,
                         uint64_t ran_ns)
{
    bool ran_all_along = ran_ns >= elapsed_ns - elapsed_ns / 8;
    bool waits = !ran_all_along && find_wait(target, sampling);
    bool is_late = elapsed_ns > sampling->round_ns * 3 / 2;
    bool waited_long =
        target->is_blocked && (is_late || target->wait.weight_ns > 2 * sampling->round_ns);

    /* From outside, a thread that was woken and has yet to get a core seems to be still waiting. */
    int64_t delay_ns = waits || waited_long ? (int64_t)take_runnable_ns(target, sampling) : 0;
    int64_t old_share_ns = waited_long ? -delay_ns : 0;
    uint64_t new_share_ns = elapsed_ns;

    /* A late look stands for too much. What is not known of that time is shared out evenly. */
    if (is_late) {
        int64_t unknown_ns = (int64_t)subtract_or_zero(elapsed_ns, ran_ns) + old_share_ns;
        old_share_ns = waits && unknown_ns > 0 ? unknown_ns / 2 : unknown_ns;
        new_share_ns = (uint64_t)MAX(unknown_ns - (target->is_blocked ? old_share_ns : 0),
                                     (int64_t)sampling->round_ns / 2);
    }
    if (target->is_blocked) {
        uint64_t change_ns = (uint64_t)MAX(old_share_ns, -(int64_t)target->wait.weight_ns);
        target->wait.weight_ns += change_ns;
        target->wait.time_ns += change_ns;
        target->ledger.counted_ns += change_ns;
    }
    end_wait(target, sampling);
    if (waits)
        begin_wait(target, sampling, new_share_ns);
}

static bool is_due(const struct target *target, const struct sampling *sampling)
{
    if (target->identity.calls_api)
        return true;
    uint64_t since_ns = sampling->now_ns - target->looked_ns;

    /* A thread that nobody asked for is sampled for its work, and its waits matter less. */
    if (sampling->selection.mode == SELECT_AUTO && since_ns < BYSTANDER_ROUNDS * sampling->round_ns)
        return false;
    uint64_t still_ns = sampling->now_ns - target->last_ran_ns;
    return !target->is_blocked || target->source.ring.position != target->looked_position ||
           since_ns >= MIN(still_ns / LOOKS_PER_WAIT, MAX_LOOK_INTERVAL_MS * NS_PER_MS);
}

static void look(struct target *target, struct sampling *sampling)
{
    uint64_t before_ns = target->running_ns, elapsed_ns = sampling->now_ns - target->looked_ns;
    target->looked_ns = sampling->now_ns;
    target->looked_position = target->source.ring.position;
    target->is_gone = !os_thread_running_ns(target->identity.tid, &target->running_ns) ||
                      target->running_ns < before_ns;
    if (target->is_gone)
        return;
    uint64_t ran_ns = target->running_ns - before_ns;
    if (ran_ns == 0 && target->is_blocked) {
        continue_wait(target, sampling, elapsed_ns);
        return;
    }

    follow_waits(target, sampling, elapsed_ns, ran_ns);
    target->last_ran_ns = sampling->now_ns;
    drain_source(target, sampling);
    explain_running_time(target, sampling);
    if (ran_ns && !source_is_active(&target->source))
        start_source(target, sampling);
}

void target_poll(struct target *target, struct sampling *sampling)
{
    if (target->state == TARGET_IGNORED || target->is_gone)
        return;
    if (perf_ring_has_more(&target->source.ring))
        drain_source(target, sampling);
    if (is_due(target, sampling))
        look(target, sampling);
    if (target->state == TARGET_PROBED && target->start == START_DIFFERS)
        target_set_state(target, sampling, TARGET_IGNORED);
}

static void stop(struct target *target, struct sampling *sampling)
{
    if (!target->is_gone)
        look(target, sampling);
    drain_source(target, sampling);
    end_wait(target, sampling);
    source_stop(&target->source, sampling);
}

void target_set_state(struct target *target, struct sampling *sampling, enum target_state state)
{
    enum target_state before = target->state;
    if (before != TARGET_IGNORED && state == TARGET_IGNORED)
        stop(target, sampling);
    target->state = state;
    if (before != TARGET_IGNORED || state == TARGET_IGNORED)
        return;

    target->is_gone = !os_thread_running_ns(target->identity.tid, &target->running_ns);
    target->explained_running_ns = target->running_ns;
    target->looked_ns = target->last_ran_ns = sampling->now_ns;
    target->ledger = (struct blocked_ledger){0};
    if (target->identity.calls_api || target->was_busy)
        start_source(target, sampling);
}

void target_finish(struct target *target, struct sampling *sampling)
{
    target_set_state(target, sampling, TARGET_IGNORED);
    if (target->is_gone)
        source_finish(&target->source, sampling);
    task_files_forget(&sampling->files, target->identity.tid);
    ARRAY_FINISH(&target->wait_frames);
}
