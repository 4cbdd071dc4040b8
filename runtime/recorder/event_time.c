#include "runtime/recorder/event_time.h"

#include "common/capture/records_cpu.h"
#include "common/capture/records_gpu.h"
#include "common/capture/records_sample.h"
#include "common/capture/records_wait.h"
#include "common/capture/records_zone.h"

uint64_t event_time_ns(const struct record *record)
{
    union {
        struct slow_call_record slow_call;
        struct long_user_zone_record zone;
        struct gpu_spans_record spans;
        struct frame_shown_record shown;
        struct samples_record samples;
        struct short_calls_record calls;
        struct switches_record switches;
        struct mutex_wait_record mutex;
    } as;
    uint32_t kind = record->kind;
    if (kind == RECORD_SLOW_CALL && record_decode(record, slow_call_record_code, &as))
        return as.slow_call.start_ns + as.slow_call.duration_ns;
    if (kind == RECORD_LONG_USER_ZONE && record_decode(record, long_user_zone_record_code, &as))
        return as.zone.start_ns + as.zone.duration_ns;
    if (kind == RECORD_GPU_SPANS && record_decode(record, gpu_spans_record_code, &as))
        return as.spans.submit_ns;
    if (kind == RECORD_FRAME_SHOWN && record_decode(record, frame_shown_record_code, &as))
        return as.shown.present_ns;
    if (kind == RECORD_SAMPLES && record_decode(record, samples_record_code, &as) &&
        as.samples.count > 0)
        return as.samples.samples[0].time_us * NS_PER_US;
    if (kind == RECORD_SHORT_CALLS && record_decode(record, short_calls_record_code, &as) &&
        as.calls.count > 0)
        return as.calls.calls[0].start_us * NS_PER_US;
    if (kind == RECORD_SWITCHES && record_decode(record, switches_record_code, &as))
        return as.switches.start_us * NS_PER_US;
    if (kind == RECORD_MUTEX_WAIT && record_decode(record, mutex_wait_record_code, &as))
        return as.mutex.time_us * NS_PER_US;
    return EVENT_IS_CURRENT;
}
