#include "common/capture/record.h"

#include <string.h>

bool record_decode(const struct record *record, record_coder *coder, void *out)
{
    struct codec fields = record->fields;
    coder(&fields, out);
    return !fields.failed;
}

size_t record_parse(struct record *record, const uint8_t *bytes, size_t size)
{
    struct codec prefix = {(uint8_t *)bytes, (uint8_t *)bytes + size};
    *record = (struct record){0};
    codec_u32(&prefix, &record->kind);
    uint64_t length = codec_read_varint(&prefix);
    if (prefix.failed || record->kind == 0 || length > CAPTURE_MAX_RECORD_SIZE ||
        length > (uint64_t)(prefix.end - prefix.position))
        return 0;
    record->fields = (struct codec){prefix.position, prefix.position + length};
    return (size_t)(record->fields.end - bytes);
}

void record_copy_code(struct codec *codec, void *record)
{
    const struct codec *fields = &((const struct record *)record)->fields;
    size_t size = (size_t)(fields->end - fields->position);
    bool fits = codec->writing && size <= (size_t)(codec->end - codec->position);
    if (fits)
        memcpy(codec->position, fields->position, size);
    codec_move_to(codec, fits ? codec->position + size : NULL);
}
