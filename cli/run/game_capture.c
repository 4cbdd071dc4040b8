#include "cli/run/game_capture.h"

#include "common/capture/reader.h"
#include "common/capture/records_cpu.h"

/* Enough for a short game after a launcher, but not for a browser that a game has opened. */
enum {
    TAKEOVER_WEIGHT = 100
};

/*
 * Most of it must lie after the program's end, since a game's own helper may outlive it a little.
 * What follows a failure is rather a crash reporter.
 */
static bool took_over(const struct found_capture *capture, struct child_end end)
{
    struct capture_origin origin;
    int64_t end_ns = (int64_t)end.unix_ns;
    return end.status == 0 && capture_read_origin(capture->path, &origin) &&
           capture->status.modified_ns - end_ns > end_ns - (int64_t)origin.start_unix_ns;
}

/* Frames count too, because --flight sees no draws. */
static uint64_t count_frames_and_draws(const char *path)
{
    struct capture_reader reader;
    if (capture_reader_open(&reader, path) != CAPTURE_OK)
        return 0;
    uint64_t count = 0;
    struct thread_frame_record part;
    for (struct record record; capture_reader_next(&reader, &record) == CAPTURE_OK;) {
        if (record.kind == RECORD_FRAME)
            count++;
        else if (record.kind == RECORD_THREAD_FRAME &&
                 record_decode(&record, thread_frame_record_code, &part))
            count += draws_of(part.stages[STAGE_DRAW].count, part.stages[STAGE_DRAW].bytes);
    }
    capture_reader_close(&reader);
    return count;
}

const struct found_capture *game_capture_among(const capture_list *captures, struct child_end end)
{
    const struct found_capture *game = captures->items;
    if (captures->count == 1)
        return game;
    uint64_t best = 0;
    ARRAY_FOR_EACH (capture, captures) {
        uint64_t weight =
            count_frames_and_draws(capture->path) * (took_over(capture, end) ? TAKEOVER_WEIGHT : 1);
        if (weight > best) {
            best = weight;
            game = capture;
        }
    }
    return game;
}
