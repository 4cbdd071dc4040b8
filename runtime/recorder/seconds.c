#include "runtime/recorder/seconds.h"

#include "common/capture/records_flight.h"
#include "runtime/live/live_stats.h"
#include "runtime/process/controls.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"

void seconds_record(uint64_t now_ns, bool last)
{
    static uint64_t start_ns;
    static bool was_paused;
    /* A pause cuts a second short, and the next begins with the slice after the pause. */
    bool is_paused = controls_is_paused();
    bool is_due = last || is_paused || was_paused || now_ns / NS_PER_S > start_ns / NS_PER_S;
    if (process_settings()->keep_s == 0 || !is_due)
        return;

    struct window_totals totals = live_stats_end_second();
    struct second_record record = {
        .end_ns = now_ns,
        .duration_ns = now_ns - start_ns,
        .frames = (uint32_t)totals.frame_count,
        .hitches = (uint32_t)totals.hitch_count,
        .longest_frame_ns = totals.longest_frame_ns,
        .cpu_ns = totals.cpu_count ? totals.cpu_ns / totals.cpu_count : NOT_MEASURED,
        .gpu_ns = totals.gpu_span_count && totals.frame_count ? totals.gpu_ns / totals.frame_count
                                                              : NOT_MEASURED,
    };
    if (!was_paused)
        record_queue_send_definition(RECORD_SECOND, second_record_code, &record);
    was_paused = is_paused;
    start_ns = now_ns;
}
