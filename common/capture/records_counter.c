#include "common/capture/records_counter.h"

void counter_record_code(struct codec *codec, void *record)
{
    struct counter_record *counter = record;
    codec_below(codec, &counter->id, COUNTER_LIMIT);
    codec_below(codec, &counter->source, COUNTER_SOURCE_COUNT);
    codec_name(codec, &counter->name);
    codec_name(codec, &counter->unit);
    codec_name(codec, &counter->meaning);
    codec_bool(codec, &counter->is_level);
}

void counter_sums_record_code(struct codec *codec, void *record)
{
    struct counter_sums_record *passes = record;
    codec_below(codec, &passes->source, SOURCE_SENSORS);
    codec_u32(codec, &passes->label);
    codec_u64(codec, &passes->passes);
    codec_optional(codec, &passes->pixels);
    codec_below(codec, &passes->count, COUNTER_LIMIT + 1);
    for (uint32_t i = 0; i < passes->count && !codec->failed; i++) {
        struct counter_sum *sum = &passes->sums[i];
        codec_below(codec, &sum->counter, COUNTER_LIMIT);
        codec_u64(codec, &sum->passes);
        codec_time(codec, &sum->ns);
        codec_real(codec, &sum->total);
    }
}

void sensors_record_code(struct codec *codec, void *record)
{
    struct sensors_record *sensors = record;
    codec_below(codec, &sensors->count, COUNTER_LIMIT + 1);
    for (uint32_t i = 0; i < sensors->count && !codec->failed; i++) {
        codec_below(codec, &sensors->readings[i].counter, COUNTER_LIMIT);
        codec_real(codec, &sensors->readings[i].value);
    }
}

void fixed_statistics_record_code(struct codec *codec, void *record)
{
    struct fixed_statistics_record *statistics = record;
    codec_u32(codec, &statistics->label);
    codec_u64(codec, &statistics->passes);
    codec_u64(codec, &statistics->pixels);
    for (int i = 0; i < FIXED_STATISTICS_COUNT; i++)
        codec_optional(codec, &statistics->values[i]);
}
