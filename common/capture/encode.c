#include "common/capture/encode.h"

#include <string.h>

enum {
    MAX_PREFIX_SIZE = CAPTURE_MAX_ENCODED_SIZE - CAPTURE_MAX_RECORD_SIZE
};

void capture_encode_header(uint8_t header[CAPTURE_HEADER_SIZE])
{
    for (size_t i = 0; i < CAPTURE_MAGIC_SIZE; i++)
        header[i] = (uint8_t)CAPTURE_MAGIC[i];
    for (size_t i = 0; i < CAPTURE_HEADER_SIZE - CAPTURE_MAGIC_SIZE; i++)
        header[CAPTURE_MAGIC_SIZE + i] = (uint8_t)((uint32_t)CAPTURE_VERSION >> 8 * i);
}

size_t capture_encode(uint8_t *bytes, size_t room, uint32_t kind, record_coder *coder,
                      const void *record)
{
    if (room < MAX_PREFIX_SIZE)
        return 0;

    /* The prefix holds the payload's length, so the payload comes first and is moved up to it. */
    uint8_t *payload = bytes + MAX_PREFIX_SIZE;
    struct codec fields = {payload, bytes + MIN(room, CAPTURE_MAX_ENCODED_SIZE), .writing = true};
    coder(&fields, (void *)record);
    if (fields.failed)
        return 0;

    uint64_t length = (uint64_t)(fields.position - payload);
    struct codec prefix = {bytes, payload, .writing = true};
    codec_u32(&prefix, &kind);
    codec_u64(&prefix, &length);
    memmove(prefix.position, payload, length);
    return (size_t)(prefix.position - bytes) + length;
}
