#pragma once

#include <stddef.h>
#include <stdint.h>

/* Requires that zlib unpacks the trace, that its packets are whole and that every slice ends. */
void check_perfetto_trace(const uint8_t *bytes, size_t size);
