#include "runtime/recorder/frames.h"

#include <string.h>

#include "runtime/calls/command.h"
#include "runtime/calls/thread_list.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/calls/thread_work.h"
#include "runtime/live/live_stats.h"
#include "runtime/process/clock.h"
#include "runtime/process/frame_counter.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/zones/zone_records.h"

enum {
    REMEMBERED_FRAMES = 1024
};

static _Atomic os_thread_id presenting_thread;

/* Under the threads' lock, as are the functions' own statics, which spare a hook's stack. */
static struct frame_work_record open_work;
static uint64_t ends_ns[REMEMBERED_FRAMES];
static uint64_t longest_working_ns = NOT_MEASURED;

/* The thread's running time inside waits and presents since the last frame, the open one included.
 */
static uint64_t advance_waiting_running(struct thread *thread)
{
    struct thread_recorded *recorded = thread->recorded;
    uint64_t total = atomic_load_explicit(&thread->waiting_running_ns, memory_order_acquire);
    uint64_t start = atomic_load_explicit(&thread->wait_start_running_ns, memory_order_relaxed);
    if (start)
        total += subtract_or_zero(recorded->frame_time.running_ns, start);

    return take_delta(&recorded->frame_waiting_running_ns, total, UINT64_MAX);
}

/* Returns whether the thread was in the API at all. */
static bool advance_stages(struct thread *thread, const struct thread_snapshot *snapshot,
                           struct frame_stage stages[STAGE_COUNT])
{
    static struct call_totals totals[STAGE_COUNT];
    memset(totals, 0, sizeof totals);
    for (uint32_t i = 0; i < snapshot->used_count; i++) {
        struct call_totals command = thread_snapshot_totals(snapshot, thread->used[i]);
        struct call_totals *stage = &totals[command_get(thread->used[i])->stage];
        stage->count += command.count;
        stage->self_ticks += command.self_ticks;
        stage->bytes += command.bytes;
    }

    bool called = false;
    for (int i = 0; i < STAGE_COUNT; i++) {
        struct call_totals delta = take_call_deltas(&thread->recorded->frame_stages[i], totals[i]);
        stages[i] =
            (struct frame_stage){delta.count, clock_ticks_to_ns(delta.self_ticks), delta.bytes};
        called |= delta.count || delta.self_ticks;
    }
    return called;
}

static void record_thread_locked(struct thread *thread, uint64_t frame, uint64_t now_ns)
{
    if (thread->recorded->frames_have_its_end)
        return;
    thread->recorded->frames_have_its_end = thread_has_ended(thread) && thread->end_ns <= now_ns;
    zone_records_send_sums_locked(thread);
    frame_work_add(&open_work,
                   thread_work_take(&thread->recorded->frame_work, thread_work_total(thread)));
    static struct thread_frame_record record;
    record.thread = thread->id;
    record.working_ns = NOT_MEASURED;
    struct thread_snapshot snapshot = thread_snapshot_take(thread);
    bool called = advance_stages(thread, &snapshot, record.stages);
    record.time = take_time_deltas(&thread->recorded->frame_time, thread, now_ns);
    if (!called && (record.time.running_ns == 0 || record.time.wall_ns == 0))
        return;

    uint64_t sum_ns = 0;
    for (int i = 0; i < STAGE_COUNT; i++)
        sum_ns += record.stages[i].self_ns;
    for (int i = 0; i < STAGE_COUNT; i++)
        record.stages[i].self_ns =
            scale_to_fit(record.stages[i].self_ns, sum_ns, record.time.wall_ns);
    record.stages[STAGE_APP].self_ns = subtract_or_zero(record.time.wall_ns, sum_ns);

    if (record.time.running_ns != NOT_MEASURED) {
        record.working_ns =
            subtract_or_zero(record.time.running_ns, advance_waiting_running(thread));
        if (longest_working_ns == NOT_MEASURED || record.working_ns > longest_working_ns)
            longest_working_ns = record.working_ns;
    }
    live_stats_add_thread_frame(frame, &record);
    record_queue_send(RECORD_THREAD_FRAME, thread_frame_record_code, &record);
}

void frames_record_ended_thread_locked(struct thread *thread)
{
    record_thread_locked(thread, frame_counter_current(), clock_now_ns());
}

void frames_end_locked(void)
{
    uint64_t now_ns = clock_now_ns();
    struct frame_record frame = {
        .index = frame_counter_current(),
        .end_ns = now_ns,
        .duration_ns = now_ns - frame_counter_last_end_ns(),
        .thread = thread_current ? thread_current->id : 0,
    };
    ends_ns[frame.index % REMEMBERED_FRAMES] = now_ns;
    frame_counter_advance(now_ns);
    atomic_store_explicit(&presenting_thread, thread_current ? thread_current->tid : 0,
                          memory_order_relaxed);

    THREAD_FOR_EACH (thread)
        record_thread_locked(thread, frame.index, now_ns);
    frame.cpu_ns = longest_working_ns;
    longest_working_ns = NOT_MEASURED;
    if (thread_work_was_submitted())
        record_queue_send(RECORD_FRAME_WORK, frame_work_record_code, &open_work);
    open_work = (struct frame_work_record){0};
    record_queue_send(RECORD_FRAME, frame_record_code, &frame);
    live_stats_add_frame(&frame);
    self_stats_add_cost(COST_HOOKS, clock_now_ns() - now_ns);
}

uint64_t frames_at(uint64_t time_ns, uint64_t *frame_start_ns)
{
    threads_lock();
    uint64_t frame = frame_counter_current();
    uint64_t oldest = subtract_or_zero(frame, REMEMBERED_FRAMES - 1);
    while (frame > oldest && ends_ns[(frame - 1) % REMEMBERED_FRAMES] > time_ns)
        frame--;
    *frame_start_ns = frame ? ends_ns[(frame - 1) % REMEMBERED_FRAMES] : 0;
    threads_unlock();
    return frame;
}

os_thread_id frames_presenting_thread(void)
{
    return atomic_load_explicit(&presenting_thread, memory_order_relaxed);
}
