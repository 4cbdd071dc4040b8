#include "runtime/recorder/frames.h"

#include <errno.h>

#include "runtime/calls/command.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/live/live_stats.h"
#include "runtime/live/window_lines.h"
#include "runtime/process/clock.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/recorder/frame_boundary.h"
#include "runtime/recorder/recorder.h"
#include "runtime/zones/zone_records.h"
#include "runtime/zones/zone_timer.h"

enum {
    REMEMBERED_FRAMES = 1024
};

static _Atomic uint64_t current;
static _Atomic uint64_t last_end_ns;

/* Under the threads' lock. */
static struct frame_pacer pacer;
static uint64_t ends_ns[REMEMBERED_FRAMES];
static uint64_t longest_working_ns = NOT_MEASURED;

/* The thread's running time inside waits and presents since the last frame, the open one included.
 */
static uint64_t advance_waiting_running(struct thread *thread)
{
    struct thread_books *books = thread->books;
    uint64_t total = atomic_load_explicit(&thread->waiting_running_ns, memory_order_acquire);
    uint64_t start = atomic_load_explicit(&thread->wait_start_running_ns, memory_order_relaxed);
    if (start)
        total += subtract_or_zero(books->frame_time.running_ns, start);

    uint64_t gain = subtract_or_zero(total, books->frame_waiting_running_ns);
    books->frame_waiting_running_ns += gain;
    return gain;
}

/* Returns whether the thread was in the API at all. */
static bool advance_stages(struct thread *thread, const struct thread_reading *reading,
                           struct frame_stage stages[STAGE_COUNT])
{
    struct call_totals totals[STAGE_COUNT] = {0};
    for (uint32_t i = 0; i < reading->used_count; i++) {
        struct call_totals command = books_read_command(reading, thread->used[i]);
        struct call_totals *stage = &totals[command_get(thread->used[i])->stage];
        stage->count += command.count;
        stage->self_ticks += command.self_ticks;
        stage->bytes += command.bytes;
    }

    bool called = false;
    for (int i = 0; i < STAGE_COUNT; i++) {
        struct call_totals gain = books_advance_calls(&thread->books->frame_stages[i], totals[i]);
        stages[i] =
            (struct frame_stage){gain.count, clock_ticks_to_ns(gain.self_ticks), gain.bytes};
        called |= gain.count || gain.self_ticks;
    }
    return called;
}

static void record_thread_locked(struct thread *thread, uint64_t frame, uint64_t now_ns)
{
    if (thread->books->frames_have_its_end)
        return;
    thread->books->frames_have_its_end = thread_has_ended(thread) && thread->end_ns <= now_ns;
    user_books_record_locked(thread);
    struct thread_frame_record record = {.thread = thread->id, .working_ns = NOT_MEASURED};
    struct thread_reading reading = books_read(thread);
    bool called = advance_stages(thread, &reading, record.stages);
    record.time = books_advance_time(&thread->books->frame_time, thread, now_ns);
    if (!called && (record.time.running_ns == 0 || record.time.wall_ns == 0))
        return;

    uint64_t sum_ns = 0;
    for (int i = 0; i < STAGE_COUNT; i++)
        sum_ns += record.stages[i].self_ns;
    for (int i = 0; i < STAGE_COUNT; i++)
        record.stages[i].self_ns = books_fit(record.stages[i].self_ns, sum_ns, record.time.wall_ns);
    record.stages[STAGE_APP].self_ns = subtract_or_zero(record.time.wall_ns, sum_ns);

    if (record.time.running_ns != NOT_MEASURED) {
        record.working_ns =
            subtract_or_zero(record.time.running_ns, advance_waiting_running(thread));
        if (longest_working_ns == NOT_MEASURED || record.working_ns > longest_working_ns)
            longest_working_ns = record.working_ns;
    }
    recent_frames_add_thread(frame, &record);
    outbox_send(RECORD_THREAD_FRAME, thread_frame_record_code, &record);
}

void frames_settle_thread_locked(struct thread *thread)
{
    record_thread_locked(thread, frames_current(), clock_now_ns());
}

static void end_frame_locked(void)
{
    uint64_t now_ns = clock_now_ns();
    struct frame_record frame = {
        .index = frames_current(),
        .end_ns = now_ns,
        .duration_ns = now_ns - frames_last_end_ns(),
        .thread = thread_current ? thread_current->id : 0,
    };
    ends_ns[frame.index % REMEMBERED_FRAMES] = now_ns;
    atomic_store_explicit(&last_end_ns, now_ns, memory_order_relaxed);
    atomic_store_explicit(&current, frame.index + 1, memory_order_relaxed);

    THREAD_FOR_EACH (thread)
        record_thread_locked(thread, frame.index, now_ns);
    frame.cpu_ns = longest_working_ns;
    longest_working_ns = NOT_MEASURED;
    outbox_send(RECORD_FRAME, frame_record_code, &frame);
    live_line_add_frame(&frame);
    recent_frames_end(&frame);
    tally_cost(COST_HOOKS, clock_now_ns() - now_ns);
}

void frames_present(const uint64_t *windows, size_t window_count)
{
    if (!recorder_is_running())
        return;
    int saved_errno = errno;
    user_zones_pause();
    threads_lock();
    if (frame_pacer_present(&pacer, windows, window_count))
        end_frame_locked();
    threads_unlock();
    user_zones_resume();
    errno = saved_errno;
}

void frames_forget_window(uint64_t window)
{
    if (!recorder_is_running())
        return;
    threads_lock();
    frame_pacer_forget(&pacer, window);
    threads_unlock();
}

uint64_t frames_current(void)
{
    return atomic_load_explicit(&current, memory_order_relaxed);
}

uint64_t frames_last_end_ns(void)
{
    return atomic_load_explicit(&last_end_ns, memory_order_relaxed);
}

uint64_t frames_at(uint64_t time_ns, uint64_t *frame_start_ns)
{
    threads_lock();
    uint64_t frame = frames_current();
    uint64_t oldest = subtract_or_zero(frame, REMEMBERED_FRAMES - 1);
    while (frame > oldest && ends_ns[(frame - 1) % REMEMBERED_FRAMES] > time_ns)
        frame--;
    *frame_start_ns = frame ? ends_ns[(frame - 1) % REMEMBERED_FRAMES] : 0;
    threads_unlock();
    return frame;
}
