#include "common/capture/codec.h"

#include <string.h>

uint8_t *varint_write(uint8_t *position, const uint8_t *end, uint64_t value)
{
    for (; position < end; value >>= 7) {
        *position++ = (uint8_t)(value < 0x80 ? value : value | 0x80);
        if (value < 0x80)
            return position;
    }
    return NULL;
}

struct varint varint_read(uint8_t *position, const uint8_t *end)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && position < end; shift += 7) {
        uint8_t byte = *position++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return (struct varint){position, value};
    }
    return (struct varint){0};
}

static void code_text(struct codec *codec, const char **value, size_t size)
{
    size_t room = (size_t)(codec->end - codec->position);
    const char *string = codec->writing ? *value : (const char *)codec->position;
    size_t length = strnlen(string, MIN(room, size - 1));

    if (length == room || (!codec->writing && string[length] != '\0')) {
        codec_move_to(codec, NULL);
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

/* With its bytes reversed, a round number is short. */
void codec_real(struct codec *codec, double *value)
{
    uint64_t bits = 0;
    if (codec->writing)
        memcpy(&bits, value, sizeof bits);
    bits = __builtin_bswap64(bits);
    codec_u64(codec, &bits);
    if (codec->writing)
        return;
    bits = __builtin_bswap64(bits);
    memcpy(value, &bits, sizeof bits);
    if (!real_is_storable(*value)) {
        *value = 0;
        codec_move_to(codec, NULL);
    }
}
