#include "runtime/calls/call_timer.h"

#include "common/os/process.h"
#include "common/os/thread.h"
#include "runtime/calls/command.h"
#include "runtime/calls/thread_list.h"
#include "runtime/process/frame_counter.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/self_stats.h"

/* What a timer does besides reading the clock, as the benchmark measures it on a desktop core. */
#define COUNTING_NS 3.0

double call_timer_cost_ns(bool light)
{
    return COUNTING_NS + (light ? 0 : 2 * clock_read_cost_ns());
}

/* Programs that only list a driver's abilities create objects and set state, but do none of this.
 */
static bool is_real_work(enum stage stage)
{
    return stage_is_slow(stage) || stage == STAGE_DRAW || stage == STAGE_DISPATCH ||
           stage == STAGE_CLEAR || stage == STAGE_UPLOAD || stage == STAGE_READBACK ||
           stage == STAGE_COPY || stage == STAGE_COMMANDS;
}

static void note_first_call(struct thread *thread, uint32_t id, enum stage stage)
{
    uint32_t used = atomic_load_explicit(&thread->used_count, memory_order_relaxed);
    thread->used[used] = (uint16_t)id;
    atomic_store_explicit(&thread->used_count, used + 1, memory_order_release);
    if (is_real_work(stage))
        thread_callbacks.start_recording();
}

static enum call_path fastest_path(bool light)
{
    if (light)
        return CALL_PATH_LIGHT;
    return clock_counts_cycles ? CALL_PATH_EXACT : CALL_PATH_GENERAL;
}

static void serve_requests(struct thread *thread)
{
    bool light = atomic_load_explicit(&thread->light, memory_order_relaxed);
    for (;;) {
        atomic_store_explicit(&thread->path, fastest_path(light), memory_order_seq_cst);
        if (atomic_load_explicit(&thread->wants_light, memory_order_seq_cst) == light)
            break;
        light = !light;
        atomic_store_explicit(&thread->light, light, memory_order_relaxed);
        atomic_fetch_add_explicit(&thread->light_switches, 1, memory_order_relaxed);
        atomic_store_explicit(&thread->since_ticks, clock_ticks(), memory_order_relaxed);
    }
    if (atomic_exchange_explicit(&thread->wants_sampler_setup, false, memory_order_seq_cst))
        thread_callbacks.set_up_sampler();
}

void call_timer_serve_requests(struct thread *thread)
{
    if (atomic_load_explicit(&thread->open_call, memory_order_relaxed) ||
        atomic_load_explicit(&thread->path, memory_order_relaxed) != CALL_PATH_GENERAL)
        return;
    os_error_state saved_error = os_save_error();
    serve_requests(thread);
    os_restore_error(saved_error);
}

/* Clears `open_call`. If an exact call was running, its time first joins the thread's time in the
 * API.
 */
static void leave_call(struct thread *thread, uint64_t now)
{
    atomic_store_explicit(&thread->api_ticks, thread_api_ticks(thread, now), memory_order_relaxed);
    atomic_store_explicit(&thread->open_call, 0, memory_order_release);
}

/* Charges the time since the last start or end to a counter. A counter may jump over a suspend. */
static void charge(struct thread *thread, _Atomic uint64_t *counter, uint64_t now)
{
    uint64_t since = atomic_load_explicit(&thread->since_ticks, memory_order_relaxed);
    counter_add(counter, subtract_or_zero(now, since));
    atomic_store_explicit(&thread->since_ticks, now, memory_order_release);
}

static bool may_block(const struct command *command)
{
    return stage_is_waiting(command->stage) && !command->polls;
}

/* The `open_call` at a level. Level 0 is the one on an inline path, if there is such a call. */
static uint64_t open_call_at(const struct thread *thread, uint32_t level)
{
    return level < MIN(thread->depth, THREAD_MAX_NESTING)
               ? thread->nested_calls[level].outer_call
               : atomic_load_explicit(&thread->open_call, memory_order_relaxed);
}

/* Ends the call at this level and those inside it, for wrappers that never returned. */
static void abandon_calls(struct thread *thread, uint32_t level)
{
    uint64_t innermost = atomic_load_explicit(&thread->open_call, memory_order_relaxed);
    uint64_t outer = level ? open_call_at(thread, level - 1) : 0;
    log_note("%s seems to have been left by an exception or a longjmp. It is charged with the "
             "program's time up to the next submit, wait, compile or present.",
             command_get(open_call_at(thread, level) & OPEN_CALL_COMMAND_MASK)->name);

    uint64_t now = clock_ticks();
    leave_call(thread, now);
    if (!(innermost & OPEN_CALL_LIGHT))
        charge(thread, &thread->calls[innermost & OPEN_CALL_COMMAND_MASK].self_ticks, now);
    if (!outer)
        atomic_store_explicit(&thread->wait_start_running_ns, 0, memory_order_relaxed);
    thread->depth = level ? level - 1 : 0;
    atomic_store_explicit(&thread->open_call, outer, memory_order_release);
}

/*
 * A command never calls itself. Overlays and translation layers do all sorts of work inside a
 * present, but nothing else makes a slow call to its own API.
 */
static bool may_lie_inside(uint32_t inner, uint32_t outer)
{
    bool same_api = (inner < COMMAND_FIRST_GL) == (outer < COMMAND_FIRST_GL);
    return inner != outer && !(same_api && stage_is_slow(command_get(inner)->stage) &&
                               command_get(outer)->stage != STAGE_PRESENT);
}

static void close_abandoned_calls(struct thread *thread, uint32_t next)
{
    if (!atomic_load_explicit(&thread->open_call, memory_order_relaxed)) {
        thread->depth = 0;
        return;
    }
    for (uint32_t level = 0; level <= MIN(thread->depth, THREAD_MAX_NESTING); level++) {
        uint32_t open = open_call_at(thread, level) & OPEN_CALL_COMMAND_MASK;
        if (open && !may_lie_inside(next, open)) {
            abandon_calls(thread, level);
            return;
        }
    }
}

static void begin_call(struct thread *thread, uint32_t id, const struct command *command)
{
    close_abandoned_calls(thread, id);
    uint64_t outer = atomic_load_explicit(&thread->open_call, memory_order_relaxed);
    call_timer_serve_requests(thread);

    struct call_counter *counter = &thread->calls[id];
    uint64_t count = atomic_load_explicit(&counter->count, memory_order_relaxed);
    atomic_store_explicit(&counter->count, count + 1, memory_order_relaxed);
    if (count == 0)
        note_first_call(thread, id, command->stage);
    if (thread->depth++ >= THREAD_MAX_NESTING)
        return;

    if (!outer && may_block(command))
        atomic_store_explicit(&thread->wait_start_running_ns, os_current_thread_running_ns(),
                              memory_order_relaxed);

    uint64_t now = clock_ticks();
    leave_call(thread, now);
    if (outer && !(outer & OPEN_CALL_LIGHT))
        charge(thread, &thread->calls[outer & OPEN_CALL_COMMAND_MASK].self_ticks, now);
    else if (!atomic_load_explicit(&thread->light, memory_order_relaxed))
        charge(thread, &counter->lead_in_ticks, now);
    else
        atomic_store_explicit(&thread->since_ticks, now, memory_order_relaxed);

    thread->nested_calls[thread->depth - 1] = (struct nested_call){outer, now};
    atomic_store_explicit(&thread->open_call, open_call_of(count, id), memory_order_release);
}

struct thread *call_timer_start_general(uint32_t command)
{
    os_error_state saved_error = os_save_error();
    struct thread *thread = thread_current;
    if (!thread && !recording_has_ended()) {
        thread = thread_attach();
        self_stats_add_drops(DROP_CALLS, !thread);
    }
    if (thread)
        begin_call(thread, command, command_get(command));
    os_restore_error(saved_error);
    return thread;
}

/* A loop of waits that return at once gets half the ring, which leaves room for any that block. */
static void keep_short_call(struct thread *thread, uint32_t command, uint64_t start, uint64_t ticks)
{
    uint32_t room = THREAD_SHORT_CALL_SLOTS / (ticks < thread->short_call_ticks ? 2 : 1);
    uint32_t written = atomic_load_explicit(&thread->short_calls_written, memory_order_relaxed);
    uint32_t held = written - atomic_load_explicit(&thread->short_calls_read, memory_order_acquire);
    if (held >= room) {
        counter_add(&thread->short_calls_dropped, 1);
        return;
    }
    thread->short_calls[written % THREAD_SHORT_CALL_SLOTS] =
        (struct finished_call){start, (uint32_t)ticks, command};
    atomic_store_explicit(&thread->short_calls_written, written + 1, memory_order_release);
    /* With --flight a wake-up is worth more than the order of such a crowd of calls. */
    if (held == THREAD_SHORT_CALL_SLOTS / 4 && !process_settings()->flight)
        thread_callbacks.wake_ticker();
}

static void keep_slow_call(struct thread *thread, uint32_t command, uint64_t start, uint64_t ticks)
{
    uint32_t written = atomic_load_explicit(&thread->slow_calls_written, memory_order_relaxed);
    if (written - atomic_load_explicit(&thread->slow_calls_read, memory_order_acquire) ==
        THREAD_SLOW_CALL_SLOTS) {
        self_stats_add_drops(DROP_SLOW_CALLS, 1);
        return;
    }
    thread->slow_calls[written % THREAD_SLOW_CALL_SLOTS] =
        (struct slow_call){start, ticks, frame_counter_current(), command};
    atomic_store_explicit(&thread->slow_calls_written, written + 1, memory_order_release);
}

static void keep_call(struct thread *thread, uint32_t command, uint64_t start, uint64_t now)
{
    uint64_t ticks = subtract_or_zero(now, start);
    if (ticks >= thread->slow_call_ticks)
        keep_slow_call(thread, command, start, ticks);
    else if (ticks >= thread->short_call_ticks || command_synchronizes(command_get(command)))
        keep_short_call(thread, command, start, ticks);
}

void call_timer_stop_long(struct thread *thread, uint32_t command, uint64_t now_ticks)
{
    uint64_t start = atomic_load_explicit(&thread->since_ticks, memory_order_relaxed);
    charge(thread, &thread->calls[command].self_ticks, now_ticks);
    keep_call(thread, command, start, now_ticks);
}

/* Time on a core inside a wait is spinning or the driver's own rendering, and not the frame's work.
 */
static void end_wait(struct thread *thread, const struct command *command, uint64_t ticks)
{
    uint64_t running_ns = clock_ticks_to_ns(ticks);
    if (may_block(command)) {
        uint64_t start = atomic_load_explicit(&thread->wait_start_running_ns, memory_order_relaxed);
        running_ns = subtract_or_zero(os_current_thread_running_ns(), start);
        atomic_store_explicit(&thread->wait_start_running_ns, 0, memory_order_relaxed);
    }
    counter_add(&thread->waiting_running_ns, running_ns);
}

/* False if the call has been taken for abandoned, and is closed already. */
static bool make_innermost(struct thread *thread, uint32_t command)
{
    uint32_t level = thread->depth;
    if (level > THREAD_MAX_NESTING)
        return true;
    while (level > 0 && (open_call_at(thread, level) & OPEN_CALL_COMMAND_MASK) != command)
        level--;
    if (level > 0 && level < thread->depth)
        abandon_calls(thread, level + 1);
    return level > 0;
}

void call_timer_stop_general(struct thread *thread, uint32_t command)
{
    if (!thread || !make_innermost(thread, command) || --thread->depth >= THREAD_MAX_NESTING)
        return;

    uint64_t now = clock_ticks();
    struct nested_call call = thread->nested_calls[thread->depth];
    leave_call(thread, now);
    charge(thread, &thread->calls[command].self_ticks, now);
    atomic_store_explicit(&thread->open_call, call.outer_call, memory_order_release);
    keep_call(thread, command, call.start_ticks, now);

    const struct command *called = command_get(command);
    if (!call.outer_call && stage_is_waiting(called->stage))
        end_wait(thread, called, subtract_or_zero(now, call.start_ticks));
}
