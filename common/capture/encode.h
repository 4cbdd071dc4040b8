/* The writing half of the format: bytes for the file's header and for one record. */
#pragma once

#include "common/capture/codec.h"

enum {
    CAPTURE_MAX_ENCODED_SIZE = CAPTURE_MAX_RECORD_SIZE + 8
};

void capture_encode_header(uint8_t header[CAPTURE_HEADER_SIZE]);

/* Returns the size of the record with its kind and length, or 0 if it needs more than `room`. */
size_t capture_encode(uint8_t *bytes, size_t room, uint32_t kind, record_coder *coder,
                      const void *record);
