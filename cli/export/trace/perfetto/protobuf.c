#include "cli/export/trace/perfetto/protobuf.h"

#include <string.h>

#include "common/util/checked_alloc.h"

enum {
    MAX_VARINT_SIZE = 10
};

enum wire_type {
    WIRE_VARINT = 0,
    WIRE_64_BITS = 1,
    WIRE_SIZED = 2,
};

static size_t encode_varint(uint8_t *out, uint64_t value)
{
    size_t size = 0;
    for (; value >= 0x80; value >>= 7)
        out[size++] = (uint8_t)(value | 0x80);
    out[size++] = (uint8_t)value;
    return size;
}

static void put_varint(byte_array *bytes, uint64_t value)
{
    bytes->count += encode_varint(bytes->items + bytes->count, value);
}

/* It also makes room for a varint and `size` bytes more. */
static void put_tag(byte_array *bytes, uint32_t field, enum wire_type type, size_t size)
{
    CHECK_ALLOC(ARRAY_RESERVE(bytes, bytes->count + (size_t)2 * MAX_VARINT_SIZE + size));
    put_varint(bytes, field << 3 | type);
}

void protobuf_number(byte_array *bytes, uint32_t field, uint64_t value)
{
    put_tag(bytes, field, WIRE_VARINT, 0);
    put_varint(bytes, value);
}

void protobuf_double(byte_array *bytes, uint32_t field, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_tag(bytes, field, WIRE_64_BITS, sizeof bits);
    for (int shift = 0; shift < 64; shift += 8)
        bytes->items[bytes->count++] = (uint8_t)(bits >> shift);
}

void protobuf_bytes(byte_array *bytes, uint32_t field, const void *value, size_t size)
{
    put_tag(bytes, field, WIRE_SIZED, size);
    put_varint(bytes, size);
    memcpy(bytes->items + bytes->count, value, size);
    bytes->count += size;
}

void protobuf_string(byte_array *bytes, uint32_t field, const char *value)
{
    protobuf_bytes(bytes, field, value, strlen(value));
}

/* It leaves one byte for the size, which is enough for nearly all. */
size_t protobuf_begin(byte_array *bytes, uint32_t field)
{
    put_tag(bytes, field, WIRE_SIZED, 0);
    put_varint(bytes, 0);
    return bytes->count;
}

void protobuf_end(byte_array *bytes, size_t start)
{
    size_t size = bytes->count - start;
    if (size >= 0x80) {
        uint8_t varint[MAX_VARINT_SIZE];
        size_t extra = encode_varint(varint, size) - 1;
        CHECK_ALLOC(ARRAY_RESERVE(bytes, bytes->count + extra));
        memmove(bytes->items + start + extra, bytes->items + start, size);
        bytes->count += extra;
    }
    encode_varint(bytes->items + start - 1, size);
}
