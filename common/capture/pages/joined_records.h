/*
 * The records that are left in a file of pages, as a plain capture would hold them: with a gap for
 * each time that is missing, and without the definitions that segments repeat.
 */
#pragma once

#include "common/capture/record.h"
#include "common/util/array.h"
#include "common/util/map.h"

/* All zero is empty. */
struct joined_records {
    ARRAY(uint8_t) bytes;
    uint64_t covered_ns;    /* by slices and gaps */
    struct map definitions; /* from each key to the hash of the latest */
};

/* Stops at the first that is no whole record. False when out of memory. */
bool joined_records_add(struct joined_records *joined, const uint8_t *records, size_t size);
void joined_records_finish(struct joined_records *joined);
