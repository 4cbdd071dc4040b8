#include "runtime/recorder/short_calls.h"

#include <string.h>

#include "runtime/calls/command.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/process/clock.h"
#include "runtime/process/record_queue.h"

/* Every other round of the ticker, which may come a little early. */
#define BATCH_INTERVAL_NS (190 * NS_PER_MS)

/* Each group has its own room, so that long draws cannot displace brief submits. */
static struct short_call_group *group_of(struct short_call_batch *batch, uint32_t command)
{
    return command_synchronizes(command_get(command)) ? &batch->synchronizing : &batch->others;
}

static void leave_out_shortest(struct short_call_batch *batch, struct short_call_group *group)
{
    group->shortest_us += group->shortest_us / 2 + 1;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        struct short_call call = batch->calls[i];
        if (call.duration_us >= group->shortest_us || group_of(batch, call.command) != group)
            batch->calls[kept++] = call;
    }
    group->count -= batch->count - kept;
    batch->left_out += batch->count - kept;
    batch->count = kept;
}

static void add_call(struct short_call_batch *batch, struct short_call call)
{
    struct short_call_group *group = group_of(batch, call.command);
    uint32_t room = group == &batch->others ? BATCH_OTHER_CALLS : BATCH_SYNCHRONIZING_CALLS;
    while (group->count == room && call.duration_us >= group->shortest_us)
        leave_out_shortest(batch, group);
    if (call.duration_us < group->shortest_us) {
        batch->left_out++;
        return;
    }
    batch->calls[batch->count++] = call;
    group->count++;
}

static void take_calls(struct thread *thread)
{
    uint32_t read = atomic_load_explicit(&thread->short_calls_read, memory_order_relaxed);
    uint32_t written = atomic_load_explicit(&thread->short_calls_written, memory_order_acquire);
    if (read == written)
        return;

    struct clock_moment now = clock_moment_now();
    for (; read != written; read++) {
        const struct finished_call *call = &thread->short_calls[read % THREAD_SHORT_CALL_SLOTS];
        uint64_t start_ns = clock_time_of_ticks(now, call->start_ticks);
        uint64_t start_us = start_ns / NS_PER_US;
        uint64_t end_us = (start_ns + clock_ticks_to_ns(call->ticks)) / NS_PER_US;
        add_call(&thread->recorded->short_calls,
                 (struct short_call){call->command, (uint32_t)(end_us - start_us), start_us});
    }
    atomic_store_explicit(&thread->short_calls_read, read, memory_order_release);
}

static void send_batch(struct thread *thread)
{
    struct short_call_batch *batch = &thread->recorded->short_calls;
    uint64_t dropped = atomic_load_explicit(&thread->short_calls_dropped, memory_order_relaxed);
    batch->left_out += take_delta(&batch->dropped, dropped, UINT64_MAX);
    for (uint32_t i = 0; i < batch->count; i++)
        command_announce(batch->calls[i].command);

    for (uint32_t sent = 0; sent < batch->count || batch->left_out;) {
        struct short_calls_record record = {thread->id, (uint32_t)MIN(batch->left_out, UINT32_MAX),
                                            MIN(batch->count - sent, WAIT_BATCH_SIZE)};
        memcpy(record.calls, batch->calls + sent, record.count * sizeof *record.calls);
        if (!thread->recorded->announced ||
            !record_queue_send(RECORD_SHORT_CALLS, short_calls_record_code, &record)) {
            batch->left_out += batch->count - sent;
            break;
        }
        batch->left_out = 0;
        sent += record.count;
    }
    batch->count = 0;
    batch->synchronizing = batch->others = (struct short_call_group){0};
}

void short_calls_collect(struct thread *thread, uint64_t now_ns)
{
    struct short_call_batch *batch = &thread->recorded->short_calls;
    take_calls(thread);
    if (now_ns - batch->sent_ns < BATCH_INTERVAL_NS)
        return;
    send_batch(thread);
    batch->sent_ns = now_ns;
}

void short_calls_flush(struct thread *thread)
{
    take_calls(thread);
    send_batch(thread);
}
