/* One record as it was encoded: its kind, and the bytes of its fields. */
#pragma once

#include "common/capture/codec.h"

struct record {
    uint32_t kind;
    struct codec fields; /* from a reader, they hold until its next record */
    uint64_t offset;     /* in the capture */
};

/* Fills `out`, of the type that `coder` lists. False if the record is malformed. */
bool record_decode(const struct record *record, record_coder *coder, void *out);

/* Finds the record at the start of `bytes`. Returns its whole size, or 0 if it is not all there. */
size_t record_parse(struct record *record, const uint8_t *bytes, size_t size);

/* A record_coder for a `struct record`, to encode one again as it is. */
record_coder record_copy_code;
