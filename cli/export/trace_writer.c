#include "cli/export/trace_writer.h"

#include <inttypes.h>
#include <math.h>

#include "common/capture/format.h"
#include "common/util/checked_alloc.h"
#include "common/util/macros.h"

enum {
    PENDING_SLICES = 1 << 16,
    MAX_LANES = 64,
    MAX_NESTING = 128,

    /* Viewers add start and length as doubles, which is exact in eighths of a microsecond. */
    GRID_NS = 125,

    /* Above every tid, for tracks and lanes that are not threads. */
    FIRST_SPARE_ID = 5000000,
};

static void write_string(FILE *out, const char *string)
{
    for (const unsigned char *next = (const unsigned char *)string; *next; next++) {
        if (*next == 0xc2 && next[1] < 0xa0)
            next++;
        else if (*next >= ' ' && *next != '"' && *next != '\\' && *next != 0x7f) {
            putc_unlocked(*next, out);
            continue;
        }
        fprintf(out, "\\u%04x", *next);
    }
}

static void write_time(FILE *out, const char *key, uint64_t ns)
{
    fprintf(out, ",\"%s\":%" PRIu64 ".%03u", key, ns / NS_PER_US, (unsigned)(ns % NS_PER_US));
}

static void begin_event(struct trace_writer *writer, char phase, uint32_t id, const char *name)
{
    fprintf(writer->out, ",\n{\"ph\":\"%c\",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32 ",\"name\":\"",
            phase, writer->pid, id);
    write_string(writer->out, name);
    fputc('"', writer->out);
}

void trace_writer_init(struct trace_writer *writer, FILE *out, const char *program, uint32_t pid)
{
    *writer = (struct trace_writer){out, pid};
    fprintf(out,
            "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":%" PRIu32
            ",\"tid\":%" PRIu32 ",\"name\":\"process_name\",\"args\":{\"name\":\"",
            pid, pid);
    write_string(out, program);
    fputs("\"}}", out);
}

static uint32_t claim_id(struct trace_writer *writer, uint32_t id)
{
    for (uint32_t spare = FIRST_SPARE_ID; id == 0 || map_find(&writer->used_ids, id); spare++)
        id = spare + (uint32_t)writer->used_ids.count;
    CHECK_ALLOC(map_insert(&writer->used_ids, id));
    return id;
}

uint32_t trace_writer_track(struct trace_writer *writer, uint64_t key, uint32_t id,
                            const char *prefix, const char *name)
{
    size_t index = INDEX_OF(&writer->tracks_by_key, key, &writer->tracks,
                            (struct trace_track){.wanted_id = id, .prefix = prefix});
    writer->tracks.items[index].name = name;
    return (uint32_t)index;
}

/* Fits the slice into those that are open at its start. False if it would lose too much. */
static bool lane_take(struct trace_lane *lane, struct trace_slice *slice)
{
    if (slice->start_ns < lane->latest_start_ns)
        return false;
    lane->latest_start_ns = slice->start_ns;
    struct trace_slice fitted = *slice;
    size_t depth = lane->open.count;
    for (; depth > 0 && fitted.end_ns > lane->open.items[depth - 1].end_ns; depth--) {
        const struct trace_slice *outer = &lane->open.items[depth - 1];
        uint64_t inside_ns = subtract_or_zero(outer->end_ns, fitted.start_ns);
        uint64_t outside_ns = fitted.end_ns - outer->end_ns;
        if (MIN(inside_ns, outside_ns) > MAX(slice->slack_ns, outer->slack_ns))
            return false;
        if (outside_ns < inside_ns) {
            fitted.end_ns = outer->end_ns;
            break;
        }
        fitted.start_ns += inside_ns;
    }
    if (depth == MAX_NESTING)
        return false;
    lane->open.count = depth;
    lane->latest_start_ns = fitted.start_ns;
    *slice = fitted;
    CHECK_ALLOC(ARRAY_PUSH(&lane->open, fitted));
    return true;
}

static void write_slice(struct trace_writer *writer, struct trace_slice slice)
{
    struct trace_track *track = &writer->tracks.items[slice.track];
    struct trace_lane *lane = NULL;
    for (size_t i = 0; i < MAX_LANES && !lane; i++) {
        lane = CHECK_ALLOC(ARRAY_AT(&track->lanes, i));
        if (!lane->id)
            lane->id = claim_id(writer, i == 0 ? track->wanted_id : 0);
        if (!lane_take(lane, &slice))
            lane = NULL;
    }
    if (!lane) {
        writer->left_out++;
        return;
    }
    begin_event(writer, 'X', lane->id, slice.name);
    fprintf(writer->out, ",\"cat\":\"%s\"", slice.category);
    write_time(writer->out, "ts", slice.start_ns);
    write_time(writer->out, "dur", slice.end_ns - slice.start_ns);
    if (slice.frame != NOT_MEASURED)
        fprintf(writer->out, ",\"args\":{\"frame\":%" PRIu64 "%s}", slice.frame,
                slice.sampled ? ",\"sampled\":true" : "");
    fputc('}', writer->out);
}

static int compare_outer_first(const void *a, const void *b)
{
    const struct trace_slice *first = a, *second = b;
    return first->start_ns != second->start_ns ? COMPARE(first->start_ns, second->start_ns)
                                               : COMPARE(second->end_ns, first->end_ns);
}

static void write_pending(struct trace_writer *writer, size_t count)
{
    ARRAY_SORT(&writer->pending, compare_outer_first);
    for (size_t i = 0; i < count; i++)
        write_slice(writer, writer->pending.items[i]);
    writer->pending.count -= count;
    for (size_t i = 0; i < writer->pending.count; i++)
        writer->pending.items[i] = writer->pending.items[count + i];
}

void trace_writer_slice(struct trace_writer *writer, struct trace_slice slice)
{
    slice.end_ns = MAX(slice.start_ns, slice.end_ns) / GRID_NS * GRID_NS;
    slice.start_ns = slice.start_ns / GRID_NS * GRID_NS;
    if (slice.end_ns == slice.start_ns)
        slice.end_ns += GRID_NS;
    slice.slack_ns += GRID_NS;
    CHECK_ALLOC(ARRAY_PUSH(&writer->pending, slice));
    if (writer->pending.count == PENDING_SLICES)
        write_pending(writer, PENDING_SLICES / 2);
}

void trace_writer_counter(struct trace_writer *writer, const char *name, uint64_t time_ns,
                          double value)
{
    if (!isfinite(value))
        return;
    begin_event(writer, 'C', writer->pid, name);
    write_time(writer->out, "ts", time_ns / GRID_NS * GRID_NS);
    fprintf(writer->out, ",\"args\":{\"value\":%.9g}}", value);
}

void trace_writer_mark(struct trace_writer *writer, const char *name, uint64_t time_ns,
                       const char *remark)
{
    begin_event(writer, 'i', writer->pid, name);
    write_time(writer->out, "ts", time_ns / GRID_NS * GRID_NS);
    fputs(",\"s\":\"p\",\"args\":{\"remark\":\"", writer->out);
    write_string(writer->out, remark);
    fputs("\"}}", writer->out);
}

static void finish_track(struct trace_writer *writer, struct trace_track *track)
{
    ARRAY_FOR_EACH (lane, &track->lanes) {
        begin_event(writer, 'M', lane->id, "thread_name");
        fprintf(writer->out, ",\"args\":{\"name\":\"%s", track->prefix);
        write_string(writer->out, track->name);
        fprintf(writer->out, "%s\"}}", lane == track->lanes.items ? "" : " (overlapping)");
        begin_event(writer, 'M', lane->id, "thread_sort_index");
        fprintf(writer->out, ",\"args\":{\"sort_index\":%td}}", track - writer->tracks.items);
        ARRAY_FINISH(&lane->open);
    }
    ARRAY_FINISH(&track->lanes);
}

uint64_t trace_writer_finish(struct trace_writer *writer)
{
    write_pending(writer, writer->pending.count);
    ARRAY_FOR_EACH (track, &writer->tracks)
        finish_track(writer, track);
    fputs("\n]}\n", writer->out);
    ARRAY_FINISH(&writer->pending);
    ARRAY_FINISH(&writer->tracks);
    map_finish(&writer->tracks_by_key);
    map_finish(&writer->used_ids);
    return writer->left_out;
}
