/* One walk over a capture, which puts all that it holds on one clock, for either trace format. */
#include <inttypes.h>

#include "cli/captures/capture_load.h"
#include "cli/export/export.h"
#include "cli/export/trace/counter_tracks.h"
#include "cli/export/trace/thread_tracks.h"
#include "cli/tables/mark_rows.h"
#include "cli/ui/format.h"
#include "cli/ui/messages.h"
#include "cli/ui/terminal.h"
#include "common/util/checked_alloc.h"

struct trace {
    struct profile profile;
    struct trace_writer writer;
    struct thread_tracks threads;
    uint32_t frame_track;
    ARRAY(uint32_t) queue_tracks; /* by the queue's index; plus one, or 0 */
    size_t frames_seen;
};

static void add_slice(struct trace *trace, struct trace_slice slice)
{
    if (trace_slice_cut(&slice, trace->profile.options.from_ns, trace->profile.options.to_ns))
        trace_writer_slice(&trace->writer, slice);
}

static void add_new_frames(struct trace *trace)
{
    while (trace->frames_seen < trace->profile.frames.all.count) {
        const struct frame *frame = &trace->profile.frames.all.items[trace->frames_seen++];
        add_slice(trace,
                  (struct trace_slice){trace->frame_track, "frame", "frame", frame_start_ns(frame),
                                       frame->end_ns, frame->index, TRACE_EXACT_SLACK_NS});
    }
}

static uint32_t queue_track(struct trace *trace, size_t index)
{
    uint32_t *number = CHECK_ALLOC(ARRAY_AT(&trace->queue_tracks, index));
    if (!*number) {
        char bytes[CAPTURE_MAX_STRING_SIZE];
        struct text name = TEXT_IN(bytes);
        text_append(&name, "GPU: %s", trace->profile.gpu.queues.items[index].info.name);
        *number = trace_writer_track(&trace->writer, bytes) + 1;
    }
    return *number - 1;
}

static void add_gpu_spans(struct trace *trace, const struct record *record)
{
    const struct profile *profile = &trace->profile;
    struct gpu_spans_record work;
    if (!record_decode(record, gpu_spans_record_code, &work))
        return;
    const uint64_t *number = map_find(&profile->gpu.queues_by_id, work.queue);
    if (!number)
        return;
    uint32_t track = queue_track(trace, (size_t)*number - 1);
    for (const struct gpu_span *span = work.spans; span < work.spans + work.span_count; span++)
        add_slice(trace, (struct trace_slice){track, run_info_name(&profile->run, span->label),
                                              gpu_span_kind_name(span->kind), span->start_ns,
                                              span->start_ns + span->duration_ns, work.frame});
}

/* They have a track of their own, since a viewer draws each counter's last value across them. */
static void add_gaps(struct trace *trace)
{
    if (!profile_has_gaps(&trace->profile))
        return;
    uint32_t track = trace_writer_track(&trace->writer, "Gaps");
    ARRAY_FOR_EACH (gap, &trace->profile.outline.gaps.all)
        add_slice(trace, (struct trace_slice){track, gap_reason_words(gap->reason), "gap",
                                              gap->start_ns, gap->end_ns, NOT_MEASURED});
}

static void add_hitches(struct trace *trace)
{
    ARRAY_FOR_EACH (hitch, &trace->profile.hitches.all) {
        uint64_t length_ns = whole_number_of(hitch->ms * NS_PER_MS + 0.5);
        struct time_span span = profile_clip(
            &trace->profile,
            (struct time_span){subtract_or_zero(hitch->end_ns, length_ns), hitch->end_ns});
        struct formatted name = format_text("hitch: %s", cause_name(hitch->cause));
        trace_writer_mark(&trace->writer,
                          (struct trace_mark){TRACE_HITCH, name.text, hitch->evidence,
                                              span.start_ns, span.end_ns});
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
        text_make_utf8(bytes);
        trace_writer_mark(&trace->writer,
                          (struct trace_mark){TRACE_MARK, bytes,
                                              mark_row_sentences(&trace->profile, row).text,
                                              row->mark->time_ns, row->mark->time_ns});
    }
    ARRAY_FINISH(&rows);
}

static void add_note(struct trace *trace, const char *name, const char *text)
{
    uint64_t time_ns = trace->profile.start_ns;
    trace_writer_mark(&trace->writer,
                      (struct trace_mark){TRACE_NOTE, name, text, time_ns, time_ns});
}

static void add_own_warnings(struct trace *trace, bool has_estimated_counters)
{
    struct string_set *warnings = &trace->profile.warnings;
    if (has_estimated_counters)
        warnings_add(warnings, "Some of the GPU's counters were read in only a part of the passes, "
                               "so their tracks are estimates.");
    if (trace->threads.samples_left_out)
        warnings_add(warnings,
                     "%" PRIu64 " samples were left out: they claim more running time than a "
                     "capture of this size can hold.",
                     trace->threads.samples_left_out);
}

/* Whoever is sent the file has not seen what the command printed. */
static void add_notes(struct trace *trace)
{
    ARRAY_FOR_EACH (warning, &trace->profile.warnings.strings)
        add_note(trace, "warning", *warning);
    if (trace->threads.samples_written == 0)
        return;
    char bytes[256];
    struct text text = TEXT_IN(bytes);
    text_append(&text,
                "Each stack sample stands for %g ms of running, whatever the rate at which the "
                "thread was sampled. Waits are slices, and are not in flame graphs.",
                (double)trace->threads.sample_us / 1000);
    add_note(trace, "samples", bytes);
}

static void write_trace(const struct export_request *request, const struct trace_format *format)
{
    struct trace trace = {0};
    const struct profile *profile = &trace.profile;
    trace.threads = (struct thread_tracks){profile, &request->filter, &trace.writer};
    struct capture_walk walk;
    capture_walk_init(&walk, &trace.profile, request->capture, &request->options);

    /* The first record names the program. */
    bool has_more = capture_walk_next(&walk);
    if (has_more)
        thread_list_scan(&trace.threads.list, &walk.reader, walk.record.offset);
    thread_tracks_check_filter(&trace.threads);
    FILE *out = output_open(request->output);
    trace_writer_init(&trace.writer, format, out,
                      &(struct trace_process){run_info_program(&profile->run),
                                              profile->run.process.pid,
                                              samples_tree(profile->samples)});
    trace.frame_track = trace_writer_track(&trace.writer, "Frames");
    thread_tracks_start(&trace.threads);
    for (; has_more; has_more = capture_walk_next(&walk)) {
        add_new_frames(&trace);
        thread_tracks_add(&trace.threads, &walk.record);
        if (walk.record.kind == RECORD_GPU_SPANS)
            add_gpu_spans(&trace, &walk.record);
    }
    thread_tracks_flush(&trace.threads);
    add_gaps(&trace);
    add_marks(&trace);
    add_hitches(&trace);
    bool has_estimates = counter_tracks_write(&trace.writer, profile, request->output != NULL);
    add_own_warnings(&trace, has_estimates);
    add_notes(&trace);
    uint64_t left_out = trace_writer_finish(&trace.writer);
    output_close(request->output, out);

    export_tell_warnings(profile);
    if (left_out)
        tell("%" PRIu64 " slices overlap too many others to be shown, and were left out", left_out);
    thread_tracks_finish(&trace.threads);
    ARRAY_FINISH(&trace.queue_tracks);
    profile_finish(&trace.profile);
}

static void refuse_stalls(const struct export_request *request)
{
    if (request->filter.stalls)
        usage_error("export", "--stalls does not apply to a trace, which marks each hitch");
}

void export_trace(const struct export_request *request)
{
    refuse_stalls(request);
    write_trace(request, &trace_json);
}

void export_perfetto(const struct export_request *request)
{
    refuse_stalls(request);
    if (!request->output && terminal_is_interactive(stdout))
        usage_error("export", "perfetto is a binary format; name a file, as in -o run.pftrace");
    write_trace(request, &trace_perfetto);
}
