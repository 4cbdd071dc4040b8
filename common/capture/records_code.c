#include "common/capture/records_code.h"

void late_name_record_code(struct codec *codec, void *record)
{
    struct late_name_record *late = record;
    codec_u64(codec, &late->start);
    codec_u32(codec, &late->size);
    codec_time(codec, &late->earliest_ns);
    codec_near(codec, &late->latest_ns, late->earliest_ns);
    codec_name(codec, &late->name);
    if (!codec->writing && !codec->failed)
        codec->failed = late->start + late->size <= late->start ||
                        late->latest_ns < late->earliest_ns || !*late->name;
}
