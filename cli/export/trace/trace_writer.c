#include "cli/export/trace/trace_writer.h"

#include <math.h>

#include "common/util/checked_alloc.h"

enum {
    PENDING_SLICES = 1 << 16,
    PENDING_SAMPLES = 1 << 15,
    MAX_LANES = 64,
    MAX_NESTING = 128,

    /* Above every tid, for tracks and lanes that are not threads. */
    FIRST_SPARE_ID = 5000000,
};

static uint64_t on_grid(uint64_t ns)
{
    return ns / TRACE_GRID_NS * TRACE_GRID_NS;
}

void trace_writer_init(struct trace_writer *writer, const struct trace_format *format, FILE *out,
                       const struct trace_process *process)
{
    *writer = (struct trace_writer){format, format->start(out, process)};
}

static uint32_t claim_id(struct trace_writer *writer, uint32_t id)
{
    for (uint32_t spare = FIRST_SPARE_ID; id == 0 || map_find(&writer->used_ids, id); spare++)
        id = spare + (uint32_t)writer->used_ids.count;
    CHECK_ALLOC(map_insert(&writer->used_ids, id));
    return id;
}

static void add_lane(struct trace_writer *writer, struct trace_track *track, struct trace_lane lane)
{
    lane.order = (uint32_t)(track - writer->tracks.items);
    CHECK_ALLOC(ARRAY_PUSH(&track->lanes, (struct lane_state){.number = writer->lane_count}));
    writer->lane_count++;
    writer->format->add_lane(writer->file, &lane);
}

static uint32_t add_track(struct trace_writer *writer, struct trace_lane first)
{
    first.id = claim_id(writer, first.id);
    uint32_t name = CHECK_ALLOC(string_set_add(&writer->names, first.name));
    struct trace_track track = {string_set_get(&writer->names, name), first.id,
                                first.is_thread ? writer->lane_count + 1 : first.thread_lane};
    CHECK_ALLOC(ARRAY_PUSH(&writer->tracks, track));
    uint32_t number = (uint32_t)writer->tracks.count - 1;
    add_lane(writer, &writer->tracks.items[number], first);
    return number;
}

uint32_t trace_writer_track(struct trace_writer *writer, const char *name)
{
    return add_track(writer, (struct trace_lane){name});
}

uint32_t trace_writer_thread(struct trace_writer *writer, const char *name, uint32_t tid)
{
    return add_track(writer, (struct trace_lane){name, tid, .is_thread = true});
}

uint32_t trace_writer_track_beside(struct trace_writer *writer, const char *name, uint32_t thread)
{
    uint32_t thread_lane = writer->tracks.items[thread].thread_lane;
    return add_track(writer, (struct trace_lane){name, .thread_lane = thread_lane});
}

static void add_further_lane(struct trace_writer *writer, struct trace_track *track)
{
    char bytes[CAPTURE_MAX_STRING_SIZE];
    struct text name = TEXT_IN(bytes);
    text_append(&name, "%s (overlapping)", track->name);
    add_lane(writer, track,
             (struct trace_lane){bytes, claim_id(writer, 0), .thread_lane = track->thread_lane});
}

/* Fits the slice into those that are open at its start. False if it would lose too much. */
static bool lane_take(struct lane_state *lane, struct trace_slice *slice)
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
    for (size_t i = 0; i < MAX_LANES; i++) {
        if (i == track->lanes.count)
            add_further_lane(writer, track);
        if (lane_take(&track->lanes.items[i], &slice)) {
            writer->format->add_slice(writer->file, track->lanes.items[i].number, &slice);
            return;
        }
    }
    writer->left_out++;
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

bool trace_slice_cut(struct trace_slice *slice, uint64_t from_ns, uint64_t to_ns)
{
    if (slice->start_ns >= to_ns || (slice->end_ns <= from_ns && slice->start_ns < from_ns))
        return false;
    slice->start_ns = MAX(slice->start_ns, from_ns);
    slice->end_ns = MIN(slice->end_ns, to_ns);
    return true;
}

static struct trace_slice slice_on_grid(struct trace_slice slice)
{
    slice.start_ns = on_grid(slice.start_ns);
    slice.end_ns = MAX(on_grid(slice.end_ns), slice.start_ns + TRACE_GRID_NS);
    slice.slack_ns += TRACE_GRID_NS;
    return slice;
}

void trace_writer_slice(struct trace_writer *writer, struct trace_slice slice)
{
    CHECK_ALLOC(ARRAY_PUSH(&writer->pending, slice_on_grid(slice)));
    if (writer->pending.count == PENDING_SLICES)
        write_pending(writer, PENDING_SLICES / 2);
}

void trace_writer_next_slice(struct trace_writer *writer, struct trace_slice slice)
{
    write_slice(writer, slice_on_grid(slice));
}

void trace_writer_counter(struct trace_writer *writer, struct trace_counter counter)
{
    counter.time_ns = on_grid(counter.time_ns);
    if (isfinite(counter.value))
        writer->format->add_counter(writer->file, &counter);
}

void trace_writer_mark(struct trace_writer *writer, struct trace_mark mark)
{
    mark.start_ns = on_grid(mark.start_ns);
    mark.end_ns = on_grid(mark.end_ns);
    writer->format->add_mark(writer->file, &mark);
}

static int compare_samples(const void *a, const void *b)
{
    const struct trace_sample *first = a, *second = b;
    return COMPARE(first->time_ns, second->time_ns);
}

static void write_pending_samples(struct trace_writer *writer, size_t count)
{
    ARRAY_SORT(&writer->pending_samples, compare_samples);
    struct trace_sample *samples = writer->pending_samples.items;
    if (count > 0)
        writer->format->add_samples(writer->file, samples, count);
    writer->pending_samples.count -= count;
    for (size_t i = 0; i < writer->pending_samples.count; i++)
        samples[i] = samples[count + i];
}

void trace_writer_sample(struct trace_writer *writer, uint32_t thread, uint64_t time_ns,
                         uint32_t node)
{
    struct trace_sample sample = {time_ns, writer->tracks.items[thread].id, node};
    CHECK_ALLOC(ARRAY_PUSH(&writer->pending_samples, sample));
    if (writer->pending_samples.count == PENDING_SAMPLES)
        write_pending_samples(writer, PENDING_SAMPLES / 2);
}

uint64_t trace_writer_finish(struct trace_writer *writer)
{
    write_pending(writer, writer->pending.count);
    write_pending_samples(writer, writer->pending_samples.count);
    writer->format->finish(writer->file);
    ARRAY_FOR_EACH (track, &writer->tracks) {
        ARRAY_FOR_EACH (lane, &track->lanes)
            ARRAY_FINISH(&lane->open);
        ARRAY_FINISH(&track->lanes);
    }
    ARRAY_FINISH(&writer->pending);
    ARRAY_FINISH(&writer->pending_samples);
    ARRAY_FINISH(&writer->tracks);
    string_set_finish(&writer->names);
    map_finish(&writer->used_ids);
    return writer->left_out;
}
