#include "runtime/recorder/ticker.h"

#include "common/os/lock.h"
#include "common/os/process.h"
#include "common/os/thread.h"
#include "runtime/calls/thread_list.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/gpu/counters.h"
#include "runtime/gpu/gpu_sums.h"
#include "runtime/gpu/system_usage.h"
#include "runtime/live/live_stats.h"
#include "runtime/live/window_lines.h"
#include "runtime/process/clock.h"
#include "runtime/process/controls.h"
#include "runtime/process/own_threads.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/process/tier.h"
#include "runtime/recorder/frame_ends.h"
#include "runtime/recorder/frames.h"
#include "runtime/recorder/other_threads.h"
#include "runtime/recorder/sampled_calls.h"
#include "runtime/recorder/seconds.h"
#include "runtime/recorder/short_calls.h"
#include "runtime/recorder/slices.h"
#include "runtime/zones/zone_tree.h"

/* With the writer's interval, this bounds what a SIGKILL loses. */
#define LONGEST_SLICE_NS (200 * NS_PER_MS)
#define ROUND_INTERVAL_NS (100 * NS_PER_MS)
#define SHORTEST_STOP_NS NS_PER_S

struct ticker {
    uint64_t interval_ns;
    uint64_t slices_per_window;
    uint64_t next_round_ns;
    uint64_t next_slice_ns;
    uint64_t window_start_ns;
    uint64_t running_ns;
    uint64_t woke_ns;
    uint32_t jitter;
};

static void (*_Atomic pollers[API_COUNT])(bool last);
static atomic_bool stopping;
static os_semaphore wake; /* a semaphore, because exit may be called from a signal handler */

void ticker_init(void)
{
    os_semaphore_init(&wake);
}

void ticker_ask_to_stop(void)
{
    if (!atomic_exchange_explicit(&stopping, true, memory_order_relaxed))
        os_semaphore_post(&wake);
}

void ticker_wake(void)
{
    if (!recording_is_running())
        return;
    os_error_state saved_error = os_save_error();
    os_semaphore_post(&wake);
    os_restore_error(saved_error);
}

void ticker_set_poller(enum api api, void (*poll)(bool last))
{
    atomic_store_explicit(&pollers[api], poll, memory_order_release);
}

static void release_ended_threads(void)
{
    for (struct thread *thread = threads_first(), *next; thread; thread = next) {
        next = atomic_load_explicit(&thread->next, memory_order_acquire);
        if (!thread_has_ended(thread))
            continue;
        slices_record_slow_calls(thread);
        slices_record_thread(thread, true);
        short_calls_flush(thread);
        threads_lock();
        frames_record_ended_thread_locked(thread);
        zone_tree_destroy(zone_tree_of(thread));
        thread_release_locked(thread);
        threads_unlock();
    }
}

static void do_round(uint64_t now_ns, bool last)
{
    unsigned ended = 0;
    THREAD_FOR_EACH (thread) {
        if (!thread->recorded->announced)
            slices_announce_thread(thread);
        slices_record_slow_calls(thread);
        if (last)
            short_calls_flush(thread);
        else
            short_calls_collect(thread, now_ns);
        sampled_calls_review(thread, now_ns);
        ended += thread_has_ended(thread);
    }
    if (ended >= THREADS_KEPT_ENDED)
        release_ended_threads();

    for (int api = 0; api < API_COUNT; api++) {
        void (*poll)(bool) = atomic_load_explicit(&pollers[api], memory_order_acquire);
        if (poll)
            poll(last);
    }
}

/* The ticker may lose its core between reading the clock for the window and for a thread. */
static double seconds_of_thread(const struct thread *thread, double window_seconds)
{
    const struct thread_window *window = &thread->recorded->window;
    uint64_t wall_ns = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        wall_ns += window->stages[stage].self_ns;
    double seconds = (double)MAX(wall_ns, 1) / NS_PER_S;
    bool lived_throughout = window->saw_begin && !thread_has_ended(thread);
    return lived_throughout ? seconds : MAX(seconds, window_seconds);
}

static void end_thread_window(struct thread *thread, double window_seconds, bool logged)
{
    struct thread_recorded *recorded = thread->recorded;
    double seconds = seconds_of_thread(thread, window_seconds);
    struct rule_stages rules;
    if (live_stats_end_thread_window(thread->tid, &recorded->window, &rules) && logged)
        window_lines_log_thread(recorded->announced_name, &recorded->window, &rules, seconds);
    recorded->window = (struct thread_window){.saw_begin = true};
}

static void end_window(struct ticker *ticker, uint64_t now_ns)
{
    /* Scaled to a second, a sliver at the end of a run would show nonsense. */
    bool is_sliver =
        ticker->window_start_ns && now_ns - ticker->window_start_ns < ticker->interval_ns / 2;
    bool logged = !is_sliver && !controls_is_paused();
    double seconds = (double)MAX(now_ns - ticker->window_start_ns, 1) / NS_PER_S;
    THREAD_FOR_EACH (thread)
        end_thread_window(thread, seconds, logged);
    struct window_totals totals = live_stats_end_window();
    if (logged)
        window_lines_log_frames(&totals, seconds, now_ns);

    ticker->window_start_ns = now_ns;
    release_ended_threads();
    /* The process ends with its last thread, which must not be ours. */
    if (os_main_thread_ended_leaving(own_thread_count()))
        ticker_ask_to_stop();
}

static void schedule_slice(struct ticker *ticker, uint64_t now_ns)
{
    uint64_t into_window_ns = now_ns % ticker->interval_ns;
    uint64_t slice = into_window_ns * ticker->slices_per_window / ticker->interval_ns + 1;
    ticker->next_slice_ns =
        now_ns - into_window_ns +
        (slice * ticker->interval_ns + ticker->slices_per_window - 1) / ticker->slices_per_window;
}

static void end_slice(struct ticker *ticker, uint64_t now_ns, bool last)
{
    struct slice_record slice = {now_ns, last || now_ns / ticker->interval_ns >
                                                     ticker->window_start_ns / ticker->interval_ns};
    bool checks_names = slice.ends_window || !ticker->window_start_ns;
    clock_refine();
    THREAD_FOR_EACH (thread)
        slices_record_thread(thread, checks_names);
    frame_ends_record_surfaces();
    other_threads_record(now_ns, last);
    gpu_sums_send();
    counters_send();

    uint64_t running_ns = os_current_thread_running_ns();
    self_stats_add_cost(COST_RECORDER, running_ns - ticker->running_ns);
    ticker->running_ns = running_ns;
    self_stats_send(now_ns);

    seconds_record(now_ns, last);
    if (slice.ends_window)
        system_usage_record(now_ns);
    record_queue_send_definition(RECORD_SLICE, slice_record_code, &slice);
    if (slice.ends_window)
        end_window(ticker, now_ns);
    schedule_slice(ticker, now_ns);
}

/* Returns when to look again. */
static uint64_t look_at_light_threads(struct ticker *ticker, uint64_t now_ns)
{
    uint64_t interval_ns = UINT64_MAX;
    THREAD_FOR_EACH (thread) {
        uint64_t wanted_ns = NO_LOOK_NEEDED;
        if (controls_is_paused())
            sampled_calls_skip(thread);
        else
            wanted_ns = sampled_calls_look(thread, now_ns);
        if (wanted_ns != NO_LOOK_NEEDED)
            interval_ns = MIN(interval_ns, wanted_ns);
    }
    if (interval_ns == UINT64_MAX)
        return UINT64_MAX;
    /* Uneven, so that the looks do not keep step with a program that is itself paced by a timer. */
    ticker->jitter = ticker->jitter * 1664525u + 1013904223u;
    return now_ns + interval_ns * 3 / 4 + (ticker->jitter >> 8) % (interval_ns / 2);
}

/* SIGSTOP, a debugger and a frozen cgroup all stop the ticker too, and leave no other trace. */
static void record_process_stop(struct ticker *ticker)
{
    uint64_t now_ns = clock_now_ns();
    struct process_stop_record record = {ticker->woke_ns, now_ns - ticker->woke_ns};
    if (record.start_ns && record.duration_ns >= SHORTEST_STOP_NS)
        record_queue_send_definition(RECORD_PROCESS_STOP, process_stop_record_code, &record);
    ticker->woke_ns = now_ns;
}

void ticker_run(void)
{
    struct ticker ticker = {.interval_ns = (uint64_t)(process_settings()->interval_s * NS_PER_S)};
    ticker.slices_per_window = (ticker.interval_ns + LONGEST_SLICE_NS - 1) / LONGEST_SLICE_NS;
    schedule_slice(&ticker, clock_now_ns());
    record_queue_send_once(RECORD_SYSTEM, note_record_code, &(struct note_record){OS_NAME});
    tier_announce();
    system_usage_record(clock_now_ns());
    other_threads_record(clock_now_ns(), false);

    for (bool was_woken = false, last = false;;) {
        uint64_t now_ns = clock_now_ns();
        uint64_t look_ns = look_at_light_threads(&ticker, now_ns);
        bool slice_is_due = last || now_ns >= ticker.next_slice_ns;
        if (slice_is_due || was_woken || now_ns >= ticker.next_round_ns) {
            do_round(now_ns, last);
            /* The round may have made a thread light. */
            if (look_ns == UINT64_MAX)
                look_ns = look_at_light_threads(&ticker, now_ns);
            ticker.next_round_ns = now_ns + ROUND_INTERVAL_NS;
        }
        if (slice_is_due)
            end_slice(&ticker, now_ns, last);
        if (last)
            return;

        uint64_t wake_ns = MIN(look_ns, MIN(ticker.next_round_ns, ticker.next_slice_ns));
        was_woken = os_semaphore_wait_until(&wake, clock_origin_ns() + wake_ns);
        last = atomic_load_explicit(&stopping, memory_order_relaxed);
        record_process_stop(&ticker);
    }
}
