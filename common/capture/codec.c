#include "common/capture/codec.h"

#include <string.h>

static void fail(struct codec *codec)
{
    codec->failed = true;
    codec->position = codec->end;
}

static void write_varint(struct codec *codec, uint64_t value)
{
    for (; codec->position < codec->end; value >>= 7) {
        *codec->position++ = (uint8_t)(value < 0x80 ? value : value | 0x80);
        if (value < 0x80)
            return;
    }
    fail(codec);
}

static uint64_t read_varint(struct codec *codec)
{
    uint64_t value = 0;
    uint8_t *position = codec->position;
    for (unsigned shift = 0; shift < 64 && position < codec->end; shift += 7) {
        uint8_t byte = *position++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            codec->position = position;
            return value;
        }
    }
    fail(codec);
    return 0;
}

void codec_u64_general(struct codec *codec, uint64_t *value)
{
    if (codec->writing)
        write_varint(codec, *value);
    else
        *value = read_varint(codec);
}

void codec_bool(struct codec *codec, bool *value)
{
    if (codec->writing)
        write_varint(codec, *value);
    else
        *value = read_varint(codec) != 0;
}

void codec_optional(struct codec *codec, uint64_t *value)
{
    /* NOT_MEASURED wraps around to 0. */
    if (codec->writing)
        write_varint(codec, *value + 1);
    else
        *value = read_varint(codec) - 1;
}

static void code_text(struct codec *codec, const char **value, size_t size)
{
    size_t room = (size_t)(codec->end - codec->position);
    const char *string = codec->writing ? *value : (const char *)codec->position;
    size_t length = strnlen(string, MIN(room, size - 1));

    if (length == room || (!codec->writing && string[length] != '\0')) {
        fail(codec);
        string = "";
    } else {
        if (codec->writing) {
            memcpy(codec->position, string, length);
            codec->position[length] = '\0';
        }
        codec->position += length + 1;
    }
    if (!codec->writing)
        *value = string;
}

void codec_string(struct codec *codec, const char **value)
{
    code_text(codec, value, CAPTURE_MAX_STRING_SIZE);
}

void codec_name(struct codec *codec, const char **value)
{
    code_text(codec, value, CAPTURE_MAX_NAME_SIZE);
}
