#include "common/capture/records_cpu.h"

void command_record_code(struct codec *codec, void *record)
{
    struct command_record *command = record;
    codec_below(codec, &command->id, COMMAND_LIMIT);
    codec_below(codec, &command->api, API_COUNT);
    codec_below(codec, &command->stage, STAGE_COUNT);
    codec_name(codec, &command->name);
}

void thread_record_code(struct codec *codec, void *record)
{
    struct thread_record *thread = record;
    codec_u32(codec, &thread->id);
    codec_u32(codec, &thread->tid);
    codec_name(codec, &thread->name);
}

ALWAYS_INLINE void thread_time_code(struct codec *codec, struct thread_time *time)
{
    codec_time(codec, &time->wall_ns);
    codec_optional(codec, &time->running_ns);
    codec_optional(codec, &time->runnable_ns);
    codec_bool(codec, &time->light);
}

void thread_slice_record_code(struct codec *codec, void *record)
{
    struct thread_slice_record *slice = record;
    codec_u32(codec, &slice->thread);
    thread_time_code(codec, &slice->time);
    codec_below(codec, &slice->call_count, THREAD_SLICE_MAX_CALLS + 1);
    for (uint32_t i = 0; i < slice->call_count && !codec->failed; i++) {
        struct slice_calls *calls = &slice->calls[i];
        codec_below(codec, &calls->command, COMMAND_LIMIT);
        codec_u64(codec, &calls->count);
        codec_u64(codec, &calls->self_ns);
        codec_optional(codec, &calls->lead_in_ns);
        codec_u64(codec, &calls->bytes);
    }
}

void slice_record_code(struct codec *codec, void *record)
{
    struct slice_record *slice = record;
    codec_time(codec, &slice->end_ns);
    codec_bool(codec, &slice->ends_window);
}

ALWAYS_INLINE void code_thread_frame(struct codec *codec, struct thread_frame_record *frame)
{
    codec_u32(codec, &frame->thread);
    thread_time_code(codec, &frame->time);
    codec_optional(codec, &frame->working_ns);

    uint32_t present = 0;
    for (unsigned i = 0; i < STAGE_COUNT && codec->writing; i++)
        present |= (uint32_t)(frame->stages[i].count || frame->stages[i].self_ns) << i;
    codec_below(codec, &present, UINT64_C(1) << STAGE_COUNT);

    for (unsigned i = 0; i < STAGE_COUNT; i++) {
        if (present >> i & 1) {
            codec_u64(codec, &frame->stages[i].count);
            codec_u64(codec, &frame->stages[i].self_ns);
            codec_u64(codec, &frame->stages[i].bytes);
        } else if (!codec->writing) {
            frame->stages[i] = (struct frame_stage){0};
        }
    }
}

FAST_RECORD_CODER(thread_frame_record_code, code_thread_frame)

void frame_record_code(struct codec *codec, void *record)
{
    struct frame_record *frame = record;
    codec_u64(codec, &frame->index);
    codec_time(codec, &frame->end_ns);
    codec_time(codec, &frame->duration_ns);
    codec_optional(codec, &frame->cpu_ns);
    codec_u32(codec, &frame->thread);
}

void frame_work_record_code(struct codec *codec, void *record)
{
    struct frame_work_record *work = record;
    codec_u64(codec, &work->draws);
    codec_u64(codec, &work->upload_bytes);
    codec_u64(codec, &work->readback_bytes);
}

void surface_record_code(struct codec *codec, void *record)
{
    struct surface_record *surface = record;
    codec_u32(codec, &surface->id);
    codec_optional(codec, &surface->width);
    codec_optional(codec, &surface->height);
    codec_u64(codec, &surface->presents);
    codec_u64(codec, &surface->frames);
}

void display_record_code(struct codec *codec, void *record)
{
    struct display_record *display = record;
    codec_u32(codec, &display->surface);
    codec_below(codec, &display->mode, PRESENT_MODE_COUNT);
    codec_u32(codec, &display->interval);
    codec_optional(codec, &display->refresh_ns);
}

void slow_call_record_code(struct codec *codec, void *record)
{
    struct slow_call_record *call = record;
    codec_u32(codec, &call->thread);
    codec_below(codec, &call->command, COMMAND_LIMIT);
    codec_u64(codec, &call->frame);
    codec_time(codec, &call->start_ns);
    codec_time(codec, &call->duration_ns);
    codec_bool(codec, &call->sampled);
}
