#include "runtime/recorder/ticker.h"

#include <stdio.h>
#include <string.h>

#include "runtime/calls/thread_snapshot.h"
#include "runtime/gpu/gpu_sums.h"
#include "runtime/gpu/linux/drm_usage.h"
#include "runtime/live/window_lines.h"
#include "runtime/process/clock.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/recorder/frames.h"
#include "runtime/recorder/recorder.h"
#include "runtime/recorder/sampled_calls.h"
#include "runtime/recorder/slices.h"

/* With the writer's interval, this bounds what a SIGKILL loses. */
#define LONGEST_SLICE_NS (200 * NS_PER_MS)
#define ROUND_INTERVAL_NS (10 * NS_PER_MS)
#define LOOK_INTERVAL_NS NS_PER_MS

/* Ended threads are kept for their line at the end of the window, unless there are many. */
enum {
    MAX_ENDED_THREADS = 32
};

struct ticker {
    uint64_t interval_ns;
    uint64_t slices_per_window;
    uint64_t next_round_ns;
    uint64_t next_slice_ns;
    uint64_t window_start_ns;
    uint64_t running_ns;
    uint32_t jitter;
};

static void (*_Atomic pollers[API_COUNT])(bool last);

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
        slices_record_thread(thread);
        threads_lock();
        frames_settle_thread_locked(thread);
        thread_release_locked(thread);
        threads_unlock();
    }
}

static void do_round(uint64_t now_ns, bool last)
{
    unsigned ended = 0;
    THREAD_FOR_EACH (thread) {
        if (!thread->books->announced)
            slices_announce_thread(thread);
        slices_record_slow_calls(thread);
        if (recorder_settings()->zones == ZONES_AUTO)
            light_zones_review(thread, now_ns);
        ended += thread_has_ended(thread);
    }
    if (ended > MAX_ENDED_THREADS)
        release_ended_threads();

    for (int api = 0; api < API_COUNT; api++) {
        void (*poll)(bool) = atomic_load_explicit(&pollers[api], memory_order_acquire);
        if (poll)
            poll(last);
    }
}

/* After pthread_exit in main, the process ends with its last thread, which must not be ours. */
static bool program_threads_are_gone(void)
{
    char status[512], state;
    unsigned threads;
    const char *after_name =
        procfs_read("/proc/self/stat", status, sizeof status) > 0 ? strrchr(status, ')') : NULL;
    return after_name &&
           sscanf(after_name,
                  ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %u", &state,
                  &threads) == 2 &&
           state == 'Z' && threads <= 1 + recorder_thread_count();
}

static void end_window(struct ticker *ticker, uint64_t now_ns)
{
    /* Scaled to a second, a sliver at the end of a run would show nonsense. */
    bool logged =
        ticker->window_start_ns == 0 || now_ns - ticker->window_start_ns >= ticker->interval_ns / 2;
    live_line_end_window(ticker->window_start_ns, now_ns, logged);
    ticker->window_start_ns = now_ns;
    release_ended_threads();
    if (program_threads_are_gone())
        recorder_ask_to_stop();
}

static void schedule_slice(struct ticker *ticker, uint64_t now_ns)
{
    uint64_t into_window_ns = now_ns % ticker->interval_ns;
    uint64_t slice = into_window_ns * ticker->slices_per_window / ticker->interval_ns + 1;
    ticker->next_slice_ns =
        now_ns - into_window_ns +
        (slice * ticker->interval_ns + ticker->slices_per_window - 1) / ticker->slices_per_window;
}

static void send_drm_usage(const struct drm_usage_record *record)
{
    outbox_send(RECORD_DRM_USAGE, drm_usage_record_code, record);
}

/* Once a window: the driver takes locks to answer. The first reading only sets the marks. */
static void record_drm_usage(uint64_t now_ns)
{
    static struct drm_usage usage;
    drm_usage_read(&usage, "/proc/self", now_ns, send_drm_usage);
}

static void end_slice(struct ticker *ticker, uint64_t now_ns, bool last)
{
    clock_refine();
    THREAD_FOR_EACH (thread)
        slices_record_thread(thread);
    gpu_sums_send();

    uint64_t running_ns = clock_thread_running_ns();
    tally_cost(COST_RECORDER, running_ns - ticker->running_ns);
    ticker->running_ns = running_ns;
    tally_send(now_ns);

    struct slice_record slice = {now_ns, last || now_ns / ticker->interval_ns >
                                                     ticker->window_start_ns / ticker->interval_ns};
    if (slice.ends_window)
        record_drm_usage(now_ns);
    outbox_send_definition(RECORD_SLICE, slice_record_code, &slice);
    if (slice.ends_window)
        end_window(ticker, now_ns);
    schedule_slice(ticker, now_ns);
}

/* Uneven, so that the looks do not keep step with a program that is itself paced by a timer. */
static uint64_t next_look_interval_ns(struct ticker *ticker)
{
    ticker->jitter = ticker->jitter * 1664525u + 1013904223u;
    return LOOK_INTERVAL_NS * 3 / 4 + (ticker->jitter >> 8) % (LOOK_INTERVAL_NS / 2);
}

void ticker_run(void)
{
    struct ticker ticker = {.interval_ns = (uint64_t)(recorder_settings()->interval_s * NS_PER_S)};
    ticker.slices_per_window = (ticker.interval_ns + LONGEST_SLICE_NS - 1) / LONGEST_SLICE_NS;
    schedule_slice(&ticker, clock_now_ns());
    record_drm_usage(clock_now_ns());

    for (bool last = false;;) {
        bool looking = false;
        THREAD_FOR_EACH (thread)
            looking |= light_zones_look(thread);

        uint64_t now_ns = clock_now_ns();
        bool slice_is_due = last || now_ns >= ticker.next_slice_ns;
        if (slice_is_due || now_ns >= ticker.next_round_ns) {
            do_round(now_ns, last);
            ticker.next_round_ns = now_ns + ROUND_INTERVAL_NS;
        }
        if (slice_is_due)
            end_slice(&ticker, now_ns, last);
        if (last)
            return;

        uint64_t wake_ns = looking ? now_ns + next_look_interval_ns(&ticker) : ticker.next_round_ns;
        last = !recorder_sleep_until(MIN(wake_ns, ticker.next_slice_ns));
    }
}
