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

/*
 * Defines the record_coder `name` for a kind that is frequent, from an ALWAYS_INLINE `list_fields`.
 * It reads with a copy of the codec, which stays in registers and whose direction is known.
 */
#define FAST_RECORD_CODER(name, list_fields)                                        \
    void name(struct codec *codec, void *record)                                    \
    {                                                                               \
        struct codec reading = {codec->position, codec->end, false, codec->failed}; \
        if (codec->writing) {                                                       \
            list_fields(codec, record);                                             \
        } else {                                                                    \
            list_fields(&reading, record);                                          \
            *codec = reading;                                                       \
        }                                                                           \
    }

struct varint {
    uint8_t *end; /* NULL if it is cut off or too long */
    uint64_t value;
};

/* These take no codec, so that one that is a local variable never has its address taken. */
struct varint varint_read(uint8_t *position, const uint8_t *end);
uint8_t *varint_write(uint8_t *position, const uint8_t *end, uint64_t value);

/* NULL makes it fail. */
ALWAYS_INLINE void codec_move_to(struct codec *codec, uint8_t *position)
{
    codec->failed |= !position;
    codec->position = position ? position : codec->end;
}

ALWAYS_INLINE void codec_write_varint(struct codec *codec, uint64_t value)
{
    codec_move_to(codec, varint_write(codec->position, codec->end, value));
}

/* Numbers of up to three bytes, which nearly all are, are read without a call. */
ALWAYS_INLINE uint64_t codec_read_varint(struct codec *codec)
{
    uint8_t *next = codec->position;
    if (LIKELY(codec->end - next >= 3)) {
        uint32_t first = next[0];
        if (first < 0x80) {
            codec->position = next + 1;
            return first;
        }
        /* Whether a third byte follows is too random for a branch. */
        uint32_t second = next[1], has_third = second >> 7, third = next[2] & -has_third;
        if (LIKELY(third < 0x80)) {
            codec->position = next + 2 + has_third;
            return (first & 0x7f) | (second & 0x7f) << 7 | third << 14;
        }
    }
    struct varint read = varint_read(next, codec->end);
    codec_move_to(codec, read.end);
    return read.value;
}

ALWAYS_INLINE void codec_u64(struct codec *codec, uint64_t *value)
{
    if (codec->writing)
        codec_write_varint(codec, *value);
    else
        *value = codec_read_varint(codec);
}

/* Makes reading fail unless a field that has been read is below `limit`. */
ALWAYS_INLINE void codec_check(struct codec *codec, uint64_t value, uint64_t limit)
{
    if (UNLIKELY(value >= limit) && !codec->writing)
        codec_move_to(codec, NULL);
}

/* A moment, or a length of time. */
ALWAYS_INLINE void codec_time(struct codec *codec, uint64_t *ns)
{
    codec_u64(codec, ns);
    codec_check(codec, *ns, CAPTURE_TIME_LIMIT_NS);
}

/* A value that must be below `limit`: a count, an index or a member of a closed enumeration. */
ALWAYS_INLINE void codec_below(struct codec *codec, uint32_t *value, uint64_t limit)
{
    uint64_t wide = codec->writing ? *value : 0;
    codec_u64(codec, &wide);
    if (UNLIKELY(wide >= limit)) {
        codec_move_to(codec, NULL);
        wide = 0;
    }
    if (!codec->writing)
        *value = (uint32_t)wide;
}

ALWAYS_INLINE void codec_u32(struct codec *codec, uint32_t *value)
{
    codec_below(codec, value, UINT64_C(1) << 32);
}

ALWAYS_INLINE void codec_bool(struct codec *codec, bool *value)
{
    if (codec->writing)
        codec_write_varint(codec, *value);
    else
        *value = codec_read_varint(codec) != 0;
}

/* A value that may be NOT_MEASURED, which wraps around to 0. */
ALWAYS_INLINE void codec_optional(struct codec *codec, uint64_t *value)
{
    if (codec->writing)
        codec_write_varint(codec, *value + 1);
    else
        *value = codec_read_varint(codec) - 1;
}

/* A value stored as its signed distance from `base`, which is short when the two are close. */
ALWAYS_INLINE void codec_near(struct codec *codec, uint64_t *value, uint64_t base)
{
    uint64_t distance = codec->writing ? *value - base : 0;
    uint64_t zigzag = distance << 1 ^ -(distance >> 63);
    codec_u64(codec, &zigzag);
    if (!codec->writing)
        *value = base + (zigzag >> 1 ^ -(zigzag & 1));
}

/* Reading fails for what is not finite, or so large that sums of it might not be. */
void codec_real(struct codec *codec, double *value);

/* Writing cuts a string at CAPTURE_MAX_STRING_SIZE. Reading points into the codec's bytes. */
void codec_string(struct codec *codec, const char **value);

/* Likewise, at CAPTURE_MAX_NAME_SIZE. */
void codec_name(struct codec *codec, const char **value);
