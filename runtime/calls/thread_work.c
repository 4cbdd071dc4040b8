#include "runtime/calls/thread_work.h"

#include "runtime/calls/command.h"
#include "runtime/calls/thread_snapshot.h"

static atomic_bool was_submitted;

static uint64_t read_counter(const _Atomic uint64_t *counter)
{
    return atomic_load_explicit(counter, memory_order_relaxed);
}

/* STAGE_APP for a command of Vulkan. */
static enum stage gl_stage_of(uint32_t command)
{
    return command >= COMMAND_FIRST_GL ? command_get(command)->stage : STAGE_APP;
}

struct frame_work_record thread_work_total(const struct thread *thread)
{
    struct frame_work_record work = {read_counter(&thread->submitted.draws),
                                     read_counter(&thread->submitted.upload_bytes),
                                     read_counter(&thread->submitted.readback_bytes)};
    uint32_t used_count = atomic_load_explicit(&thread->used_count, memory_order_acquire);
    for (uint32_t i = 0; i < used_count; i++) {
        const struct call_counter *calls = &thread->calls[thread->used[i]];
        enum stage stage = gl_stage_of(thread->used[i]);
        if (stage == STAGE_DRAW)
            work.draws += draws_of(read_counter(&calls->count), read_counter(&calls->bytes));
        else if (stage == STAGE_UPLOAD)
            work.upload_bytes += read_counter(&calls->bytes);
        else if (stage == STAGE_READBACK)
            work.readback_bytes += read_counter(&calls->bytes);
    }
    return work;
}

struct frame_work_record thread_work_take(struct frame_work_record *baseline,
                                          struct frame_work_record total)
{
    return (struct frame_work_record){
        take_delta(&baseline->draws, total.draws, UINT64_MAX),
        take_delta(&baseline->upload_bytes, total.upload_bytes, UINT64_MAX),
        take_delta(&baseline->readback_bytes, total.readback_bytes, UINT64_MAX),
    };
}

uint64_t thread_work_renders(const struct thread *thread)
{
    uint64_t count = 0;
    uint32_t used_count = atomic_load_explicit(&thread->used_count, memory_order_relaxed);
    for (uint32_t i = 0; i < used_count; i++) {
        enum stage stage = command_get(thread->used[i])->stage;
        bool is_gl = thread->used[i] >= COMMAND_FIRST_GL;
        if (is_gl ? stage == STAGE_DRAW || stage == STAGE_CLEAR || stage == STAGE_DISPATCH ||
                        stage == STAGE_COPY
                  : stage == STAGE_TARGETS)
            count += read_counter(&thread->calls[thread->used[i]].count);
    }
    return count;
}

void thread_work_submit(struct frame_work_record work)
{
    struct thread *thread = thread_current;
    if (!thread)
        return;
    counter_add(&thread->submitted.draws, work.draws);
    counter_add(&thread->submitted.upload_bytes, work.upload_bytes);
    counter_add(&thread->submitted.readback_bytes, work.readback_bytes);
    if (!thread_work_was_submitted())
        atomic_store_explicit(&was_submitted, true, memory_order_relaxed);
}

bool thread_work_was_submitted(void)
{
    return atomic_load_explicit(&was_submitted, memory_order_relaxed);
}
