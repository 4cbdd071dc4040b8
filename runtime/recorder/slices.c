#include "runtime/recorder/slices.h"

#include <string.h>

#include "common/os/thread.h"
#include "runtime/calls/call_timer.h"
#include "runtime/calls/command.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/process/clock.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/zones/zone_records.h"

void slices_announce_thread(struct thread *thread)
{
    struct thread_recorded *recorded = thread->recorded;
    char name[THREAD_NAME_SIZE] = "thread";
    bool named = !thread_has_ended(thread) && os_thread_name(thread->tid, name);
    if (thread_has_ended(thread))
        memcpy(name, thread->end_name, sizeof name);
    else if (!named && recorded->announced)
        return;
    if (recorded->announced && strcmp(name, recorded->announced_name) == 0)
        return;

    memcpy(recorded->announced_name, name, sizeof name);
    struct thread_record record = {thread->id, (uint32_t)thread->tid, name};
    recorded->announced = record_queue_send_definition(RECORD_THREAD, thread_record_code, &record);
}

/* Fills `calls` with the commands that were called or open, and returns their number. */
static uint32_t advance_calls(struct thread *thread, struct slice_calls *calls)
{
    struct thread_snapshot snapshot = thread_snapshot_take(thread);
    uint32_t count = 0;
    for (uint32_t i = 0; i < snapshot.used_count; i++) {
        uint32_t command = thread->used[i];
        struct call_totals delta = take_call_deltas(&thread->recorded->slice_calls[i],
                                                    thread_snapshot_totals(&snapshot, command));
        if (delta.count || delta.self_ticks || delta.lead_in_ticks || delta.bytes)
            calls[count++] =
                (struct slice_calls){command, delta.count, clock_ticks_to_ns(delta.self_ticks),
                                     clock_ticks_to_ns(delta.lead_in_ticks), delta.bytes};
    }
    return count;
}

static void send_calls(struct thread_slice_record *record, const struct slice_calls *calls,
                       uint32_t count)
{
    uint32_t sent = 0;
    do {
        record->call_count = MIN(count - sent, THREAD_SLICE_MAX_CALLS);
        memcpy(record->calls, calls + sent, record->call_count * sizeof *calls);
        record_queue_send(RECORD_THREAD_SLICE, thread_slice_record_code, record);
        record->time = (struct thread_time){.light = record->time.light};
        sent += record->call_count;
    } while (sent < count);
}

void slices_record_thread(struct thread *thread, bool checks_name)
{
    static struct slice_calls calls[COMMAND_LIMIT];
    struct thread_recorded *recorded = thread->recorded;
    struct thread_slice_record record = {.thread = thread->id};

    zone_records_send_sums(thread);
    uint32_t count = advance_calls(thread, calls);
    record.time = take_time_deltas(&recorded->slice_time, thread, clock_now_ns());
    if (count == 0 && record.time.wall_ns == 0)
        return;

    uint64_t sum_ns = 0, call_count = 0;
    for (uint32_t i = 0; i < count; i++)
        sum_ns += calls[i].self_ns;
    for (struct slice_calls *call = calls; call < calls + count; call++) {
        call->self_ns = scale_to_fit(call->self_ns, sum_ns, record.time.wall_ns);
        if (record.time.light)
            call->lead_in_ns = NOT_MEASURED;
        command_announce(call->command);

        struct frame_stage *stage = &recorded->window.stages[command_get(call->command)->stage];
        stage->count += call->count;
        stage->self_ns += call->self_ns;
        stage->bytes += call->bytes;
        call_count += call->count;
    }
    recorded->window.stages[STAGE_APP].self_ns += subtract_or_zero(record.time.wall_ns, sum_ns);
    recorded->window.light |= record.time.light;
    self_stats_add_cost(COST_HOOKS,
                        (uint64_t)((double)call_count * call_timer_cost_ns(record.time.light)));

    /* Reading the name costs more than all the rest, and few threads are ever renamed. */
    if (!recorded->announced || checks_name || thread_has_ended(thread))
        slices_announce_thread(thread);
    send_calls(&record, calls, count);
}

void slices_record_slow_call(const struct thread *thread, const struct slow_call *call,
                             bool sampled)
{
    struct slow_call_record record = {
        .thread = thread->id,
        .command = call->command,
        .frame = call->frame,
        .start_ns = clock_time_of_ticks(clock_moment_now(), call->start_ticks),
        .duration_ns = clock_ticks_to_ns(call->ticks),
        .sampled = sampled,
    };
    command_announce(call->command);
    record_queue_send(RECORD_SLOW_CALL, slow_call_record_code, &record);
}

void slices_record_slow_calls(struct thread *thread)
{
    uint32_t read = atomic_load_explicit(&thread->slow_calls_read, memory_order_relaxed);
    uint32_t written = atomic_load_explicit(&thread->slow_calls_written, memory_order_acquire);
    for (; read != written; read++) {
        slices_record_slow_call(thread, &thread->slow_calls[read % THREAD_SLOW_CALL_SLOTS], false);
        atomic_store_explicit(&thread->slow_calls_read, read + 1, memory_order_release);
    }
    zone_records_send_long_runs(thread);
}
