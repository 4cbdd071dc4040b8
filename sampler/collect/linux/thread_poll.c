/* Running threads are sampled by a source that follows their CPU time, and waits apart from that.
 */
#include "sampler/collect/thread_poll.h"

#include <stdlib.h>
#include <string.h>

#include "common/os/clock.h"
#include "sampler/collect/fault_credit.h"
#include "sampler/collect/inferred_waits.h"
#include "sampler/collect/linux/mutex_owner.h"
#include "sampler/collect/linux/thread_reader.h"
#include "sampler/collect/linux/thread_switches.h"
#include "sampler/collect/linux/timer_signal.h"

enum {
    WORKER_ROUNDS = 5,
    NOTABLE_WAIT_ROUNDS = 2,
    SHORTEST_WAIT_US = 1000, /* that has a sample of its own */
    SLOW_WORKER_WAIT_MS = 40,
    MAX_SURPLUS_MS = 10,
    IDLE_MS = 1000,
};

struct thread_poll {
    uint64_t explained_running_ns; /* up to here the clock is covered by samples */
    struct thread_source *source;

    /* Its time in the kernel, where that gets no snapshots. Both count since the last tick. */
    uint64_t kernel_sent_ns;
    struct fault_credit fault_credit;
    struct raw_sample fault; /* the latest that was sampled */
    ARRAY(struct stack_frame) fault_frames;

    /* At the last look at its waits. */
    uint64_t looked_running_ns;
    struct scheduling_totals scheduling;
    bool has_switches;
    uintptr_t wait_mutex; /* the address of what may be a mutex, or 0 */

    struct thread_switches switches;
    struct inferred_waits inferred_waits; /* while it has no switches */
};

static struct switch_budget switch_budget;

static void send_missed(struct sampled_thread *thread, struct sampling_context *context,
                        uint64_t weight_ns)
{
    if (weight_ns == 0)
        return;
    struct raw_sample sample = {thread->identity, context->now_ns, weight_ns, SAMPLE_MISSED,
                                sampled_thread_stage_at(thread, context->host, NOW)};
    sampled_thread_send(thread, context, &sample, NULL);
    thread->poll->explained_running_ns += weight_ns;
}

/* Time in the kernel that no snapshot stands for. The reader places what page faults leave. */
static void send_kernel_time(struct sampled_thread *thread, struct sampling_context *context,
                             uint64_t weight_ns, uint64_t time_ns, enum stage stage)
{
    uint64_t faults_ns = fault_credit_take(&thread->poll->fault_credit, weight_ns, time_ns);
    struct raw_sample rest = {thread->identity, time_ns, weight_ns - faults_ns, SAMPLE_KERNEL,
                              stage};
    thread->poll->fault.thread = thread->identity;
    thread->poll->fault.time_ns = time_ns - rest.weight_ns;
    thread->poll->fault.weight_ns = faults_ns;
    sampled_thread_send(thread, context, &thread->poll->fault, thread->poll->fault_frames.items);
    sampled_thread_send(thread, context, &rest, NULL);
    thread->poll->explained_running_ns += weight_ns;
    thread->poll->kernel_sent_ns += weight_ns;
}

/* For the stack in `context`. */
static void keep_fault(struct sampled_thread *thread, struct sampling_context *context,
                       const struct stack_snapshot *snapshot)
{
    const struct stack *stack = &context->stack;
    if (!ARRAY_RESERVE(&thread->poll->fault_frames, stack->depth))
        return;
    memcpy(thread->poll->fault_frames.items, stack->frames, stack->depth * sizeof *stack->frames);
    thread->poll->fault = sampled_thread_describe(thread, context, SAMPLE_KERNEL, snapshot);
    thread->poll->fault.estimated = true;
    fault_credit_add(&thread->poll->fault_credit, snapshot->fault_count, snapshot->time_ns,
                     context->plan.period_ns);
}

static void send_skipped_ticks(struct sampled_thread *thread, struct sampling_context *context,
                               const struct stack_snapshot *snapshot)
{
    uint64_t skipped_ns = subtract_or_zero(snapshot->skipped_ns, thread->poll->kernel_sent_ns);
    if (skipped_ns) {
        /* Ticks are also skipped while a hypervisor has the core, which the CPU clock leaves out.
         */
        uint64_t unexplained_ns =
            subtract_or_zero(thread->running_ns, thread->poll->explained_running_ns);
        uint64_t time_ns = snapshot->time_ns - snapshot->weight_ns;
        send_kernel_time(thread, context, MIN(skipped_ns, unexplained_ns), time_ns,
                         sampled_thread_stage_at(thread, context->host, time_ns));
    }
    thread->poll->kernel_sent_ns = 0;
    thread->poll->fault_credit = (struct fault_credit){snapshot->time_ns};
}

static void send_tick(struct sampled_thread *thread, struct sampling_context *context,
                      const struct stack_snapshot *snapshot)
{
    thread->poll->explained_running_ns += snapshot->weight_ns;
    send_skipped_ticks(thread, context, snapshot);
    enum sample_state state = snapshot->kind == SNAPSHOT_KERNEL ? SAMPLE_KERNEL : SAMPLE_RUNNING;
    struct raw_sample sample = sampled_thread_describe(thread, context, state, snapshot);
    sampled_thread_send(thread, context, &sample, context->stack.frames);
}

static void drain_source(struct sampled_thread *thread, struct sampling_context *context)
{
    struct stack_snapshot snapshot;
    while (thread_source_next(thread->poll->source, &snapshot)) {
        sampled_thread_unwind(thread, context, &snapshot);
        if (snapshot.kind == SNAPSHOT_FAULT)
            keep_fault(thread, context, &snapshot);
        else
            send_tick(thread, context, &snapshot);
    }
}

/* Gives a name to running time that no sample stands for. */
static void explain_running_time(struct sampled_thread *thread, struct sampling_context *context)
{
    thread->poll->explained_running_ns =
        MIN(thread->poll->explained_running_ns, thread->running_ns + MAX_SURPLUS_MS * NS_PER_MS);
    uint64_t unexplained_ns =
        subtract_or_zero(thread->running_ns, thread->poll->explained_running_ns);

    if (thread_source_is_active(thread->poll->source)) {
        enum sample_state state;
        uint64_t weight_ns = thread_source_explain(thread->poll->source, unexplained_ns, &state);
        if (state == SAMPLE_KERNEL && weight_ns)
            send_kernel_time(thread, context, weight_ns, context->now_ns,
                             sampled_thread_stage_at(thread, context->host, NOW));
        else
            send_missed(thread, context, weight_ns);
    } else if (thread_source_has_failed(thread->poll->source) &&
               unexplained_ns >= context->plan.period_ns) {
        send_missed(thread, context, unexplained_ns);
        thread->unsampled_ns += unexplained_ns;
    }
}

static void start_source(struct sampled_thread *thread, struct sampling_context *context)
{
    uint64_t unexplained_ns =
        subtract_or_zero(thread->running_ns, thread->poll->explained_running_ns);
    if (unexplained_ns < context->plan.period_ns &&
        thread_source_is_scarce(thread->poll->source, thread->identity.calls_api))
        return;

    thread_source_try_to_start(thread->poll->source, &thread->identity, context->now_ns,
                               thread->running_ns);
    if (!thread_source_is_active(thread->poll->source))
        return;
    if (unexplained_ns >= 2 * context->plan.period_ns)
        send_missed(thread, context, unexplained_ns);
    os_thread_running_ns(thread->identity.tid, &thread->poll->explained_running_ns);
}

static bool has_stood_still(const struct sampled_thread *thread)
{
    uint64_t running_ns;
    return os_thread_running_ns(thread->identity.tid, &running_ns) &&
           running_ns == thread->running_ns;
}

static void send_mutex_owner(struct sampled_thread *thread, struct sampling_context *context)
{
    const struct sampler_host *host = context->host;
    os_thread_id owner;
    if (!thread->poll->wait_mutex || thread->state != THREAD_SAMPLED ||
        !mutex_owner_read(thread->poll->wait_mutex, &owner) || owner == thread->identity.tid)
        return;
    struct mutex_wait_record record = {(os_monotonic_ns() - host->origin_ns) / NS_PER_US,
                                       (uint32_t)thread->identity.tid, (uint32_t)owner};
    if (!has_stood_still(thread))
        return;
    host->send(RECORD_MUTEX_WAIT, mutex_wait_record_code, &record);
    context->mutex_owner = thread->wait.stack.sample.lock_owner = owner;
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
    if (!thread_source_is_active(thread->poll->source))
        start_source(thread, context);
    return true;
}

static void continue_wait(struct sampled_thread *thread, struct sampling_context *context)
{
    /* A mutex may change hands while this thread sleeps on. */
    if (sampled_thread_continue_wait(thread, context))
        send_mutex_owner(thread, context);
    if ((context->now_ns - thread->last_ran_ns) / NS_PER_MS > IDLE_MS &&
        !thread->identity.calls_api)
        thread_source_stop_if_scarce(thread->poll->source, thread->was_busy);
}

/* Leaves the stack in `context`. False unless the thread has stood still since its clock was read.
 */
static bool find_wait(struct sampled_thread *thread, struct sampling_context *context,
                      struct raw_sample *wait)
{
    struct registers registers;
    if (!thread_reader_blocked_state(thread->identity.tid, &registers, &thread->poll->wait_mutex))
        return false;
    uint8_t buffer[STACK_BUFFER_SIZE];
    unwind(&context->modules, &registers, &(struct stack_memory){.buffer = buffer},
           &context->stack);
    *wait = sampled_thread_describe(thread, context, SAMPLE_BLOCKED, &(struct stack_snapshot){NOW});
    return has_stood_still(thread);
}

static void begin_wait(struct sampled_thread *thread, struct sampling_context *context,
                       const struct raw_sample *wait, uint64_t start_ns)
{
    sampled_thread_probe_start(thread, context);
    open_wait_begin(&thread->wait, wait, context->stack.frames, start_ns);
    send_mutex_owner(thread, context);
}

/* What was added since the last call. */
static struct scheduling_totals take_scheduling(struct sampled_thread *thread)
{
    struct scheduling_totals before = thread->poll->scheduling;
    if (!thread_reader_scheduling(thread->identity.tid, &thread->poll->scheduling))
        return (struct scheduling_totals){.runs = UINT64_MAX};
    return (struct scheduling_totals){
        subtract_or_zero(thread->poll->scheduling.runnable_ns, before.runnable_ns),
        thread->poll->scheduling.runs - before.runs};
}

/* A thread that nobody asked for is sampled for its work, and its waits matter less. */
static bool is_worker(const struct sampled_thread *thread, const struct sampling_context *context)
{
    return !thread->identity.calls_api &&
           (context->selection.mode == SELECT_AUTO || context->plan.is_slow);
}

static void send_timed_waits(struct sampled_thread *thread, struct sampling_context *context)
{
    if (thread->poll->switches.waits.ended.count == 0)
        return;
    uint64_t shortest_ns = SHORTEST_WAIT_US * NS_PER_US;
    if (context->plan.is_slow && !thread->identity.calls_api)
        shortest_ns = SLOW_WORKER_WAIT_MS * NS_PER_MS;
    timed_waits_send(&thread->poll->switches.waits, &thread->wait,
                     sampled_thread_output(thread, context), take_scheduling(thread).runnable_ns,
                     shortest_ns);
}

static bool timed_waits_are_due(const struct sampled_thread *thread,
                                const struct sampling_context *context)
{
    const struct timed_waits *waits = &thread->poll->switches.waits;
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
    const struct timed_waits *waits = &thread->poll->switches.waits;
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
        thread_switches_set_blocked(&thread->poll->switches);
    begin_wait(thread, context, &wait, waits->last.time_ns);
}

static void follow_inferred_waits(struct sampled_thread *thread, struct sampling_context *context)
{
    struct thread_look look = {thread->looked_ns, context->now_ns,
                               thread->running_ns - thread->poll->looked_running_ns};
    thread->looked_ns = context->now_ns;
    thread->poll->looked_running_ns = thread->running_ns;
    if (look.ran_ns == 0 && thread->wait.is_open) {
        inferred_waits_continue(&thread->poll->inferred_waits, &thread->wait,
                                sampled_thread_output(thread, context));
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
    uint64_t start_ns = inferred_waits_add(&thread->poll->inferred_waits, &thread->wait,
                                           sampled_thread_output(thread, context), &look);
    if (look.is_blocked)
        begin_wait(thread, context, &wait, start_ns);
}

/* Sends all that is known of its waits, and follows them anew from this round on. */
static void restart_waits(struct sampled_thread *thread, struct sampling_context *context)
{
    struct wait_output output = sampled_thread_output(thread, context);
    if (thread->poll->has_switches)
        send_timed_waits(thread, context);
    else if (thread->wait.is_open)
        inferred_waits_continue(&thread->poll->inferred_waits, &thread->wait, output);
    if (thread->wait.is_open)
        open_wait_send(&thread->wait, output,
                       thread->poll->has_switches ? context->now_ns : thread->looked_ns);
    thread->wait.is_open = false;
    thread->poll->inferred_waits = (struct inferred_waits){0};
    thread->poll->has_switches = thread_source_has_switches(thread->poll->source);
    thread->looked_ns = context->now_ns;
    thread->poll->looked_running_ns = thread->running_ns;
    take_scheduling(thread);
}

/* A thread that sleeps on costs no system call. */
static void poll_with_switches(struct sampled_thread *thread, struct sampling_context *context)
{
    bool sleeps_on = thread->poll->switches.waits.last.kind == SWITCH_OUT_BLOCKED &&
                     !thread_source_has_new_switch(thread->poll->source) && thread->wait.is_open &&
                     thread->poll->switches.waits.ended.count == 0 &&
                     !thread_source_has_snapshots(thread->poll->source);
    if (!sleeps_on && !take_running_samples(thread, context))
        return;
    thread_switches_drain(&thread->poll->switches, thread->poll->source);
    if (context->plan.begins_burst)
        timed_waits_forget(&thread->poll->switches.waits);
    follow_timed_waits(thread, context);
}

static void poll_without_switches(struct sampled_thread *thread, struct sampling_context *context)
{
    bool is_due = sampled_thread_look_is_due(thread, context);
    if ((is_due || thread_source_has_snapshots(thread->poll->source)) &&
        take_running_samples(thread, context) && is_due)
        follow_inferred_waits(thread, context);
}

/* The first switch marks the moment from which they are known, so it is taken at once. */
static void follow_switches(struct sampled_thread *thread, struct sampling_context *context)
{
    if (thread_source_has_switches(thread->poll->source))
        return;
    thread_source_follow_switches(thread->poll->source, &thread->identity, context->now_ns);
    if (!thread_source_has_switches(thread->poll->source))
        return;
    restart_waits(thread, context);
    thread_switches_drain(&thread->poll->switches, thread->poll->source);
}

void thread_poll_round(struct sampled_thread *thread, struct sampling_context *context)
{
    context->was_crowded |= thread_source_is_crowded(thread->poll->source);
    if (thread->poll->has_switches != thread_source_has_switches(thread->poll->source))
        restart_waits(thread, context);
    if (thread->poll->has_switches)
        poll_with_switches(thread, context);
    else
        poll_without_switches(thread, context);
    thread_source_follow_period(thread->poll->source);

    if (thread->state == THREAD_SAMPLED) {
        follow_switches(thread, context);
        thread_switches_poll(&thread->poll->switches, thread->poll->source,
                             thread->identity.calls_api, &switch_budget, context->now_ns);
    }
}

void thread_poll_stop(struct sampled_thread *thread, struct sampling_context *context)
{
    if (take_running_samples(thread, context) && !thread->poll->has_switches)
        follow_inferred_waits(thread, context);
    thread_switches_send(&thread->poll->switches, thread->poll->source, context->now_ns);
    thread_source_stop(thread->poll->source);
    restart_waits(thread, context);
    thread_switches_finish(&thread->poll->switches);
}

void thread_poll_start(struct sampled_thread *thread, struct sampling_context *context)
{
    thread->poll->explained_running_ns = thread->running_ns;
    restart_waits(thread, context);
    thread_switches_init(&thread->poll->switches, context->host, thread->identity.tid);
    if (thread->identity.calls_api || thread->was_busy || thread->held_mutex)
        start_source(thread, context);
    if (thread->state == THREAD_SAMPLED)
        follow_switches(thread, context);
}

void thread_poll_start_over(struct thread_poll *poll)
{
    thread_source_start_over(poll->source);
}

const enum unsampled_reason *thread_poll_failure(const struct thread_poll *poll)
{
    return thread_source_last_failure(poll->source);
}

struct thread_poll *thread_poll_create(void)
{
    struct thread_poll *poll = calloc(1, sizeof *poll);
    if (poll && (poll->source = thread_source_create()))
        return poll;
    free(poll);
    return NULL;
}

void thread_poll_destroy(struct thread_poll *poll, os_thread_id tid, bool thread_is_gone)
{
    thread_source_destroy(poll->source, thread_is_gone);
    thread_reader_forget(tid);
    ARRAY_FINISH(&poll->fault_frames);
    free(poll);
}

enum sample_source thread_polls_start(const struct sampling_context *context, uint64_t period_ns)
{
    return thread_sources_start(context->host, period_ns, context->selection.mode != SELECT_AUTO);
}

bool thread_polls_begin_round(const struct sampling_context *context)
{
    switch_budget_begin_round(&switch_budget, context->now_ns, context->plan.is_slow);
    thread_sources_set_period(context->plan.period_ns);
    enum sample_source source;
    if (thread_sources_main_has_changed(&source))
        context->host->send_definition(RECORD_SAMPLER, sampler_record_code,
                                       &(struct sampler_record){source, context->usual_period_ns});
    return thread_sources_check();
}

void thread_polls_set_up_thread(uintptr_t open_call_address)
{
    timer_signal_set_up_thread(open_call_address);
}
