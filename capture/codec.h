/*
 * Turns fields into bytes or bytes into fields. Each record has one function that lists its
 * fields, and serves both directions, so the writer and the reader cannot disagree.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "capture/format.h"
#include "util/macros.h"

struct codec {
    uint8_t *position;
    uint8_t *end;
    bool writing;
    bool failed; /* out of room or bytes, or a value out of range; fields then read as 0 or "" */
};

/* Lists the fields of one kind of record. Writing leaves the record unchanged. */
typedef void record_coder(struct codec *codec, void *record);

void codec_u64_general(struct codec *codec, uint64_t *value);

static inline void codec_u64(struct codec *codec, uint64_t *value)
{
    if (!codec->writing && codec->position < codec->end && *codec->position < 0x80)
        *value = *codec->position++;
    else
        codec_u64_general(codec, value);
}

/* A value that must be below `limit`: a count, an index or a member of a closed enumeration. */
static inline void codec_below(struct codec *codec, uint32_t *value, uint64_t limit)
{
    uint64_t wide = codec->writing ? *value : 0;
    codec_u64(codec, &wide);
    if (UNLIKELY(wide >= limit))
        codec->failed = true;
    if (!codec->writing)
        *value = codec->failed ? 0 : (uint32_t)wide;
}

static inline void codec_u32(struct codec *codec, uint32_t *value)
{
    codec_below(codec, value, UINT64_C(1) << 32);
}

void codec_bool(struct codec *codec, bool *value);

/* A value that may be NOT_MEASURED. */
void codec_optional(struct codec *codec, uint64_t *value);

/* A value stored as its signed distance from `base`, which is short when the two are close. */
void codec_near(struct codec *codec, uint64_t *value, uint64_t base);

/* Writing cuts a string at CAPTURE_MAX_STRING_SIZE. Reading points into the codec's bytes. */
void codec_string(struct codec *codec, const char **value);

/* Fields added to a released record go last, behind this test, so older captures still read. */
static inline bool codec_has_more(const struct codec *codec)
{
    return codec->writing || codec->position < codec->end;
}
