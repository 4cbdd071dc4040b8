#include "common/capture/pages/joined_records.h"

#include <string.h>

#include "common/capture/encode.h"
#include "common/capture/pages/layout.h"
#include "common/capture/record_class.h"
#include "common/capture/records_cpu.h"
#include "common/capture/records_flight.h"
#include "common/util/hash.h"

static bool append(struct joined_records *joined, const uint8_t *bytes, size_t size)
{
    if (!ARRAY_RESERVE(&joined->bytes, joined->bytes.count + size))
        return false;
    memcpy(joined->bytes.items + joined->bytes.count, bytes, size);
    joined->bytes.count += size;
    return true;
}

static bool cover_until(struct joined_records *joined, uint64_t time_ns)
{
    if (time_ns <= joined->covered_ns)
        return true;
    uint8_t bytes[64];
    struct gap_record gap = {joined->covered_ns, time_ns - joined->covered_ns, GAP_NOT_KEPT};
    joined->covered_ns = time_ns;
    return append(joined, bytes,
                  capture_encode(bytes, sizeof bytes, RECORD_GAP, gap_record_code, &gap));
}

static bool add_definition(struct joined_records *joined, const struct record *record,
                           const uint8_t *bytes, size_t size)
{
    uint64_t hash = hash_bytes(HASH_SEED, bytes, size);
    uint64_t *latest = map_insert(&joined->definitions, definition_key_of(record));
    if (!latest || *latest == hash)
        return latest != NULL;
    *latest = hash;
    return append(joined, bytes, size);
}

static bool add_record(struct joined_records *joined, const struct record *record,
                       const uint8_t *bytes, size_t size)
{
    struct segment_record segment;
    struct slice_record slice;
    struct gap_record gap;
    if (record->kind == RECORD_SEGMENT && record_decode(record, segment_record_code, &segment))
        return cover_until(joined, segment.start_ns);
    if (record_class_of(record->kind) == CLASS_DEFINITION)
        return add_definition(joined, record, bytes, size);

    if (record->kind == RECORD_SLICE && record_decode(record, slice_record_code, &slice))
        joined->covered_ns = slice.end_ns;
    if (record->kind == RECORD_GAP && record_decode(record, gap_record_code, &gap)) {
        if (!cover_until(joined, gap.start_ns))
            return false;
        joined->covered_ns = gap.start_ns + gap.duration_ns;
    }
    return append(joined, bytes, size);
}

bool joined_records_add(struct joined_records *joined, const uint8_t *records, size_t size)
{
    struct record record;
    for (size_t next; (next = record_parse(&record, records, size));
         records += next, size -= next) {
        if (!add_record(joined, &record, records, next))
            return false;
    }
    return true;
}

void joined_records_finish(struct joined_records *joined)
{
    ARRAY_FINISH(&joined->bytes);
    map_finish(&joined->definitions);
}
