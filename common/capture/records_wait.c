#include "common/capture/records_wait.h"

#define TIME_LIMIT_US (CAPTURE_TIME_LIMIT_NS / NS_PER_US)

/* An interval's state and length share one number. */
enum {
    STATE_BITS = 2,
    STATE_MASK = (1 << STATE_BITS) - 1,
};

void short_calls_record_code(struct codec *codec, void *record)
{
    struct short_calls_record *batch = record;
    codec_u32(codec, &batch->thread);
    codec_u32(codec, &batch->left_out);
    codec_below(codec, &batch->count, WAIT_BATCH_SIZE + 1);

    uint64_t previous_end_us = 0;
    for (uint32_t i = 0; i < batch->count && !codec->failed; i++) {
        struct short_call *call = &batch->calls[i];
        codec_u32(codec, &call->command);
        codec_near(codec, &call->start_us, previous_end_us);
        codec_check(codec, call->start_us, TIME_LIMIT_US);
        codec_u32(codec, &call->duration_us);
        previous_end_us = call->start_us + call->duration_us;
    }
}

ALWAYS_INLINE void code_interval(struct codec *codec, struct core_interval *interval)
{
    uint64_t both = 0;
    if (codec->writing)
        both = (uint64_t)interval->duration_us << STATE_BITS | interval->state;
    codec_u64(codec, &both);
    codec_check(codec, both >> STATE_BITS, UINT64_C(1) << 32);
    if (!codec->writing)
        *interval = (struct core_interval){both & STATE_MASK, (uint32_t)(both >> STATE_BITS)};
    if (interval->state != CORE_MIXED)
        return;

    codec_u32(codec, &interval->blocked_us);
    codec_u32(codec, &interval->preempted_us);
    codec_check(codec, (uint64_t)interval->blocked_us + interval->preempted_us,
                (uint64_t)interval->duration_us + 1);
}

ALWAYS_INLINE void code_switches(struct codec *codec, struct switches_record *batch)
{
    codec_u32(codec, &batch->tid);
    codec_u64(codec, &batch->start_us);
    codec_check(codec, batch->start_us, TIME_LIMIT_US);
    codec_below(codec, &batch->count, WAIT_BATCH_SIZE + 1);
    for (uint32_t i = 0; i < batch->count && !codec->failed; i++)
        code_interval(codec, &batch->intervals[i]);
}

FAST_RECORD_CODER(switches_record_code, code_switches)

void mutex_wait_record_code(struct codec *codec, void *record)
{
    struct mutex_wait_record *wait = record;
    codec_u64(codec, &wait->time_us);
    codec_check(codec, wait->time_us, TIME_LIMIT_US);
    codec_u32(codec, &wait->tid);
    codec_u32(codec, &wait->owner_tid);
}
