/*
 * Prints what the panel said while a capture was made: `limit WORDS` at each of its updates, and
 * `hitch FRAME CAUSE` for the last hitch. Fake drivers have no pixels to read that from.
 */
#include <inttypes.h>
#include <stdio.h>

#include "common/capture/reader.h"
#include "runtime/hud/figures.h"

#define REFRESH_NS (200 * NS_PER_MS)
#define STALL_NS (50 * NS_PER_MS)

static void print_figures(void)
{
    static struct recent recent;
    static struct figures figures;
    live_stats_copy_recent(&recent);
    figures_compute(&figures, &recent, STALL_NS, true);
    printf("limit %s\n", frame_limit_words(figures.limit));
    if (figures.hitch.cause)
        printf("hitch %" PRIu64 " %s\n", figures.hitch.frame, figures.hitch.cause);
}

int main(int argc, char **argv)
{
    static union {
        struct thread_frame_record thread;
        struct frame_record frame;
        struct gpu_spans_record spans;
        struct display_record display;
    } as;
    struct capture_reader reader;
    if (argc != 2 || capture_reader_open(&reader, argv[1]) != CAPTURE_OK)
        return 2;
    uint64_t frame = 0, due_ns = 0;
    for (struct record record; capture_reader_next(&reader, &record) == CAPTURE_OK;) {
        if (record.kind == RECORD_THREAD_FRAME &&
            record_decode(&record, thread_frame_record_code, &as)) {
            live_stats_add_thread_frame(frame, &as.thread);
        } else if (record.kind == RECORD_GPU_SPANS &&
                   record_decode(&record, gpu_spans_record_code, &as)) {
            live_stats_add_gpu(&as.spans);
        } else if (record.kind == RECORD_DISPLAY &&
                   record_decode(&record, display_record_code, &as)) {
            bool is_known =
                as.display.mode == PRESENT_MODE_FIFO && as.display.refresh_ns != NOT_MEASURED;
            live_stats_set_refresh(is_known ? as.display.refresh_ns * as.display.interval : 0);
        } else if (record.kind == RECORD_FRAME && record_decode(&record, frame_record_code, &as)) {
            live_stats_add_frame(&as.frame);
            frame = as.frame.index + 1;
            if (as.frame.end_ns >= due_ns) {
                print_figures();
                due_ns = as.frame.end_ns + REFRESH_NS;
            }
        }
    }
    print_figures();
    capture_reader_close(&reader);
    return 0;
}
