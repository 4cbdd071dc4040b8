#include "sampler/collect/sampled_thread.h"

#include <string.h>

#include "common/os/clock.h"
#include "sampler/collect/mutex_owner.h"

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
    NOTABLE_WAIT_ROUNDS = 2,
    SHORTEST_WAIT_US = 1000, /* that has a sample of its own */
    SLOW_WORKER_WAIT_MS = 40,
    MAX_SURPLUS_MS = 10,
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
                     context->plan.period_ns);
}

static void send_skipped_ticks(struct sampled_thread *thread, struct sampling_context *context,
                               const struct stack_snapshot *snapshot)
{
    uint64_t skipped_ns = subtract_or_zero(snapshot->skipped_ns, thread->kernel_sent_ns);
    if (skipped_ns) {
        /* Ticks are also skipped while a hypervisor has the core, which the CPU clock leaves out.
         */
        uint64_t unexplained_ns =
            subtract_or_zero(thread->running_ns, thread->explained_running_ns);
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
        MIN(thread->explained_running_ns, thread->running_ns + MAX_SURPLUS_MS * NS_PER_MS);
    uint64_t unexplained_ns = subtract_or_zero(thread->running_ns, thread->explained_running_ns);

    if (thread_source_is_active(thread->source)) {
        enum sample_state state;
        uint64_t weight_ns = thread_source_explain(thread->source, unexplained_ns, &state);
        if (state == SAMPLE_KERNEL && weight_ns)
            send_kernel_time(thread, context, weight_ns, context->now_ns,
                             stage_at(thread, context->host, NOW));
        else
            send_missed(thread, context, weight_ns);
    } else if (thread_source_failure(thread->source) && unexplained_ns >= context->plan.period_ns) {
        send_missed(thread, context, unexplained_ns);
        thread->unsampled_ns += unexplained_ns;
    }
}

static void start_source(struct sampled_thread *thread, struct sampling_context *context)
{
    uint64_t unexplained_ns = subtract_or_zero(thread->running_ns, thread->explained_running_ns);
    if (!thread->identity.calls_api && unexplained_ns < context->plan.period_ns &&
        thread_source_is_scarce(thread->source))
        return;

    thread_source_try_to_start(thread->source, &thread->identity, context->now_ns,
                               thread->running_ns);
    if (!thread_source_is_active(thread->source))
        return;
    if (unexplained_ns >= 2 * context->plan.period_ns)
        send_missed(thread, context, unexplained_ns);
    os_thread_running_ns(thread->identity.tid, &thread->explained_running_ns);
}

static bool has_stood_still(const struct sampled_thread *thread)
{
    uint64_t running_ns;
    return os_thread_running_ns(thread->identity.tid, &running_ns) &&
           running_ns == thread->running_ns;
}

static void send_mutex_owner(const struct sampled_thread *thread, struct sampling_context *context)
{
    const struct sampler_host *host = context->host;
    os_thread_id owner;
    if (!thread->wait_mutex || thread->state != THREAD_SAMPLED ||
        !mutex_owner_read(thread->wait_mutex, &owner) || owner == thread->identity.tid)
        return;
    struct mutex_wait_record record = {(os_monotonic_ns() - host->origin_ns) / NS_PER_US,
                                       (uint32_t)thread->identity.tid, (uint32_t)owner};
    if (!has_stood_still(thread))
        return;
    host->send(RECORD_MUTEX_WAIT, mutex_wait_record_code, &record);
    context->mutex_owner = owner;
}

/* Reads its clock. False if it is gone. */
static bool take_running_samples(struct sampled_thread *thread, struct sampling_context *context)
{
    uint64_t before_ns = thread->running_ns;
    thread->is_gone = !os_thread_running_ns(thread->identity.tid, &thread->running_ns) ||
                      thread->running_ns < before_ns;
    drain_source(thread, context);
    if (thread->is_gone || thread->running_ns == before_ns)
        return !thread->is_gone;
    thread->last_ran_ns = context->now_ns;
    explain_running_time(thread, context);
    if (!thread_source_is_active(thread->source))
        start_source(thread, context);
    return true;
}

static struct wait_output output_of(const struct sampled_thread *thread,
                                    const struct sampling_context *context)
{
    return (struct wait_output){thread->state == THREAD_SAMPLED ? context->queue : NULL,
                                &thread->identity};
}

static void continue_wait(struct sampled_thread *thread, struct sampling_context *context)
{
    uint64_t still_ms = (context->now_ns - thread->last_ran_ns) / NS_PER_MS;
    uint64_t piece_ms = still_ms < LONG_WAIT_MS ? OTHER_WAIT_PIECE_MS : LONG_WAIT_PIECE_MS;
    if (thread->identity.calls_api)
        piece_ms = API_WAIT_PIECE_MS;

    /* The last round stays back, since the thread may have been woken in it and lack a core. */
    uint64_t end_ns = context->now_ns - context->plan.round_ns;
    if (end_ns >= thread->wait.start_ns + piece_ms * NS_PER_MS) {
        open_wait_send(&thread->wait, output_of(thread, context), end_ns);
        /* A mutex may change hands while this thread sleeps on. */
        send_mutex_owner(thread, context);
    }
    if (still_ms > IDLE_MS && !thread->identity.calls_api)
        thread_source_stop_if_scarce(thread->source, thread->was_busy);
}

/* Leaves the stack in `context`. False unless the thread has stood still since its clock was read.
 */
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
                       const struct raw_sample *wait, uint64_t start_ns)
{
    probe_start(thread, context);
    open_wait_begin(&thread->wait, wait, context->stack.frames, start_ns);
    send_mutex_owner(thread, context);
}

/* What was added since the last call. */
static struct scheduling_totals take_scheduling(struct sampled_thread *thread)
{
    struct scheduling_totals before = thread->scheduling;
    if (!thread_reader_scheduling(thread->identity.tid, &thread->scheduling))
        return (struct scheduling_totals){.runs = UINT64_MAX};
    return (struct scheduling_totals){
        subtract_or_zero(thread->scheduling.runnable_ns, before.runnable_ns),
        thread->scheduling.runs - before.runs};
}

/* A thread that nobody asked for is sampled for its work, and its waits matter less. */
static bool is_worker(const struct sampled_thread *thread, const struct sampling_context *context)
{
    return !thread->identity.calls_api &&
           (context->selection.mode == SELECT_AUTO || context->plan.is_slow);
}

static void send_timed_waits(struct sampled_thread *thread, struct sampling_context *context)
{
    if (thread->switches.waits.ended.count == 0)
        return;
    uint64_t shortest_ns = SHORTEST_WAIT_US * NS_PER_US;
    if (context->plan.is_slow && !thread->identity.calls_api)
        shortest_ns = SLOW_WORKER_WAIT_MS * NS_PER_MS;
    timed_waits_send(&thread->switches.waits, &thread->wait, output_of(thread, context),
                     take_scheduling(thread).runnable_ns, shortest_ns);
}

static bool timed_waits_are_due(const struct sampled_thread *thread,
                                const struct sampling_context *context)
{
    const struct timed_waits *waits = &thread->switches.waits;
    uint64_t round_ns = context->plan.round_ns;
    if (waits->last.kind == SWITCH_OUT_BLOCKED &&
        waits->last.time_ns + NOTABLE_WAIT_ROUNDS * round_ns <= context->now_ns)
        return true;
    return context->plan.is_at_random &&
           (!is_worker(thread, context) || waits->lacks_stack ||
            context->now_ns - thread->looked_ns >= WORKER_ROUNDS * round_ns);
}

/* Its clock was read before its switches, so a stack that is found belongs to the last of them. */
static void follow_timed_waits(struct sampled_thread *thread, struct sampling_context *context)
{
    const struct timed_waits *waits = &thread->switches.waits;
    if (thread->wait.is_open && waits->ended.count == 0) {
        continue_wait(thread, context);
        return;
    }
    if (!timed_waits_are_due(thread, context))
        return;
    thread->looked_ns = context->now_ns;
    send_timed_waits(thread, context);

    struct raw_sample wait;
    bool is_unknown = waits->last.kind == SWITCH_GAP;
    if ((waits->last.kind != SWITCH_OUT_BLOCKED && !is_unknown) ||
        !find_wait(thread, context, &wait))
        return;
    if (is_unknown)
        thread_switches_set_blocked(&thread->switches);
    begin_wait(thread, context, &wait, waits->last.time_ns);
}

static bool inferred_waits_are_due(const struct sampled_thread *thread,
                                   const struct sampling_context *context)
{
    if (!context->plan.is_at_random || thread->identity.calls_api)
        return context->plan.is_at_random;
    uint64_t since_ns = context->now_ns - thread->looked_ns;
    uint64_t still_ns = context->now_ns - thread->last_ran_ns;
    return !thread->wait.is_open ||
           since_ns >= MIN(still_ns / LOOKS_PER_WAIT, MAX_LOOK_INTERVAL_MS * NS_PER_MS);
}

static void follow_inferred_waits(struct sampled_thread *thread, struct sampling_context *context)
{
    struct thread_look look = {thread->looked_ns, context->now_ns,
                               thread->running_ns - thread->looked_running_ns};
    thread->looked_ns = context->now_ns;
    thread->looked_running_ns = thread->running_ns;
    if (look.ran_ns == 0 && thread->wait.is_open) {
        inferred_waits_continue(&thread->inferred_waits, &thread->wait, output_of(thread, context));
        continue_wait(thread, context);
        return;
    }

    struct raw_sample wait;
    bool ran_all_along = look.ran_ns >= (look.now_ns - look.before_ns) / 16 * 15;
    if (!ran_all_along) {
        look.is_blocked = find_wait(thread, context, &wait);
        struct scheduling_totals added = take_scheduling(thread);
        look.runnable_ns = added.runnable_ns;
        look.runs = added.runs;
    }
    uint64_t start_ns = inferred_waits_add(&thread->inferred_waits, &thread->wait,
                                           output_of(thread, context), &look);
    if (look.is_blocked)
        begin_wait(thread, context, &wait, start_ns);
}

/* Sends all that is known of its waits, and follows them anew from this round on. */
static void restart_waits(struct sampled_thread *thread, struct sampling_context *context)
{
    struct wait_output output = output_of(thread, context);
    if (thread->has_switches)
        send_timed_waits(thread, context);
    else if (thread->wait.is_open)
        inferred_waits_continue(&thread->inferred_waits, &thread->wait, output);
    if (thread->wait.is_open)
        open_wait_send(&thread->wait, output,
                       thread->has_switches ? context->now_ns : thread->looked_ns);
    thread->wait.is_open = false;
    thread->inferred_waits = (struct inferred_waits){0};
    thread->has_switches = thread_source_has_switches(thread->source);
    thread->looked_ns = context->now_ns;
    thread->looked_running_ns = thread->running_ns;
    take_scheduling(thread);
}

/* A thread that sleeps on costs no system call. */
static void poll_with_switches(struct sampled_thread *thread, struct sampling_context *context)
{
    bool sleeps_on = thread->switches.waits.last.kind == SWITCH_OUT_BLOCKED &&
                     !thread_source_has_new_switch(thread->source) && thread->wait.is_open &&
                     thread->switches.waits.ended.count == 0 &&
                     !thread_source_has_snapshots(thread->source);
    if (!sleeps_on && !take_running_samples(thread, context))
        return;
    thread_switches_drain(&thread->switches, thread->source);
    if (context->plan.begins_burst)
        timed_waits_forget(&thread->switches.waits);
    follow_timed_waits(thread, context);
}

static void poll_without_switches(struct sampled_thread *thread, struct sampling_context *context)
{
    bool is_due = inferred_waits_are_due(thread, context);
    if ((is_due || thread_source_has_snapshots(thread->source)) &&
        take_running_samples(thread, context) && is_due)
        follow_inferred_waits(thread, context);
}

/* The first switch marks the moment from which they are known, so it is taken at once. */
static void follow_switches(struct sampled_thread *thread, struct sampling_context *context)
{
    if (thread_source_has_switches(thread->source))
        return;
    thread_source_follow_switches(thread->source, &thread->identity, context->now_ns);
    if (!thread_source_has_switches(thread->source))
        return;
    restart_waits(thread, context);
    thread_switches_drain(&thread->switches, thread->source);
}

void sampled_thread_poll(struct sampled_thread *thread, struct sampling_context *context)
{
    if (thread->state == THREAD_IGNORED || thread->is_gone)
        return;
    context->was_crowded |= thread_source_is_crowded(thread->source);
    if (thread->has_switches != thread_source_has_switches(thread->source))
        restart_waits(thread, context);
    if (thread->has_switches)
        poll_with_switches(thread, context);
    else
        poll_without_switches(thread, context);
    thread_source_follow_period(thread->source);

    if (thread->state == THREAD_SAMPLED) {
        follow_switches(thread, context);
        thread_switches_poll(&thread->switches, thread->source, thread->identity.calls_api,
                             &context->switch_budget, context->now_ns);
    }
    if (thread->state == THREAD_PROBED && thread->start == START_DIFFERS)
        sampled_thread_set_state(thread, context, THREAD_IGNORED);
}

static void stop(struct sampled_thread *thread, struct sampling_context *context)
{
    if (take_running_samples(thread, context) && !thread->has_switches)
        follow_inferred_waits(thread, context);
    thread_switches_send(&thread->switches, thread->source, context->now_ns);
    thread_source_stop(thread->source);
    restart_waits(thread, context);
    thread_switches_finish(&thread->switches);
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
    thread->last_ran_ns = context->now_ns;
    restart_waits(thread, context);
    thread_switches_init(&thread->switches, context->host, thread->identity.tid);
    if (thread->identity.calls_api || thread->was_busy || thread->held_mutex)
        start_source(thread, context);
    if (state == THREAD_SAMPLED)
        follow_switches(thread, context);
}

void sampled_thread_finish(struct sampled_thread *thread)
{
    thread_source_destroy(thread->source, thread->is_gone);
    thread_reader_forget(thread->identity.tid);
    open_wait_finish(&thread->wait);
    ARRAY_FINISH(&thread->fault_frames);
}
