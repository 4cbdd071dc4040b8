/*
 * Turns fields into bytes or bytes into fields. Each record has one function that lists its
 * fields, and serves both directions, so the writer and the reader cannot disagree.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/capture/format.h"
#include "common/util/macros.h"

struct codec {
    uint8_t *position;
    uint8_t *end;
    bool writing;
    bool failed; /* out of room or bytes, or a value out of range; fields then read as 0 or "" */
};

/* Lists the fields of one kind of record. Writing leaves the record unchanged. */
typedef void record_coder(struct codec *codec, void *record);

void codec_u64_general(struct codec *codec, uint64_t *value);

/* Numbers of up to three bytes, which nearly all are, are read without a call. */
ALWAYS_INLINE void codec_u64(struct codec *codec, uint64_t *value)
{
    uint8_t *next = codec->position;
    if (UNLIKELY(codec->writing || codec->end - next < 3 || (next[0] & next[1] & next[2] & 0x80))) {
        codec_u64_general(codec, value);
    } else if (next[0] < 0x80) {
        *value = next[0];
        codec->position = next + 1;
    } else {
        /* Whether a third byte follows is too random for a branch. */
        uint32_t third = next[1] >> 7;
        *value = (next[0] & 0x7fu) | (next[1] & 0x7fu) << 7 | (next[2] & -third) << 14;
        codec->position = next + 2 + third;
    }
}

/* Makes reading fail unless a field that has been read is below `limit`. */
static inline void codec_check(struct codec *codec, uint64_t value, uint64_t limit)
{
    if (UNLIKELY(value >= limit) && !codec->writing)
        codec->failed = true;
}

/* A moment, or a length of time. */
static inline void codec_time(struct codec *codec, uint64_t *ns)
{
    codec_u64(codec, ns);
    codec_check(codec, *ns, CAPTURE_TIME_LIMIT_NS);
}

/* A value that must be below `limit`: a count, an index or a member of a closed enumeration. */
ALWAYS_INLINE void codec_below(struct codec *codec, uint32_t *value, uint64_t limit)
{
    uint64_t wide = codec->writing ? *value : 0;
    codec_u64(codec, &wide);
    if (UNLIKELY(wide >= limit))
        codec->failed = true;
    if (!codec->writing)
        *value = codec->failed ? 0 : (uint32_t)wide;
}

ALWAYS_INLINE void codec_u32(struct codec *codec, uint32_t *value)
{
    codec_below(codec, value, UINT64_C(1) << 32);
}

void codec_bool(struct codec *codec, bool *value);

/* A value that may be NOT_MEASURED. */
void codec_optional(struct codec *codec, uint64_t *value);

/* A value stored as its signed distance from `base`, which is short when the two are close. */
ALWAYS_INLINE void codec_near(struct codec *codec, uint64_t *value, uint64_t base)
{
    uint64_t distance = codec->writing ? *value - base : 0;
    uint64_t zigzag = distance << 1 ^ -(distance >> 63);
    codec_u64(codec, &zigzag);
    if (!codec->writing)
        *value = base + (zigzag >> 1 ^ -(zigzag & 1));
}

/* Writing cuts a string at CAPTURE_MAX_STRING_SIZE. Reading points into the codec's bytes. */
void codec_string(struct codec *codec, const char **value);

/* Likewise, at CAPTURE_MAX_NAME_SIZE. */
void codec_name(struct codec *codec, const char **value);
