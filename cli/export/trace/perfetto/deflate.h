/* Compression to zlib's format (RFC 1950 and 1951), which spares the command that library. */
#pragma once

#include "cli/export/trace/perfetto/protobuf.h"

/* Appends a whole stream, for less than 2 GB. */
void deflate_append(byte_array *out, const uint8_t *bytes, size_t size);
