#include "runtime/calls/thread_snapshot.h"

#include "common/capture/hitch_rule.h"
#include "runtime/process/clock.h"

/* Reading the run-queue time can take tens of microseconds: too much for each frame. */
#define RUNNABLE_READ_INTERVAL_NS (4 * NS_PER_MS)
#define CALM_RUNNABLE_READ_INTERVAL_NS (100 * NS_PER_MS)
#define CALM_RUNNABLE_SHARE 0.02

void books_open(struct thread *thread)
{
    struct time_mark mark = {.at_ns = clock_now_ns(), .running_ns = clock_thread_running_ns()};
    if (!procfs_thread_runnable_ns(thread->tid, &mark.runnable_ns))
        mark.runnable_ns = NOT_MEASURED;
    thread->books->frame_time = thread->books->slice_time = mark;
    thread->books->watch.reviewed_at_ns = mark.at_ns;
}

struct thread_reading books_read(const struct thread *thread)
{
    struct thread_reading reading = {thread};
    uint64_t word = atomic_load_explicit(&thread->word, memory_order_acquire);
    if (word && !(word & WORD_LIGHT)) {
        uint32_t command = word & WORD_COMMAND_MASK;
        uint64_t now = clock_ticks();
        uint64_t since = atomic_load_explicit(&thread->since_ticks, memory_order_acquire);
        uint64_t self =
            atomic_load_explicit(&thread->calls[command].self_ticks, memory_order_acquire);
        /* If the call has ended meanwhile, its time is in its counter. */
        if (word == atomic_load_explicit(&thread->word, memory_order_acquire)) {
            reading.open_command = command;
            reading.open_self_ticks = self + subtract_or_zero(now, since);
        }
    }
    reading.used_count = atomic_load_explicit(&thread->used_count, memory_order_acquire);
    return reading;
}

struct call_totals books_read_command(const struct thread_reading *reading, uint32_t command)
{
    const struct call_counter *counter = &reading->thread->calls[command];
    uint64_t exact = command == reading->open_command
                         ? reading->open_self_ticks
                         : atomic_load_explicit(&counter->self_ticks, memory_order_relaxed);
    uint64_t sampled =
        atomic_load_explicit(&reading->thread->books->sampled_ticks[command], memory_order_relaxed);
    return (struct call_totals){
        atomic_load_explicit(&counter->count, memory_order_relaxed),
        exact + sampled,
        atomic_load_explicit(&counter->lead_in_ticks, memory_order_relaxed),
        atomic_load_explicit(&counter->bytes, memory_order_relaxed),
    };
}

uint64_t books_advance(uint64_t *mark, uint64_t total, uint64_t at_most)
{
    uint64_t gain = (int64_t)(total - *mark) > 0 ? MIN(total - *mark, at_most) : 0;
    *mark += gain;
    return gain;
}

struct call_totals books_advance_calls(struct call_totals *mark, struct call_totals totals)
{
    return (struct call_totals){
        books_advance(&mark->count, totals.count, UINT64_MAX),
        books_advance(&mark->self_ticks, totals.self_ticks, UINT64_MAX),
        books_advance(&mark->lead_in_ticks, totals.lead_in_ticks, UINT64_MAX),
        books_advance(&mark->bytes, totals.bytes, UINT64_MAX),
    };
}

/* Rarely, while the thread gets a core at once, unless this stretch may be a hitch. */
static bool runnable_is_due(struct time_mark *mark, uint64_t wall_ns)
{
    bool is_long = wall_ns > mark->usual_wall_ns + HITCH_MIN_EXCESS_NS / 4;
    mark->usual_wall_ns = MIN(wall_ns, mark->usual_wall_ns + NS_PER_MS / 4);
    return mark->at_ns - mark->runnable_read_at_ns >=
           (mark->is_calm && !is_long ? CALM_RUNNABLE_READ_INTERVAL_NS : RUNNABLE_READ_INTERVAL_NS);
}

/* What does not fit into this stretch belongs to a wait that began earlier, and is carried over. */
static uint64_t advance_runnable(struct time_mark *mark, const struct thread *thread, bool ended,
                                 const struct thread_time *time)
{
    uint64_t total = ended ? thread->end_runnable_ns : mark->runnable_ns;
    if (total == NOT_MEASURED || mark->runnable_ns == NOT_MEASURED)
        return NOT_MEASURED;

    /* Only getting a core ends a wait for one, so a thread that has not run has no news. */
    uint64_t room_ns = time->running_ns ? time->wall_ns - time->running_ns : 0;
    if (!ended && runnable_is_due(mark, time->wall_ns) && room_ns > 0) {
        if (!procfs_thread_runnable_ns(thread->tid, &total))
            return NOT_MEASURED;
        mark->is_calm = (double)subtract_or_zero(total, mark->runnable_ns) <
                        CALM_RUNNABLE_SHARE * (double)(mark->at_ns - mark->runnable_read_at_ns);
        mark->runnable_read_at_ns = mark->at_ns;
    }
    return books_advance(&mark->runnable_ns, total, room_ns);
}

struct thread_time books_advance_time(struct time_mark *mark, const struct thread *thread,
                                      uint64_t now_ns)
{
    uint64_t running_ns = 0;
    bool measured = procfs_thread_running_ns(thread->tid, &running_ns);
    bool ended = thread_has_ended(thread);
    if (ended) {
        now_ns = MIN(now_ns, thread->end_ns);
        running_ns = thread->end_running_ns;
    }

    uint32_t switches = atomic_load_explicit(&thread->light_switches, memory_order_relaxed);
    struct thread_time time = {
        .wall_ns = books_advance(&mark->at_ns, now_ns, UINT64_MAX),
        .running_ns = NOT_MEASURED,
        .runnable_ns = NOT_MEASURED,
        .light = switches != mark->light_switches ||
                 atomic_load_explicit(&thread->light, memory_order_relaxed),
    };
    mark->light_switches = switches;

    if (measured || ended) {
        time.running_ns = books_advance(&mark->running_ns, running_ns, time.wall_ns);
        time.runnable_ns = advance_runnable(mark, thread, ended, &time);
    }
    return time;
}

uint64_t books_fit(uint64_t part_ns, uint64_t sum_ns, uint64_t wall_ns)
{
    return sum_ns <= wall_ns ? part_ns
                             : (uint64_t)((double)part_ns * (double)wall_ns / (double)sum_ns);
}
