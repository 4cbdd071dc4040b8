/* Prints the single frames, surfaces, slow calls and GPU spans of a capture, with tabs between. */
#include <inttypes.h>
#include <stdio.h>

#include "common/capture/reader.h"
#include "common/capture/records_cpu.h"
#include "common/capture/records_gpu.h"
#include "common/capture/records_run.h"

static bool print_spans(const struct record *record)
{
    static struct gpu_spans_record work;
    if (!record_decode(record, gpu_spans_record_code, &work))
        return false;
    for (const struct gpu_span *span = work.spans; span < work.spans + work.span_count; span++) {
        printf("span\t%u\t%u\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\n", span->label,
               work.queue, work.frame, work.submit_ns, span->start_ns, span->duration_ns);
    }
    return true;
}

static bool print_record(const struct record *record)
{
    struct process_record process;
    struct name_record name;
    struct command_record command;
    struct frame_record frame;
    struct thread_frame_record part;
    struct frame_work_record work;
    struct surface_record surface;
    struct display_record display;
    struct slow_call_record call;
    struct gpu_queue_record queue;

    switch (record->kind) {
    case RECORD_PROCESS:
        return record_decode(record, process_record_code, &process) &&
               printf("start\t%" PRIu64 "\n", process.start_monotonic_ns) > 0;
    case RECORD_NAME:
        return record_decode(record, name_record_code, &name) &&
               printf("name\t%u\t%s\n", name.id, name.text) > 0;
    case RECORD_COMMAND:
        return record_decode(record, command_record_code, &command) &&
               printf("command\t%u\t%s\n", command.id, command.name) > 0;
    case RECORD_FRAME:
        return record_decode(record, frame_record_code, &frame) &&
               printf("frame\t%" PRIu64 "\t%" PRIu64 "\n", frame.index, frame.end_ns) > 0;
    case RECORD_THREAD_FRAME:
        return record_decode(record, thread_frame_record_code, &part) &&
               printf("called\t%" PRIu64 "\n",
                      draws_of(part.stages[STAGE_DRAW].count, part.stages[STAGE_DRAW].bytes)) > 0;
    case RECORD_FRAME_WORK:
        return record_decode(record, frame_work_record_code, &work) &&
               printf("work\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\n", work.draws,
                      work.upload_bytes, work.readback_bytes) > 0;
    case RECORD_SURFACE:
        return record_decode(record, surface_record_code, &surface) &&
               printf("surface\t%u\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\n",
                      surface.id, surface.width, surface.height, surface.presents,
                      surface.frames) > 0;
    case RECORD_DISPLAY:
        return record_decode(record, display_record_code, &display) &&
               printf("display\t%u\t%u\t%" PRIu64 "\n", display.mode, display.interval,
                      display.refresh_ns) > 0;
    case RECORD_SLOW_CALL:
        return record_decode(record, slow_call_record_code, &call) &&
               printf("call\t%u\t%" PRIu64 "\n", call.command, call.duration_ns) > 0;
    case RECORD_GPU_QUEUE:
        return record_decode(record, gpu_queue_record_code, &queue) &&
               printf("queue\t%u\t%d\t%d\n", queue.id, queue.timed, queue.calibrated) > 0;
    case RECORD_GPU_SPANS:
        return print_spans(record);
    default:
        return true;
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s CAPTURE\n", argv[0]);
        return 2;
    }
    struct capture_reader reader;
    enum capture_status status = capture_reader_open(&reader, argv[1]);
    if (status == CAPTURE_OK) {
        struct record record;
        while (status == CAPTURE_OK) {
            status = capture_reader_next(&reader, &record);
            if (status == CAPTURE_OK && !print_record(&record))
                status = CAPTURE_DAMAGED;
        }
        capture_reader_close(&reader);
    }
    if (status == CAPTURE_NO_MORE)
        return 0;
    fprintf(stderr, "%s %s\n", argv[1], capture_status_text(status));
    return 1;
}
