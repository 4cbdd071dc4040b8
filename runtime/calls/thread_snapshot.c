#include "runtime/calls/thread_snapshot.h"

#include <string.h>

#include "common/capture/hitch_rule.h"
#include "common/os/thread.h"
#include "runtime/process/clock.h"
#include "runtime/process/process.h"

/* Reading the run-queue time can take tens of microseconds: too much for each frame. */
#define RUNNABLE_READ_INTERVAL_NS (4 * NS_PER_MS)
#define RARE_RUNNABLE_READ_INTERVAL_NS (100 * NS_PER_MS)
#define FLIGHT_RUNNABLE_READ_INTERVAL_NS (500 * NS_PER_MS)
#define RARE_RUNNABLE_SHARE 0.02
#define BRIEF_LIFE_NS (10 * NS_PER_MS)

void thread_recorded_init(struct thread *thread, bool may_be_brief)
{
    struct time_baseline baseline = {.at_ns = clock_now_ns(),
                                     .running_ns = os_current_thread_running_ns()};
    thread->runnable_from_ns = baseline.at_ns + (may_be_brief ? BRIEF_LIFE_NS : 0);
    if (may_be_brief || !os_thread_runnable_ns(thread->tid, &baseline.runnable_ns))
        baseline.runnable_ns = NOT_MEASURED;
    thread->recorded->frame_time = thread->recorded->slice_time = baseline;
    thread->recorded->sampled_call.reviewed_at_ns = baseline.at_ns;
}

void thread_recorded_end(struct thread *thread)
{
    if (clock_now_ns() < thread->runnable_from_ns ||
        !os_thread_runnable_ns(thread->tid, &thread->end_runnable_ns))
        thread->end_runnable_ns = NOT_MEASURED;
    thread->end_running_ns = os_current_thread_running_ns();
    thread->end_ns = clock_now_ns();
}

void thread_recorded_clear(struct thread *thread)
{
    struct thread_recorded *recorded = thread->recorded;
    uint32_t used_count = atomic_load_explicit(&thread->used_count, memory_order_relaxed);
    for (uint32_t i = 0; i < used_count; i++) {
        recorded->slice_calls[i] = (struct call_totals){0};
        atomic_store_explicit(&recorded->sampled_ticks[thread->used[i]], 0, memory_order_relaxed);
        atomic_store_explicit(&recorded->unspread_ns[thread->used[i]], 0, memory_order_relaxed);
    }
    memset(recorded, 0, offsetof(struct thread_recorded, short_calls.calls));
}

struct thread_snapshot thread_snapshot_take(const struct thread *thread)
{
    struct thread_snapshot snapshot = {thread};
    uint64_t open_call = atomic_load_explicit(&thread->open_call, memory_order_acquire);
    if (open_call && !(open_call & OPEN_CALL_LIGHT)) {
        uint32_t command = open_call & OPEN_CALL_COMMAND_MASK;
        uint64_t now = clock_ticks();
        uint64_t since = atomic_load_explicit(&thread->since_ticks, memory_order_acquire);
        uint64_t self =
            atomic_load_explicit(&thread->calls[command].self_ticks, memory_order_acquire);
        /* If the call has ended meanwhile, its time is in its counter. */
        if (open_call == atomic_load_explicit(&thread->open_call, memory_order_acquire)) {
            snapshot.open_command = command;
            snapshot.open_self_ticks = self + subtract_or_zero(now, since);
        }
    }
    snapshot.used_count = atomic_load_explicit(&thread->used_count, memory_order_acquire);
    return snapshot;
}

struct call_totals thread_snapshot_totals(const struct thread_snapshot *snapshot, uint32_t command)
{
    const struct call_counter *counter = &snapshot->thread->calls[command];
    uint64_t exact = command == snapshot->open_command
                         ? snapshot->open_self_ticks
                         : atomic_load_explicit(&counter->self_ticks, memory_order_relaxed);
    uint64_t sampled = atomic_load_explicit(&snapshot->thread->recorded->sampled_ticks[command],
                                            memory_order_relaxed);
    return (struct call_totals){
        atomic_load_explicit(&counter->count, memory_order_relaxed),
        exact + sampled,
        atomic_load_explicit(&counter->lead_in_ticks, memory_order_relaxed),
        atomic_load_explicit(&counter->bytes, memory_order_relaxed),
    };
}

uint64_t take_delta(uint64_t *baseline, uint64_t total, uint64_t at_most)
{
    uint64_t delta = (int64_t)(total - *baseline) > 0 ? MIN(total - *baseline, at_most) : 0;
    *baseline += delta;
    return delta;
}

struct call_totals take_call_deltas(struct call_totals *baseline, struct call_totals totals)
{
    return (struct call_totals){
        take_delta(&baseline->count, totals.count, UINT64_MAX),
        take_delta(&baseline->self_ticks, totals.self_ticks, UINT64_MAX),
        take_delta(&baseline->lead_in_ticks, totals.lead_in_ticks, UINT64_MAX),
        take_delta(&baseline->bytes, totals.bytes, UINT64_MAX),
    };
}

/* Rarely, while the thread gets a core at once, unless this interval may be a hitch. */
static bool runnable_is_due(struct time_baseline *baseline, uint64_t wall_ns)
{
    bool is_long = wall_ns > baseline->usual_wall_ns + HITCH_MIN_EXCESS_NS / 4;
    baseline->usual_wall_ns = MIN(wall_ns, baseline->usual_wall_ns + NS_PER_MS / 4);
    uint64_t rare_ns = process_settings()->flight ? FLIGHT_RUNNABLE_READ_INTERVAL_NS
                                                  : RARE_RUNNABLE_READ_INTERVAL_NS;
    return baseline->at_ns - baseline->runnable_read_at_ns >=
           (baseline->rarely_waits && !is_long ? rare_ns : RUNNABLE_READ_INTERVAL_NS);
}

/* What does not fit into this interval belongs to a wait that began earlier, and is carried over.
 */
static uint64_t advance_runnable(struct time_baseline *baseline, const struct thread *thread,
                                 bool ended, const struct thread_time *time)
{
    uint64_t total = ended ? thread->end_runnable_ns : baseline->runnable_ns;
    if (!ended && total == NOT_MEASURED && baseline->at_ns >= thread->runnable_from_ns &&
        !baseline->runnable_read_at_ns) {
        baseline->runnable_read_at_ns = baseline->at_ns;
        if (!os_thread_runnable_ns(thread->tid, &baseline->runnable_ns))
            baseline->runnable_ns = NOT_MEASURED;
    }
    if (total == NOT_MEASURED || baseline->runnable_ns == NOT_MEASURED)
        return NOT_MEASURED;

    /* Only getting a core ends a wait for one, so a thread that has not run has no news. */
    uint64_t room_ns = time->running_ns ? time->wall_ns - time->running_ns : 0;
    if (!ended && runnable_is_due(baseline, time->wall_ns) && room_ns > 0) {
        if (!os_thread_runnable_ns(thread->tid, &total))
            return NOT_MEASURED;
        baseline->rarely_waits =
            (double)subtract_or_zero(total, baseline->runnable_ns) <
            RARE_RUNNABLE_SHARE * (double)(baseline->at_ns - baseline->runnable_read_at_ns);
        baseline->runnable_read_at_ns = baseline->at_ns;
    }
    return take_delta(&baseline->runnable_ns, total, room_ns);
}

struct thread_time take_time_deltas(struct time_baseline *baseline, const struct thread *thread,
                                    uint64_t now_ns)
{
    uint64_t running_ns = 0;
    bool measured = !thread_has_ended(thread) && os_thread_running_ns(thread->tid, &running_ns);
    bool ended = thread_has_ended(thread);
    if (ended) {
        now_ns = MIN(now_ns, thread->end_ns);
        running_ns = thread->end_running_ns;
    }

    uint32_t switches = atomic_load_explicit(&thread->light_switches, memory_order_relaxed);
    struct thread_time time = {
        .wall_ns = take_delta(&baseline->at_ns, now_ns, UINT64_MAX),
        .running_ns = NOT_MEASURED,
        .runnable_ns = NOT_MEASURED,
        .light = switches != baseline->light_switches ||
                 atomic_load_explicit(&thread->light, memory_order_relaxed),
    };
    baseline->light_switches = switches;

    if (measured || ended) {
        time.running_ns = take_delta(&baseline->running_ns, running_ns, time.wall_ns);
        time.runnable_ns = advance_runnable(baseline, thread, ended, &time);
    }
    return time;
}
