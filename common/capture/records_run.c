#include "common/capture/records_run.h"

void process_record_code(struct codec *codec, void *record)
{
    struct process_record *process = record;
    codec_name(codec, &process->program);
    codec_string(codec, &process->drawprof_version);
    codec_string(codec, &process->run_id);
    codec_u32(codec, &process->pid);
    codec_u64(codec, &process->start_unix_ns);
    codec_u64(codec, &process->start_monotonic_ns);
    codec_time(codec, &process->interval_ns);
    codec_u64(codec, &process->stall_ns);
}

void name_record_code(struct codec *codec, void *record)
{
    struct name_record *name = record;
    codec_u32(codec, &name->id);
    codec_name(codec, &name->text);
}

void note_record_code(struct codec *codec, void *record)
{
    struct note_record *note = record;
    codec_string(codec, &note->text);
}

void self_stat_record_code(struct codec *codec, void *record)
{
    struct self_stat_record *stat = record;
    codec_u64(codec, &stat->time_ns);
    codec_u32(codec, &stat->kind);
    codec_u64(codec, &stat->amount);
}

void process_stop_record_code(struct codec *codec, void *record)
{
    struct process_stop_record *stop = record;
    codec_time(codec, &stop->start_ns);
    codec_time(codec, &stop->duration_ns);
}

void end_record_code(struct codec *codec, void *record)
{
    struct end_record *end = record;
    codec_u64(codec, &end->time_ns);
    codec_u32(codec, &end->reason);
}
