/* Appends fields in the wire format of Protocol Buffers. */
#pragma once

#include <stdint.h>

#include "common/util/array.h"

typedef ARRAY(uint8_t) byte_array;

void protobuf_number(byte_array *bytes, uint32_t field, uint64_t value);
void protobuf_double(byte_array *bytes, uint32_t field, double value);
void protobuf_bytes(byte_array *bytes, uint32_t field, const void *value, size_t size);
void protobuf_string(byte_array *bytes, uint32_t field, const char *value);

/* The fields between these two make a message. `start` is what the first returned. */
size_t protobuf_begin(byte_array *bytes, uint32_t field);
void protobuf_end(byte_array *bytes, size_t start);
