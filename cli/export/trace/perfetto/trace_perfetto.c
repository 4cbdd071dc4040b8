/*
 * Perfetto's protobuf. Each track has a sequence of its own, so that its events need not name it,
 * and their times are short steps forward.
 */
#include <math.h>
#include <stdlib.h>

#include "cli/export/trace/perfetto/fields.h"
#include "cli/export/trace/perfetto/perf_samples.h"
#include "common/util/checked_alloc.h"

enum {
    PROCESS_UUID = 1,
    FIRST_TRACK_UUID, /* and the others follow by their index */
};

struct perfetto_track {
    struct sequence sequence;
    struct string_set names, categories, keys; /* those that it has interned */
    ARRAY(uint64_t) open_ends_ns;
};

struct perfetto_file {
    struct packets packets;
    uint32_t pid;
    ARRAY(struct perfetto_track) tracks;
    struct perf_samples samples;

    /* These hold indices in `tracks`. */
    ARRAY(size_t) lanes;
    ARRAY(size_t) counters; /* by the number of the name, less one */
    struct string_set counter_names;
    size_t marks[TRACE_MARK_KIND_COUNT]; /* plus one, or 0 */
};

/* It is open for more fields. */
static size_t begin_descriptor(struct perfetto_file *perfetto, uint64_t uuid)
{
    packets_begin(&perfetto->packets);
    size_t descriptor = protobuf_begin(&perfetto->packets.bytes, PACKET_TRACK_DESCRIPTOR);
    protobuf_number(&perfetto->packets.bytes, TRACK_UUID, uuid);
    return descriptor;
}

static void end_message_and_packet(struct perfetto_file *perfetto, size_t start)
{
    protobuf_end(&perfetto->packets.bytes, start);
    packets_end(&perfetto->packets);
}

static void *start(FILE *out, const struct trace_process *process)
{
    struct perfetto_file *perfetto = CHECK_ALLOC(malloc(sizeof *perfetto));
    *perfetto = (struct perfetto_file){
        {out}, process->pid, .samples = {&perfetto->packets, process->stacks, process->pid}};
    byte_array *bytes = &perfetto->packets.bytes;
    size_t descriptor = begin_descriptor(perfetto, PROCESS_UUID);
    size_t fields = protobuf_begin(bytes, TRACK_PROCESS);
    protobuf_number(bytes, TRACK_PROCESS_PID, process->pid);
    protobuf_string(bytes, TRACK_PROCESS_NAME, process->program);
    protobuf_end(bytes, fields);
    end_message_and_packet(perfetto, descriptor);
    return perfetto;
}

/* Adds a track as the last of `tracks`, and begins its descriptor. */
static size_t begin_track(struct perfetto_file *perfetto)
{
    uint64_t uuid = FIRST_TRACK_UUID + perfetto->tracks.count;
    CHECK_ALLOC(ARRAY_PUSH(&perfetto->tracks, (struct perfetto_track){0}));
    return begin_descriptor(perfetto, uuid);
}

static size_t begin_named_track(struct perfetto_file *perfetto, const char *name, uint64_t parent)
{
    size_t descriptor = begin_track(perfetto);
    protobuf_number(&perfetto->packets.bytes, TRACK_PARENT_UUID, parent);
    protobuf_string(&perfetto->packets.bytes, TRACK_NAME, name);
    return descriptor;
}

static void add_thread(struct perfetto_file *perfetto, const struct trace_lane *lane)
{
    byte_array *bytes = &perfetto->packets.bytes;
    size_t descriptor = begin_track(perfetto);
    size_t fields = protobuf_begin(bytes, TRACK_THREAD);
    protobuf_number(bytes, TRACK_THREAD_PID, perfetto->pid);
    protobuf_number(bytes, TRACK_THREAD_TID, lane->id);
    protobuf_string(bytes, TRACK_THREAD_NAME, lane->name);
    protobuf_end(bytes, fields);
    end_message_and_packet(perfetto, descriptor);
}

static void add_lane(void *file, const struct trace_lane *lane)
{
    struct perfetto_file *perfetto = file;
    uint64_t parent = lane->thread_lane
                          ? FIRST_TRACK_UUID + perfetto->lanes.items[lane->thread_lane - 1]
                          : PROCESS_UUID;
    CHECK_ALLOC(ARRAY_PUSH(&perfetto->lanes, perfetto->tracks.count));
    if (lane->is_thread)
        add_thread(perfetto, lane);
    else
        end_message_and_packet(perfetto, begin_named_track(perfetto, lane->name, parent));
}

/* Its sequence starts here, since many threads have no event. */
static struct perfetto_track *use_track(struct perfetto_file *perfetto, size_t index)
{
    struct perfetto_track *track = &perfetto->tracks.items[index];
    if (track->sequence.id)
        return track;
    byte_array *bytes = &perfetto->packets.bytes;
    size_t defaults = packets_begin_sequence(&perfetto->packets, &track->sequence, TRACE_GRID_NS);
    size_t events = protobuf_begin(bytes, DEFAULTS_TRACK_EVENT);
    protobuf_number(bytes, EVENT_DEFAULTS_TRACK_UUID, FIRST_TRACK_UUID + index);
    protobuf_end(bytes, events);
    end_message_and_packet(perfetto, defaults);
    return track;
}

/* A new text takes a packet, so none may be open. */
static uint32_t intern(struct perfetto_file *perfetto, struct perfetto_track *track, uint32_t field,
                       const char *text)
{
    struct string_set *known = field == INTERNED_EVENT_NAMES  ? &track->names
                               : field == INTERNED_CATEGORIES ? &track->categories
                                                              : &track->keys;
    size_t count = known->strings.count;
    uint32_t iid = CHECK_ALLOC(string_set_add(known, text));
    if (iid > count) {
        packets_begin_in(&perfetto->packets, &track->sequence);
        size_t interned = protobuf_begin(&perfetto->packets.bytes, PACKET_INTERNED_DATA);
        put_interned_text(&perfetto->packets.bytes, field, iid, text);
        end_message_and_packet(perfetto, interned);
    }
    return iid;
}

static size_t begin_event(struct perfetto_file *perfetto, struct perfetto_track *track,
                          enum event_type type, uint64_t time_ns)
{
    packets_begin_at(&perfetto->packets, &track->sequence, time_ns);
    size_t event = protobuf_begin(&perfetto->packets.bytes, PACKET_TRACK_EVENT);
    protobuf_number(&perfetto->packets.bytes, EVENT_TYPE, type);
    return event;
}

static void end_slices_until(struct perfetto_file *perfetto, struct perfetto_track *track,
                             uint64_t time_ns)
{
    for (; track->open_ends_ns.count > 0; track->open_ends_ns.count--) {
        uint64_t end_ns = track->open_ends_ns.items[track->open_ends_ns.count - 1];
        if (end_ns > time_ns)
            break;
        end_message_and_packet(perfetto, begin_event(perfetto, track, EVENT_SLICE_END, end_ns));
    }
}

/* One without a length is a moment. It is open for annotations. */
static size_t begin_slice(struct perfetto_file *perfetto, struct perfetto_track *track,
                          const struct trace_slice *slice)
{
    end_slices_until(perfetto, track, slice->start_ns);
    uint32_t name = intern(perfetto, track, INTERNED_EVENT_NAMES, slice->name);
    uint32_t category = intern(perfetto, track, INTERNED_CATEGORIES, slice->category);
    bool lasts = slice->start_ns < slice->end_ns;
    if (lasts)
        CHECK_ALLOC(ARRAY_PUSH(&track->open_ends_ns, slice->end_ns));
    size_t event =
        begin_event(perfetto, track, lasts ? EVENT_SLICE_BEGIN : EVENT_INSTANT, slice->start_ns);
    protobuf_number(&perfetto->packets.bytes, EVENT_CATEGORY_IIDS, category);
    protobuf_number(&perfetto->packets.bytes, EVENT_NAME_IID, name);
    return event;
}

static void add_slice(void *file, uint32_t lane, const struct trace_slice *slice)
{
    struct perfetto_file *perfetto = file;
    struct perfetto_track *track = use_track(perfetto, perfetto->lanes.items[lane]);
    struct {
        bool is_given;
        const char *name;
        uint32_t field;
        uint64_t value;
        uint32_t iid;
    } arguments[] = {
        {slice->frame != NOT_MEASURED, "frame", ANNOTATION_UINT, slice->frame},
        {slice->sampled, "sampled", ANNOTATION_BOOL, true},
        {trace_slice_has_sums(slice), "running_us", ANNOTATION_UINT, slice->running_us},
        {trace_slice_has_sums(slice), "blocked_us", ANNOTATION_UINT, slice->blocked_us},
    };
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        if (arguments[i].is_given)
            arguments[i].iid =
                intern(perfetto, track, INTERNED_ANNOTATION_NAMES, arguments[i].name);
    }

    byte_array *bytes = &perfetto->packets.bytes;
    size_t event = begin_slice(perfetto, track, slice);
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        if (!arguments[i].is_given)
            continue;
        size_t annotation = protobuf_begin(bytes, EVENT_ANNOTATIONS);
        protobuf_number(bytes, ANNOTATION_NAME_IID, arguments[i].iid);
        protobuf_number(bytes, arguments[i].field, arguments[i].value);
        protobuf_end(bytes, annotation);
    }
    end_message_and_packet(perfetto, event);
}

static struct perfetto_track *counter_track(struct perfetto_file *perfetto,
                                            const struct trace_counter *counter)
{
    uint32_t number = CHECK_ALLOC(string_set_add(&perfetto->counter_names, counter->name));
    if (number > perfetto->counters.count) {
        CHECK_ALLOC(ARRAY_PUSH(&perfetto->counters, perfetto->tracks.count));
        byte_array *bytes = &perfetto->packets.bytes;
        size_t descriptor = begin_named_track(perfetto, counter->name, PROCESS_UUID);
        size_t fields = protobuf_begin(bytes, TRACK_COUNTER);
        if (counter->unit[0])
            protobuf_string(bytes, TRACK_COUNTER_UNIT_NAME, counter->unit);
        protobuf_end(bytes, fields);
        end_message_and_packet(perfetto, descriptor);
    }
    return use_track(perfetto, perfetto->counters.items[number - 1]);
}

static void add_counter(void *file, const struct trace_counter *counter)
{
    struct perfetto_file *perfetto = file;
    struct perfetto_track *track = counter_track(perfetto, counter);
    size_t event = begin_event(perfetto, track, EVENT_COUNTER, counter->time_ns);
    double value = counter->value;
    if (value >= 0 && value < 0x1p53 && value == floor(value))
        protobuf_number(&perfetto->packets.bytes, EVENT_COUNTER_VALUE, (uint64_t)value);
    else
        protobuf_double(&perfetto->packets.bytes, EVENT_DOUBLE_COUNTER_VALUE, value);
    end_message_and_packet(perfetto, event);
}

static void add_mark(void *file, const struct trace_mark *mark)
{
    static const struct {
        const char *track, *category;
    } kinds[TRACE_MARK_KIND_COUNT] = {
        [TRACE_HITCH] = {"Hitches", "hitch"},
        [TRACE_MARK] = {"Marks", "mark"},
        [TRACE_NOTE] = {"Notes", "note"},
    };
    struct perfetto_file *perfetto = file;
    if (!perfetto->marks[mark->kind]) {
        end_message_and_packet(perfetto,
                               begin_named_track(perfetto, kinds[mark->kind].track, PROCESS_UUID));
        perfetto->marks[mark->kind] = perfetto->tracks.count;
    }
    struct perfetto_track *track = use_track(perfetto, perfetto->marks[mark->kind] - 1);
    uint32_t remark = intern(perfetto, track, INTERNED_ANNOTATION_NAMES, "remark");
    size_t event = begin_slice(perfetto, track,
                               &(struct trace_slice){.name = mark->name,
                                                     .category = kinds[mark->kind].category,
                                                     .start_ns = mark->start_ns,
                                                     .end_ns = mark->end_ns});
    byte_array *bytes = &perfetto->packets.bytes;
    size_t annotation = protobuf_begin(bytes, EVENT_ANNOTATIONS);
    protobuf_number(bytes, ANNOTATION_NAME_IID, remark);
    protobuf_string(bytes, ANNOTATION_STRING, mark->remark);
    protobuf_end(bytes, annotation);
    end_message_and_packet(perfetto, event);
}

static void add_samples(void *file, const struct trace_sample *samples, size_t count)
{
    struct perfetto_file *perfetto = file;
    perf_samples_add(&perfetto->samples, samples, count);
}

static void finish(void *file)
{
    struct perfetto_file *perfetto = file;
    ARRAY_FOR_EACH (track, &perfetto->tracks) {
        end_slices_until(perfetto, track, UINT64_MAX);
        ARRAY_FINISH(&track->open_ends_ns);
        string_set_finish(&track->names);
        string_set_finish(&track->categories);
        string_set_finish(&track->keys);
    }
    perf_samples_finish(&perfetto->samples);
    packets_finish(&perfetto->packets);
    ARRAY_FINISH(&perfetto->tracks);
    ARRAY_FINISH(&perfetto->lanes);
    ARRAY_FINISH(&perfetto->counters);
    string_set_finish(&perfetto->counter_names);
    free(perfetto);
}

const struct trace_format trace_perfetto = {.start = start,
                                            .add_lane = add_lane,
                                            .add_slice = add_slice,
                                            .add_counter = add_counter,
                                            .add_mark = add_mark,
                                            .add_samples = add_samples,
                                            .finish = finish};
