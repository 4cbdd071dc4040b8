#include "sampler/collect/sampled_thread.h"

#include <string.h>

#include "common/os/clock.h"
#include "sampler/collect/mutex_owner.h"
#include "sampler/collect/thread_reader.h"

#define NOW UINT64_MAX

enum {
    MAX_PROBES = 100,
    API_WAIT_PIECE_MS = 40,
    OTHER_WAIT_PIECE_MS = 200,
    LONG_WAIT_PIECE_MS = 1000,
    LONG_WAIT_MS = 5000,
    LOOKS_PER_WAIT = 32, /* a thread that has been still for long is looked at less often */
    MAX_LOOK_INTERVAL_MS = 50,
    FRESH_MS = 12,
    WORKER_ROUNDS = 5,
    IDLE_MS = 1000,
};

/*
 * The stage at a moment that is past, or for NOW. The thread may have moved on since, so its open
 * call counts only if that had begun by then. A call that has ended leaves no trace.
 */
static enum stage stage_at(struct sampled_thread *thread, const struct sampler_host *host,
                           uint64_t time_ns)
{
    if (!thread->identity.calls_api)
        return STAGE_APP;
    struct open_call call = host->read_open_call(thread->identity.tid);
    if (call.id != thread->last_call.id)
        thread->last_call = call;
    return thread->last_call.since_ns <= time_ns ? host->stage_of_call(call.id) : STAGE_APP;
}

/* For the stack in `context`. One that is whole tells its stage by the wrappers in it. */
static struct raw_sample describe(struct sampled_thread *thread,
                                  const struct sampling_context *context, enum sample_state state,
                                  const struct stack_snapshot *snapshot)
{
    const struct stack *stack = &context->stack;
    struct raw_sample sample = {
        thread->identity,  snapshot->time_ns,         snapshot->weight_ns,  state,
        .end = stack->end, .guessed = stack->guessed, .depth = stack->depth};
    if (stack->end != STACK_END_ROOT)
        sample.stage = snapshot->has_open_call ? context->host->stage_of_call(snapshot->open_call)
                                               : stage_at(thread, context->host, snapshot->time_ns);
    return sample;
}

static void probe_start(struct sampled_thread *thread, struct sampling_context *context)
{
    if (!context->selection.needs_stacks || thread->start != START_UNKNOWN)
        return;
    if (context->stack.end == STACK_END_ROOT)
        thread->start =
            thread_selection_takes_start(&context->selection, context->symbolizer, &context->stack)
                ? START_MATCHES
                : START_DIFFERS;
    else if (++thread->probe_count == MAX_PROBES)
        thread->start = START_DIFFERS;
    if (thread->start == START_MATCHES)
        thread->state = THREAD_SAMPLED;
}

static void send(const struct sampled_thread *thread, struct sampling_context *context,
                 const struct raw_sample *sample, const struct stack_frame *frames)
{
    if (thread->state == THREAD_SAMPLED && sample->weight_ns)
        sample_queue_add(context->queue, sample, frames);
}

static void send_missed(struct sampled_thread *thread, struct sampling_context *context,
                        uint64_t weight_ns)
{
    if (weight_ns == 0)
        return;
    struct raw_sample sample = {thread->identity, context->now_ns, weight_ns, SAMPLE_MISSED,
                                stage_at(thread, context->host, NOW)};
    send(thread, context, &sample, NULL);
    thread->explained_running_ns += weight_ns;
}

/* Time in the kernel that no snapshot stands for. The reader places what page faults leave. */
static void send_kernel_time(struct sampled_thread *thread, struct sampling_context *context,
                             uint64_t weight_ns, uint64_t time_ns, enum stage stage)
{
    uint64_t faults_ns = fault_credit_take(&thread->fault_credit, weight_ns, time_ns);
    struct raw_sample rest = {thread->identity, time_ns, weight_ns - faults_ns, SAMPLE_KERNEL,
                              stage};
    thread->fault.thread = thread->identity;
    thread->fault.time_ns = time_ns - rest.weight_ns;
    thread->fault.weight_ns = faults_ns;
    send(thread, context, &thread->fault, thread->fault_frames.items);
    send(thread, context, &rest, NULL);
    thread->explained_running_ns += weight_ns;
    thread->kernel_sent_ns += weight_ns;
}

/* For the stack in `context`. */
static void keep_fault(struct sampled_thread *thread, struct sampling_context *context,
                       const struct stack_snapshot *snapshot)
{
    const struct stack *stack = &context->stack;
    if (!ARRAY_RESERVE(&thread->fault_frames, stack->depth))
        return;
    memcpy(thread->fault_frames.items, stack->frames, stack->depth * sizeof *stack->frames);
    thread->fault = describe(thread, context, SAMPLE_KERNEL, snapshot);
    thread->fault.estimated = true;
    fault_credit_add(&thread->fault_credit, snapshot->fault_count, snapshot->time_ns,
                     context->period_ns);
}

static void send_skipped_ticks(struct sampled_thread *thread, struct sampling_context *context,
                               const struct stack_snapshot *snapshot)
{
    uint64_t skipped_ns = subtract_or_zero(snapshot->skipped_ns, thread->kernel_sent_ns);
    uint64_t running_ns;
    if (skipped_ns && os_thread_running_ns(thread->identity.tid, &running_ns)) {
        /* Ticks are also skipped while a hypervisor has the core, which the CPU clock leaves out.
         */
        uint64_t unexplained_ns = subtract_or_zero(running_ns, thread->explained_running_ns);
        uint64_t time_ns = snapshot->time_ns - snapshot->weight_ns;
        send_kernel_time(thread, context, MIN(skipped_ns, unexplained_ns), time_ns,
                         stage_at(thread, context->host, time_ns));
    }
    thread->kernel_sent_ns = 0;
    thread->fault_credit = (struct fault_credit){snapshot->time_ns};
}

static void send_tick(struct sampled_thread *thread, struct sampling_context *context,
                      const struct stack_snapshot *snapshot)
{
    thread->explained_running_ns += snapshot->weight_ns;
    send_skipped_ticks(thread, context, snapshot);
    enum sample_state state = snapshot->kind == SNAPSHOT_KERNEL ? SAMPLE_KERNEL : SAMPLE_RUNNING;
    struct raw_sample sample = describe(thread, context, state, snapshot);
    send(thread, context, &sample, context->stack.frames);
}

static void drain_source(struct sampled_thread *thread, struct sampling_context *context)
{
    struct stack_snapshot snapshot;
    while (thread_source_next(thread->source, &snapshot)) {
        snapshot.stack.is_fresh = snapshot.time_ns + FRESH_MS * NS_PER_MS > context->now_ns;
        unwind(&context->modules, &snapshot.registers, &snapshot.stack, &context->stack);
        probe_start(thread, context);
        if (snapshot.kind == SNAPSHOT_FAULT)
            keep_fault(thread, context, &snapshot);
        else
            send_tick(thread, context, &snapshot);
    }
}

/* Gives a name to running time that no sample stands for. */
static void explain_running_time(struct sampled_thread *thread, struct sampling_context *context)
{
    thread->explained_running_ns =
        MIN(thread->explained_running_ns, thread->running_ns + 2 * context->period_ns);
    uint64_t unexplained_ns = subtract_or_zero(thread->running_ns, thread->explained_running_ns);

    if (thread_source_is_active(thread->source)) {
        enum sample_state state;
        uint64_t weight_ns = thread_source_explain(thread->source, unexplained_ns, &state);
        if (state == SAMPLE_KERNEL && weight_ns)
            send_kernel_time(thread, context, weight_ns, context->now_ns,
                             stage_at(thread, context->host, NOW));
        else
            send_missed(thread, context, weight_ns);
    } else if (thread_source_failure(thread->source) && unexplained_ns >= context->period_ns) {
        send_missed(thread, context, unexplained_ns);
        thread->unsampled_ns += unexplained_ns;
    }
}

static void start_source(struct sampled_thread *thread, struct sampling_context *context)
{
    uint64_t unexplained_ns = subtract_or_zero(thread->running_ns, thread->explained_running_ns);
    if (!thread->identity.calls_api && unexplained_ns < context->period_ns &&
        thread_source_is_scarce(thread->source))
        return;

    thread_source_try_to_start(thread->source, &thread->identity, context->now_ns,
                               thread->running_ns);
    if (!thread_source_is_active(thread->source))
        return;
    if (unexplained_ns >= 2 * context->period_ns)
        send_missed(thread, context, unexplained_ns);
    os_thread_running_ns(thread->identity.tid, &thread->explained_running_ns);
}

static bool has_stood_still(const struct sampled_thread *thread)
{
    uint64_t running_ns;
    return os_thread_running_ns(thread->identity.tid, &running_ns) &&
           running_ns == thread->running_ns;
}

static void send_mutex_owner(const struct sampled_thread *thread, const struct sampler_host *host)
{
    os_thread_id owner;
    if (!thread->wait_mutex || thread->state != THREAD_SAMPLED ||
        !mutex_owner_read(thread->wait_mutex, &owner) || owner == thread->identity.tid)
        return;
    struct mutex_wait_record record = {(os_monotonic_ns() - host->origin_ns) / NS_PER_US,
                                       (uint32_t)thread->identity.tid, (uint32_t)owner};
    if (has_stood_still(thread))
        host->send(RECORD_MUTEX_WAIT, mutex_wait_record_code, &record);
}

static void send_wait(struct sampled_thread *thread, struct sampling_context *context)
{
    thread->wait.thread = thread->identity;
    send(thread, context, &thread->wait, thread->wait_frames.items);
    thread->wait.weight_ns = 0;
}

static void end_wait(struct sampled_thread *thread, struct sampling_context *context)
{
    if (!thread->is_blocked)
        return;
    send_wait(thread, context);
    thread->is_blocked = false;
    context->changed_ns = context->now_ns;
}

static void continue_wait(struct sampled_thread *thread, struct sampling_context *context,
                          uint64_t elapsed_ns)
{
    thread->wait.time_ns = context->now_ns;
    thread->wait.weight_ns += elapsed_ns;
    thread->blocked_time.counted_ns += elapsed_ns;

    uint64_t still_ms = (context->now_ns - thread->last_ran_ns) / NS_PER_MS;
    uint64_t piece_ms = still_ms < LONG_WAIT_MS ? OTHER_WAIT_PIECE_MS : LONG_WAIT_PIECE_MS;
    if (thread->identity.calls_api)
        piece_ms = API_WAIT_PIECE_MS;
    if (thread->wait.weight_ns >= piece_ms * NS_PER_MS) {
        send_wait(thread, context);
        /* A mutex may change hands while this thread sleeps on. */
        send_mutex_owner(thread, context->host);
    }
    if (still_ms > IDLE_MS && !thread->identity.calls_api)
        thread_source_stop_if_scarce(thread->source, thread->was_busy);
}

/* Leaves the stack in `context`. False unless the thread stood still while all was read. */
static bool find_wait(struct sampled_thread *thread, struct sampling_context *context,
                      struct raw_sample *wait)
{
    struct registers registers;
    if (!thread_reader_blocked_state(thread->identity.tid, &registers, &thread->wait_mutex))
        return false;
    uint8_t buffer[STACK_BUFFER_SIZE];
    unwind(&context->modules, &registers, &(struct stack_memory){.buffer = buffer},
           &context->stack);
    *wait = describe(thread, context, SAMPLE_BLOCKED, &(struct stack_snapshot){NOW});
    return has_stood_still(thread);
}

static void begin_wait(struct sampled_thread *thread, struct sampling_context *context,
                       const struct raw_sample *wait, uint64_t weight_ns)
{
    const struct stack *stack = &context->stack;
    if (!ARRAY_RESERVE(&thread->wait_frames, stack->depth))
        return;
    probe_start(thread, context);
    if (thread->runnable_ns != NOT_MEASURED)
        weight_ns = blocked_time_correct(&thread->blocked_time,
                                         context->now_ns - thread->running_ns - thread->runnable_ns,
                                         weight_ns, context->round_ns);
    memcpy(thread->wait_frames.items, stack->frames, stack->depth * sizeof *stack->frames);
    thread->wait = *wait;
    thread->wait.time_ns = context->now_ns;
    thread->wait.weight_ns = weight_ns;
    thread->is_blocked = true;
    context->changed_ns = context->now_ns;
    send_mutex_owner(thread, context->host);
}

/* The time that the thread has waited for a core since the last call. */
static uint64_t take_runnable_ns(struct sampled_thread *thread)
{
    uint64_t before_ns = thread->runnable_ns;
    if (thread_reader_runnable_ns(thread->identity.tid, &thread->runnable_ns))
        return subtract_or_zero(thread->runnable_ns, before_ns);
    thread->runnable_ns = NOT_MEASURED;
    return 0;
}

/* The thread has run since the last look, so an old wait is over and a new one may have begun. */
static void follow_waits(struct sampled_thread *thread, struct sampling_context *context,
                         uint64_t elapsed_ns, uint64_t ran_ns)
{
    bool ran_all_along = ran_ns >= elapsed_ns - elapsed_ns / 8;
    struct raw_sample wait;
    bool waits = !ran_all_along && find_wait(thread, context, &wait);
    bool is_late = elapsed_ns > context->round_ns * 3 / 2;
    bool waited_long =
        thread->is_blocked && (is_late || thread->wait.weight_ns > 2 * context->round_ns);

    /* From outside, a thread that was woken and has yet to get a core seems to be still waiting. */
    int64_t delay_ns = waits || waited_long ? (int64_t)take_runnable_ns(thread) : 0;
    int64_t old_share_ns = waited_long ? -delay_ns : 0;
    uint64_t new_share_ns = elapsed_ns;

    /* A late look stands for too much. What is not known of that time is shared out evenly. */
    if (is_late) {
        int64_t unknown_ns = (int64_t)subtract_or_zero(elapsed_ns, ran_ns) + old_share_ns;
        old_share_ns = waits && unknown_ns > 0 ? unknown_ns / 2 : unknown_ns;
        new_share_ns = (uint64_t)MAX(unknown_ns - (thread->is_blocked ? old_share_ns : 0),
                                     (int64_t)context->round_ns / 2);
    }
    if (thread->is_blocked) {
        uint64_t change_ns = (uint64_t)MAX(old_share_ns, -(int64_t)thread->wait.weight_ns);
        thread->wait.weight_ns += change_ns;
        thread->wait.time_ns += change_ns;
        thread->blocked_time.counted_ns += change_ns;
    }
    end_wait(thread, context);
    if (waits)
        begin_wait(thread, context, &wait, new_share_ns);
}

static bool is_due(const struct sampled_thread *thread, const struct sampling_context *context)
{
    if (thread->identity.calls_api)
        return true;
    uint64_t since_ns = context->now_ns - thread->looked_ns;

    /* A thread that nobody asked for is sampled for its work, and its waits matter less. */
    if (context->selection.mode == SELECT_AUTO && since_ns < WORKER_ROUNDS * context->round_ns)
        return false;
    uint64_t still_ns = context->now_ns - thread->last_ran_ns;
    return !thread->is_blocked || thread->was_drained ||
           since_ns >= MIN(still_ns / LOOKS_PER_WAIT, MAX_LOOK_INTERVAL_MS * NS_PER_MS);
}

static void look(struct sampled_thread *thread, struct sampling_context *context)
{
    uint64_t before_ns = thread->running_ns, elapsed_ns = context->now_ns - thread->looked_ns;
    thread->looked_ns = context->now_ns;
    thread->was_drained = false;
    thread->is_gone = !os_thread_running_ns(thread->identity.tid, &thread->running_ns) ||
                      thread->running_ns < before_ns;
    if (thread->is_gone)
        return;
    uint64_t ran_ns = thread->running_ns - before_ns;
    if (ran_ns == 0 && thread->is_blocked) {
        continue_wait(thread, context, elapsed_ns);
        return;
    }

    follow_waits(thread, context, elapsed_ns, ran_ns);
    thread->last_ran_ns = context->now_ns;
    drain_source(thread, context);
    explain_running_time(thread, context);
    if (ran_ns && !thread_source_is_active(thread->source))
        start_source(thread, context);
}

void sampled_thread_poll(struct sampled_thread *thread, struct sampling_context *context)
{
    if (thread->state == THREAD_IGNORED || thread->is_gone)
        return;
    if (thread_source_needs_draining(thread->source)) {
        drain_source(thread, context);
        thread->was_drained = true;
    }
    if (is_due(thread, context))
        look(thread, context);
    if (thread->state == THREAD_SAMPLED) {
        thread_source_follow_switches(thread->source, &thread->identity, context->now_ns);
        thread_switches_poll(&thread->switches, thread->source, thread->identity.calls_api,
                             &context->switch_budget, context->now_ns);
    }
    if (thread->state == THREAD_PROBED && thread->start == START_DIFFERS)
        sampled_thread_set_state(thread, context, THREAD_IGNORED);
}

static void stop(struct sampled_thread *thread, struct sampling_context *context)
{
    if (!thread->is_gone)
        look(thread, context);
    drain_source(thread, context);
    end_wait(thread, context);
    thread_switches_send(&thread->switches, thread->source, context->now_ns);
    thread_switches_finish(&thread->switches);
    thread_source_stop(thread->source);
}

void sampled_thread_set_state(struct sampled_thread *thread, struct sampling_context *context,
                              enum sampled_thread_state state)
{
    enum sampled_thread_state before = thread->state;
    if (before != THREAD_IGNORED && state == THREAD_IGNORED)
        stop(thread, context);
    thread->state = state;
    if (before != THREAD_IGNORED || state == THREAD_IGNORED)
        return;

    thread->is_gone = !os_thread_running_ns(thread->identity.tid, &thread->running_ns);
    thread->explained_running_ns = thread->running_ns;
    thread->looked_ns = thread->last_ran_ns = context->now_ns;
    thread->blocked_time = (struct blocked_time){0};
    thread_switches_init(&thread->switches, context->host, thread->identity.tid);
    if (thread->identity.calls_api || thread->was_busy)
        start_source(thread, context);
}

void sampled_thread_finish(struct sampled_thread *thread)
{
    thread_source_destroy(thread->source, thread->is_gone);
    thread_reader_forget(thread->identity.tid);
    ARRAY_FINISH(&thread->wait_frames);
    ARRAY_FINISH(&thread->fault_frames);
}
