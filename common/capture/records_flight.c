#include "common/capture/records_flight.h"

void tier_record_code(struct codec *codec, void *record)
{
    struct tier_record *tier = record;
    codec_bool(codec, &tier->is_flight);
    codec_u32(codec, &tier->unwrapped_stages);
    codec_time(codec, &tier->keep_ns);
}

void gap_record_code(struct codec *codec, void *record)
{
    struct gap_record *gap = record;
    codec_time(codec, &gap->start_ns);
    codec_time(codec, &gap->duration_ns);
    codec_u32(codec, &gap->reason);
}

void mark_record_code(struct codec *codec, void *record)
{
    struct mark_record *mark = record;
    codec_time(codec, &mark->time_ns);
    codec_u64(codec, &mark->frame);
    codec_name(codec, &mark->text);
}

void second_record_code(struct codec *codec, void *record)
{
    struct second_record *second = record;
    codec_time(codec, &second->end_ns);
    codec_time(codec, &second->duration_ns);
    codec_u32(codec, &second->frames);
    codec_u32(codec, &second->hitches);
    codec_time(codec, &second->longest_frame_ns);
    codec_optional(codec, &second->cpu_ns);
    codec_optional(codec, &second->gpu_ns);
}
