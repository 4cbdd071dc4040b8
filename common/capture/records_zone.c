#include "common/capture/records_zone.h"

void user_zone_record_code(struct codec *codec, void *record)
{
    struct user_zone_record *zone = record;
    codec_u32(codec, &zone->thread);
    codec_below(codec, &zone->zone, USER_ZONE_LIMIT);
    codec_below(codec, &zone->parent, zone->zone);
    codec_name(codec, &zone->name);
}

void user_zone_sums_record_code(struct codec *codec, void *record)
{
    struct user_zone_sums_record *sums = record;
    codec_u32(codec, &sums->thread);
    codec_below(codec, &sums->sum_count, USER_ZONE_MAX_SUMS + 1);
    for (uint32_t i = 0; i < sums->sum_count && !codec->failed; i++) {
        struct user_zone_sum *sum = &sums->sums[i];
        codec_below(codec, &sum->zone, USER_ZONE_LIMIT);
        codec_u64(codec, &sum->count);
        codec_u64(codec, &sum->self_ns);
        codec_u64(codec, &sum->api_ns);
        codec_u64(codec, &sum->sampled_api_ns);
    }
}

void long_user_zone_record_code(struct codec *codec, void *record)
{
    struct long_user_zone_record *run = record;
    codec_u32(codec, &run->thread);
    codec_below(codec, &run->zone, USER_ZONE_LIMIT);
    codec_u64(codec, &run->frame);
    codec_time(codec, &run->start_ns);
    codec_time(codec, &run->duration_ns);
}
