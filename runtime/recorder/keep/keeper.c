#include "runtime/recorder/keep/keeper.h"

#include "common/capture/record_class.h"
#include "common/capture/records_flight.h"
#include "common/capture/records_sample.h"
#include "runtime/recorder/event_time.h"

/* People react late. Whatever --keep is, so much must be there when the next mark arrives. */
#define BEFORE_MARK_NS (5 * NS_PER_S)
#define AFTER_MARK_NS NS_PER_S
#define MARK_DELAY_NS (500 * NS_PER_MS)

/* A segment ends with a window if it can. */
#define SHORTEST_SEGMENT_NS (900 * NS_PER_MS)
#define LONGEST_SEGMENT_NS (1500 * NS_PER_MS)

/* Parts of the file's limit, as divisors. */
enum {
    SHARE_OF_SEGMENT = 16,
    SHARE_OF_NUMBERING = 16,
    MAX_NUMBERING_PAGES = (4 << 20) / PAGE_BYTES,
};

static void check_memory(struct keeper *keeper, bool has_memory)
{
    if (!has_memory)
        keeper->state = KEEPER_OUT_OF_MEMORY;
}

static void protect(void *context, uint64_t from_ns, uint64_t until_ns, uint64_t worth)
{
    struct keeper *keeper = context;
    check_memory(keeper, retention_protect(&keeper->retention, from_ns, until_ns, worth));
}

void keeper_init(struct keeper *keeper, const struct keeper_options *options,
                 const uint8_t *records, size_t size)
{
    *keeper = (struct keeper){.options = *options,
                              .retention.numbering.number = 1,
                              .hitches = {protect, keeper, options->stall_ns}};
    page_writer_init(&keeper->retention.pages, options->write, options->context,
                     options->size_limit, records, size);
}

/* This may drop any segment but the newest and the one that is written to. */
static void write_pending(struct keeper *keeper)
{
    size_t size = keeper->pending_size;
    keeper->pending_size = 0;
    if (size == 0 || keeper->state != KEEPER_WRITING)
        return;
    if (retention_make_room(&keeper->retention, keeper->pending_stream, size))
        check_memory(keeper, page_writer_append(&keeper->retention.pages, keeper->pending_stream,
                                                keeper->pending, size));
    else
        keeper->state = KEEPER_FULL;
}

static void write_to(struct keeper *keeper, struct page_stream *stream, uint32_t kind,
                     record_coder *coder, const void *record)
{
    if (stream != keeper->pending_stream || keeper->pending_size > CAPTURE_MAX_ENCODED_SIZE)
        write_pending(keeper);
    keeper->pending_stream = stream;
    keeper->pending_size += capture_encode(keeper->pending + keeper->pending_size,
                                           CAPTURE_MAX_ENCODED_SIZE, kind, coder, record);
}

static void copy_to(struct keeper *keeper, struct page_stream *stream, const struct record *record)
{
    write_to(keeper, stream, record->kind, record_copy_code, record);
}

static void begin_segment(struct keeper *keeper)
{
    write_pending(keeper);
    keeper->current = retention_add_segment(&keeper->retention, keeper->covered_ns);
    check_memory(keeper, keeper->current);
    if (keeper->current)
        write_to(keeper, &keeper->current->stream, RECORD_SEGMENT, segment_record_code,
                 &(struct segment_record){keeper->covered_ns});
}

/* Makes that segment's stream the pending one, so that it cannot be dropped. NULL on failure. */
static struct segment *choose_segment(struct keeper *keeper, uint64_t time_ns)
{
    if (!keeper->current && time_ns >= keeper->covered_ns)
        begin_segment(keeper);
    struct segment *segment = retention_find_segment(&keeper->retention, time_ns);
    if (segment && &segment->stream != keeper->pending_stream) {
        write_pending(keeper);
        segment = retention_find_segment(&keeper->retention, time_ns);
        keeper->pending_stream = &segment->stream;
    }
    return segment;
}

static void write_definition(void *context, const struct record *definition)
{
    struct keeper *keeper = context;
    copy_to(keeper, keeper->pending_stream, definition);
}

static struct definition_user user_for(struct keeper *keeper, const struct segment *segment)
{
    return (struct definition_user){segment ? segment->number : 0, write_definition, keeper};
}

static void add_definition(struct keeper *keeper, const struct record *record, bool is_paused)
{
    struct definition_user user =
        user_for(keeper, is_paused ? NULL : choose_segment(keeper, EVENT_IS_CURRENT));
    check_memory(keeper, definitions_add(&keeper->definitions, record, &user));
}

static void write_event(struct keeper *keeper, struct segment *segment, const struct record *record)
{
    struct definition_user user = user_for(keeper, segment);
    definitions_provide(&keeper->definitions, record, &user);
    if (!segment)
        return;
    if (record->kind == RECORD_SAMPLES)
        retention_use_numbering(&keeper->retention, segment);
    copy_to(keeper, &segment->stream, record);
}

/* The time from which on an event would not go to the segment of one at `time_ns`. */
static uint64_t next_cut_ns(const struct keeper *keeper, uint64_t time_ns)
{
    const struct segment *segment = retention_find_segment(&keeper->retention, time_ns);
    if (time_ns >= keeper->covered_ns || (segment && segment == keeper->current))
        return UINT64_MAX;
    return segment && time_ns < segment->end_ns ? segment->end_ns : keeper->covered_ns;
}

/* A batch is split, so that each segment has the samples of its time, and no others. */
static void add_samples(struct keeper *keeper, struct samples_record *rest)
{
    while (rest->count > 0) {
        uint64_t first_ns = UINT64_MAX;
        for (uint32_t i = 0; i < rest->count; i++)
            first_ns = MIN(first_ns, rest->samples[i].time_us * NS_PER_US);
        uint64_t cut_ns = next_cut_ns(keeper, first_ns);

        struct samples_record part;
        uint32_t count = rest->count;
        part.count = rest->count = 0;
        for (uint32_t i = 0; i < count; i++) {
            struct samples_record *to =
                rest->samples[i].time_us * NS_PER_US < cut_ns ? &part : rest;
            to->samples[to->count++] = rest->samples[i];
        }
        uint8_t bytes[CAPTURE_MAX_ENCODED_SIZE];
        struct record record;
        size_t size =
            capture_encode(bytes, sizeof bytes, RECORD_SAMPLES, samples_record_code, &part);
        if (record_parse(&record, bytes, size))
            write_event(keeper, choose_segment(keeper, first_ns), &record);
    }
}

static void end_slice(struct keeper *keeper, const struct slice_record *slice)
{
    struct segment *segment = keeper->current;
    segment->recorded_ns += subtract_or_zero(slice->end_ns, segment->end_ns);
    keeper->covered_ns = segment->end_ns = MAX(slice->end_ns, segment->end_ns);
    write_pending(keeper);
    if (segment->end_ns - segment->start_ns <
            (slice->ends_window ? SHORTEST_SEGMENT_NS : LONGEST_SEGMENT_NS) &&
        segment->stream.page_count <= keeper->retention.pages.capacity / SHARE_OF_SEGMENT)
        return;

    keeper->current = NULL;
    retention_expire(&keeper->retention,
                     MAX(keeper->options.keep_ns, BEFORE_MARK_NS + MARK_DELAY_NS),
                     hitch_watch_advance(&keeper->hitches, keeper->covered_ns));
}

static void add_event(struct keeper *keeper, const struct record *record)
{
    union {
        struct samples_record samples;
        struct frame_record frame;
        struct slice_record slice;
    } as;
    if (record->kind == RECORD_SAMPLES && record_decode(record, samples_record_code, &as)) {
        add_samples(keeper, &as.samples);
        return;
    }
    write_event(keeper, choose_segment(keeper, event_time_ns(record)), record);
    if (record->kind == RECORD_FRAME && record_decode(record, frame_record_code, &as))
        hitch_watch_add_frame(&keeper->hitches, &as.frame);
    else if (record->kind == RECORD_SLICE && keeper->current &&
             record_decode(record, slice_record_code, &as))
        end_slice(keeper, &as.slice);
}

static void add_to_numbering(struct keeper *keeper, const struct record *record)
{
    struct numbering *numbering = &keeper->retention.numbering;
    struct module_record module;
    if (record->kind == RECORD_MODULE && record_decode(record, module_record_code, &module) &&
        module.id == 1) {
        write_pending(keeper);
        check_memory(keeper, retention_start_numbering(&keeper->retention));
    }
    copy_to(keeper, &numbering->stream, record);

    uint32_t limit =
        MIN(keeper->retention.pages.capacity / SHARE_OF_NUMBERING, MAX_NUMBERING_PAGES);
    if (numbering->stream.page_count > limit && keeper->asked_in_numbering != numbering->number) {
        keeper->asked_in_numbering = numbering->number;
        keeper->options.ask_renumbering();
    }
}

static void add_to_timeline(struct keeper *keeper, const struct record *record)
{
    write_pending(keeper);
    check_memory(keeper, retention_limit_timeline(&keeper->retention));
    copy_to(keeper, &keeper->retention.timeline, record);

    struct gap_record gap;
    if (record->kind == RECORD_GAP && record_decode(record, gap_record_code, &gap)) {
        keeper->covered_ns = gap.start_ns + gap.duration_ns;
        keeper->current = NULL;
        hitch_watch_restart(&keeper->hitches, keeper->covered_ns);
    }
}

static void add_lasting(struct keeper *keeper, const struct record *record)
{
    copy_to(keeper, &keeper->retention.lasting, record);
    struct mark_record mark;
    if (record->kind == RECORD_MARK && record_decode(record, mark_record_code, &mark))
        protect(keeper, subtract_or_zero(mark.time_ns, BEFORE_MARK_NS),
                mark.time_ns + AFTER_MARK_NS, WORTH_OF_MARK(mark.time_ns));
}

void keeper_add(struct keeper *keeper, const struct record *record, bool is_paused)
{
    enum record_class class = record_class_of(record->kind);
    if (keeper->state != KEEPER_WRITING)
        return;
    if (class == CLASS_DEFINITION)
        add_definition(keeper, record, is_paused);
    else if (is_paused)
        write_event(keeper, NULL, record);
    else if (class == CLASS_EVENT)
        add_event(keeper, record);
    else if (class == CLASS_STACKS)
        add_to_numbering(keeper, record);
    else if (class == CLASS_TIMELINE)
        add_to_timeline(keeper, record);
    else
        add_lasting(keeper, record);
}

void keeper_commit(struct keeper *keeper)
{
    write_pending(keeper);
    retention_commit(&keeper->retention);
}

void keeper_close(struct keeper *keeper, const uint8_t *records, size_t size)
{
    write_pending(keeper);
    hitch_watch_restart(&keeper->hitches, keeper->covered_ns);
    retention_expire(&keeper->retention, keeper->options.keep_ns, UINT64_MAX);
    page_writer_close(&keeper->retention.pages, records, size);
    retention_finish(&keeper->retention);
    definitions_finish(&keeper->definitions);
}
