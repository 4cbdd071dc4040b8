#include "runtime/recorder/pause_filter.h"

#include "common/capture/encode.h"
#include "common/capture/record_class.h"
#include "common/capture/records_cpu.h"
#include "common/capture/records_flight.h"
#include "runtime/recorder/event_time.h"

/* A pause is written in parts, so that `top` sees it, and a kill does not lose it. */
#define GAP_PART_NS (700 * NS_PER_MS)

void pause_filter_want(struct pause_filter *filter, bool paused, uint64_t now_ns)
{
    if (paused != filter->wants_pause)
        filter->wanted_since_ns = now_ns;
    filter->wants_pause = paused;
}

void pause_filter_flush(struct pause_filter *filter)
{
    if (!filter->is_paused || filter->slice_end_ns <= filter->gap_end_ns)
        return;
    struct gap_record gap = {filter->gap_end_ns, filter->slice_end_ns - filter->gap_end_ns,
                             GAP_PAUSED};
    uint8_t bytes[64];
    struct record record;
    record_parse(&record, bytes,
                 capture_encode(bytes, sizeof bytes, RECORD_GAP, gap_record_code, &gap));
    filter->pass(&record, false);
    filter->gap_end_ns = filter->slice_end_ns;
}

/* A pause begins at once. It ends only after a slice in which the sampler could start again. */
static void end_slice(struct pause_filter *filter, uint64_t end_ns)
{
    filter->slice_end_ns = end_ns;
    if (!filter->is_paused) {
        filter->is_paused = filter->wants_pause;
        filter->pause_start_ns = filter->gap_end_ns = end_ns;
        return;
    }
    bool resumes = !filter->wants_pause && end_ns >= filter->wanted_since_ns;
    if (resumes || filter->gap_end_ns == filter->pause_start_ns ||
        end_ns >= filter->gap_end_ns + GAP_PART_NS)
        pause_filter_flush(filter);
    filter->is_paused = !resumes;
}

static bool lies_in_pause(const struct pause_filter *filter, const struct record *record)
{
    if (!filter->is_paused)
        return false;
    enum record_class class = record_class_of(record->kind);
    if (class == CLASS_EVENT)
        return event_time_ns(record) >= filter->pause_start_ns;
    return class == CLASS_DEFINITION || class == CLASS_TIMELINE;
}

void pause_filter_add(struct pause_filter *filter, const struct record *record)
{
    struct slice_record slice;
    filter->pass(record, lies_in_pause(filter, record));
    if (record->kind == RECORD_SLICE && record_decode(record, slice_record_code, &slice))
        end_slice(filter, slice.end_ns);
}
