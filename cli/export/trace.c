/* Frames, slow calls, zones, GPU work, counters, gaps and marks on the capture's clock. */
#include <inttypes.h>

#include "cli/captures/capture_load.h"
#include "cli/captures/captures.h"
#include "cli/export/export.h"
#include "cli/export/trace_writer.h"
#include "cli/tables/counter_rows.h"
#include "cli/tables/mark_rows.h"
#include "cli/tables/second_rows.h"
#include "cli/ui/format.h"
#include "cli/ui/messages.h"
#include "common/os/file.h"

enum {
    EXACT_SLACK_NS = 50000, /* cycle counts become times by a rate that is itself measured */
    SAMPLED_SLACK_NS = 2000000,
};

enum track_kind {
    TRACK_FRAMES,
    TRACK_THREAD,
    TRACK_QUEUE,
    TRACK_GAPS,
};

struct trace {
    const struct export_request *request;
    struct profile profile;
    struct trace_writer writer;
    size_t slow_calls_seen, zones_seen, frames_seen;
};

static uint64_t track_key(enum track_kind kind, uint32_t number)
{
    return (uint64_t)kind << 32 | number;
}

/* Cuts the slice to the range. */
static void add_slice(struct trace *trace, struct trace_slice slice)
{
    const struct profile_options *range = &trace->profile.options;
    if (slice.start_ns >= range->to_ns ||
        (slice.end_ns <= range->from_ns && slice.start_ns < range->from_ns))
        return;
    slice.start_ns = MAX(slice.start_ns, range->from_ns);
    slice.end_ns = MIN(slice.end_ns, range->to_ns);
    trace_writer_slice(&trace->writer, slice);
}

static void add_thread_slice(struct trace *trace, uint32_t index, struct trace_slice slice)
{
    const struct cpu_thread *thread = &trace->profile.cpu.threads.items[index];
    if (!export_takes_thread(trace->request, thread))
        return;
    slice.track = trace_writer_track(&trace->writer, track_key(TRACK_THREAD, index), thread->tid,
                                     "", thread->name);
    slice.slack_ns = slice.sampled ? SAMPLED_SLACK_NS : EXACT_SLACK_NS;
    add_slice(trace, slice);
}

static void add_new_slow_calls(struct trace *trace)
{
    const struct cpu_profile *cpu = &trace->profile.cpu;
    while (trace->slow_calls_seen < cpu->slow_calls.count) {
        const struct slow_call_record *call = &cpu->slow_calls.items[trace->slow_calls_seen++];
        const struct cpu_command *command = &cpu->commands.items[call->command];
        add_thread_slice(trace, call->thread,
                         (struct trace_slice){.name = command->name,
                                              .category = stage_name(command->stage),
                                              .start_ns = call->start_ns,
                                              .end_ns = call->start_ns + call->duration_ns,
                                              .frame = call->frame,
                                              .sampled = call->sampled});
    }
}

static void add_new_zones(struct trace *trace)
{
    const struct zone_profile *zones = &trace->profile.zones;
    while (trace->zones_seen < zones->long_zones.count) {
        const struct long_zone *run = &zones->long_zones.items[trace->zones_seen++];
        add_thread_slice(trace, run->thread,
                         (struct trace_slice){.name = zones->nodes.items[run->node].name,
                                              .category = "zone",
                                              .start_ns = run->start_ns,
                                              .end_ns = run->start_ns + run->duration_ns,
                                              .frame = run->frame});
    }
}

static void add_new_frames(struct trace *trace, uint32_t track)
{
    while (trace->frames_seen < trace->profile.frames.all.count) {
        const struct frame *frame = &trace->profile.frames.all.items[trace->frames_seen++];
        add_slice(trace, (struct trace_slice){track, "frame", "frame", frame_start_ns(frame),
                                              frame->end_ns, frame->index, EXACT_SLACK_NS});
    }
}

static void add_gpu_spans(struct trace *trace, const struct record *record)
{
    const struct profile *profile = &trace->profile;
    struct gpu_spans_record work;
    if (!record_decode(record, gpu_spans_record_code, &work))
        return;
    const uint64_t *index = map_find(&profile->gpu.queues_by_id, work.queue);
    if (!index)
        return;
    uint32_t track = trace_writer_track(&trace->writer, track_key(TRACK_QUEUE, work.queue), 0,
                                        "GPU: ", profile->gpu.queues.items[*index - 1].info.name);
    for (const struct gpu_span *span = work.spans; span < work.spans + work.span_count; span++)
        add_slice(trace, (struct trace_slice){track, run_info_name(&profile->run, span->label),
                                              gpu_span_kind_name(span->kind), span->start_ns,
                                              span->start_ns + span->duration_ns, work.frame});
}

static void add_frame_counters(struct trace *trace, const struct frame *frame)
{
    const struct profile *profile = &trace->profile;
    struct trace_writer *writer = &trace->writer;
    uint64_t start_ns = MAX(frame_start_ns(frame), profile->options.from_ns);
    double draws = profile->outline.frames.items[frame - profile->frames.all.items].draws;
    trace_writer_counter(writer, "frame ms", start_ns, ms_of(frame->duration_ns));
    trace_writer_counter(writer, "cpu ms", start_ns, ms_of(frame->cpu_ns));
    trace_writer_counter(writer, "gpu ms", start_ns,
                         ms_of(gpu_frame_busy_ns(&profile->gpu, frame->index)));
    trace_writer_counter(writer, "draws", start_ns, if_wrapped(profile, STAGE_DRAW, draws));

    const struct hitch *hitch = hitches_find(&profile->hitches, frame->index);
    if (hitch)
        trace_writer_mark(writer, format_text("hitch: %s", cause_name(hitch->cause)).text, start_ns,
                          hitch->evidence);
}

static void add_rate(struct trace *trace, const struct period *window, const char *what,
                     uint64_t amount)
{
    trace_writer_counter(&trace->writer, format_text("%s/s", what).text, window->start_ns,
                         period_per_second(window, amount));
}

static void add_window_counters(struct trace *trace, size_t index)
{
    struct period window = period_of_window(&trace->profile, index);
    add_rate(trace, &window, "bytes uploaded", window.stages[STAGE_UPLOAD].bytes);
    add_rate(trace, &window, "bytes read back", window.stages[STAGE_READBACK].bytes);
    for (int source = 0; source < SOURCE_SENSORS; source++) {
        struct counter_sums sums = period_counters(&window, source);
        struct counter_rows rows = counter_rows_of(&window, source, &sums);
        for (const struct counter_row *row = rows.items; row < rows.items + rows.count; row++) {
            bool is_level = row->counter.is_level;
            trace_writer_counter(&trace->writer,
                                 format_text("%s%s", row->counter.name, is_level ? "" : "/s").text,
                                 window.start_ns, is_level ? row->value : row->per_second);
        }
        counter_sums_finish(&sums);
    }
    struct sensor_rows sensors = sensor_rows_of(&window);
    for (const struct sensor_row *row = sensors.items; row < sensors.items + sensors.count; row++)
        trace_writer_counter(&trace->writer, row->sensor.name, window.start_ns,
                             spread_mean(&row->readings));
}

/* These wait for the end, since a frame's GPU time comes after the frame. */
static void add_counters(struct trace *trace)
{
    const struct frame_table *frames = &trace->profile.frames;
    struct progress progress;
    progress_init(&progress, "writing", trace->request->output ? frames->count : 0);
    for (size_t i = 0; i < frames->count; i++) {
        add_frame_counters(trace, &frames->all.items[frames->first + i]);
        progress_update(&progress, i);
    }
    progress_finish(&progress);

    second_rows rows = second_rows_of(&trace->profile, trace->profile.cpu.windows.count);
    ARRAY_FOR_EACH (row, &rows) {
        trace_writer_counter(&trace->writer, "frames/s", row->start_ns, row->fps);
        if (!row->gap)
            add_window_counters(trace, row->window);
    }
    ARRAY_FINISH(&rows);
}

/* They have a track of their own, since a viewer draws each counter's last value across them. */
static void add_gaps(struct trace *trace)
{
    ARRAY_FOR_EACH (gap, &trace->profile.outline.gaps.all) {
        uint32_t track =
            trace_writer_track(&trace->writer, track_key(TRACK_GAPS, 0), 0, "", "Gaps");
        add_slice(trace, (struct trace_slice){track, gap_reason_words(gap->reason), "gap",
                                              gap->start_ns, gap->end_ns, NOT_MEASURED});
    }
}

static void add_marks(struct trace *trace)
{
    mark_rows rows = mark_rows_of(&trace->profile);
    ARRAY_FOR_EACH (row, &rows) {
        char bytes[CAPTURE_MAX_STRING_SIZE];
        struct text name = TEXT_IN(bytes);
        text_append(&name, "mark %zu%s%s", row->number, row->mark->text[0] ? ": " : "",
                    row->mark->text);
        trace_writer_mark(&trace->writer, bytes, row->mark->time_ns,
                          mark_row_sentences(&trace->profile, row).text);
    }
    ARRAY_FINISH(&rows);
}

static bool would_replace_a_file(const struct export_request *request)
{
    return request->output && os_file_status_of(request->output).size > 0 &&
           !capture_is_standard_input(request->capture) &&
           is_capture(capture_or_newest(request->capture));
}

/* The trace is written while the capture is read, so what would fail is found in a pass before. */
static void check_capture(const struct export_request *request)
{
    struct profile profile;
    capture_load(&profile, request->capture, &request->options);
    export_check_thread(request, &profile.cpu);
    profile_finish(&profile);
}

void export_trace(const struct export_request *request)
{
    if (request->filter.stalls)
        usage_error("export", "--stalls does not apply to a trace, which marks each hitch");
    if (request->filter.thread || would_replace_a_file(request))
        check_capture(request);
    struct trace trace = {request};
    struct capture_walk walk;
    capture_walk_init(&walk, &trace.profile, request->capture, &request->options);

    /* The first record names the program. */
    bool has_more = capture_walk_next(&walk);
    FILE *out = output_open(request->output);
    trace_writer_init(&trace.writer, out, run_info_program(&trace.profile.run),
                      trace.profile.run.process.pid);
    uint32_t frames = trace_writer_track(&trace.writer, TRACK_FRAMES, 0, "", "Frames");
    for (; has_more; has_more = capture_walk_next(&walk)) {
        add_new_frames(&trace, frames);
        add_new_slow_calls(&trace);
        add_new_zones(&trace);
        if (walk.record.kind == RECORD_GPU_SPANS)
            add_gpu_spans(&trace, &walk.record);
    }
    add_gaps(&trace);
    add_marks(&trace);
    add_counters(&trace);
    uint64_t left_out = trace_writer_finish(&trace.writer);
    output_close(request->output, out);

    export_tell_warnings(&trace.profile);
    if (left_out)
        tell("%" PRIu64 " slices overlap too many others to be shown, and were left out", left_out);
    profile_finish(&trace.profile);
}
