#include "gl_shim/timing/draw_times.h"

#include "runtime/gpu/gpu_sums.h"
#include "runtime/process/log.h"
#include "runtime/process/self_stats.h"

/* Less noise than this in all may be a few unlucky steps. */
#define JUDGED_NOISE_NS (200 * NS_PER_MS)

/* A step is the work between one stamp and the next. */
struct step_cursor {
    const struct gl_timeline *timeline;
    const struct gl_stamp *stamp, *last;
    uint64_t ticks; /* of `stamp` */
    uint64_t ns;    /* of the step that it ends */
    bool ran_early;
};

static bool next_step(struct step_cursor *cursor)
{
    const struct gpu_clock *clock = &cursor->timeline->clock;
    uint64_t from_ticks = cursor->ticks;
    if (cursor->stamp == cursor->last)
        return false;
    cursor->stamp++;
    if (!gl_query_read(cursor->timeline->driver, cursor->stamp->query, &cursor->ticks))
        return false;

    cursor->ns = gpu_clock_elapsed_ns(clock, from_ticks, cursor->ticks);
    uint64_t flush_ns = cursor->stamp->flush_ns ? cursor->stamp->flush_ns : cursor->last->flush_ns;
    uint64_t end_ns = flush_ns ? gpu_clock_time_ns(clock, cursor->ticks) : 0;
    if (end_ns + GL_CLOCK_ERROR_NS < flush_ns)
        cursor->ran_early = true;
    else if (flush_ns)
        cursor->ns = MIN(cursor->ns, subtract_or_zero(end_ns, flush_ns));
    return true;
}

/* The last step is empty, so the shortest is no more than what any flush takes. */
static uint64_t flush_overhead_ns(struct step_cursor cursor)
{
    uint64_t shortest_ns = UINT64_MAX;
    while (next_step(&cursor)) {
        if (cursor.stamp->flush_ns)
            shortest_ns = MIN(shortest_ns, cursor.ns);
    }
    return cursor.stamp == cursor.last ? shortest_ns : 0;
}

static void judge_flushed_draws(const struct gl_timeline *timeline)
{
    log_note("Draws were flushed one by one, because the software renderer works tile by tile. "
             "That slows the program, and overstates each draw by some tens of microseconds.");
    uint64_t noise_ns =
        timeline->controls.ns / MAX(timeline->controls.count, 1) * timeline->flushed_draws.count;
    if (noise_ns > MAX(timeline->flushed_draws.ns / 4, JUDGED_NOISE_NS))
        gpu_sums_distrust_draws("much of what the software renderer's draws took was the flush "
                                "after each, or a wait for a core");
}

uint64_t gl_draw_times_read(struct gl_timeline *timeline, const struct gl_span *span,
                            const struct gl_stamp *stamps, uint64_t first_ticks)
{
    struct step_cursor cursor = {timeline, stamps, &stamps[span->stamp_count - 1], first_ticks};
    bool is_flushed = span->draw_count && stamps[1].flush_ns;
    uint64_t overhead_ns = is_flushed ? flush_overhead_ns(cursor) : 0;
    uint64_t total_ns = 0;
    uint32_t index = 0;
    struct gpu_draw_batch *batch = &timeline->finished_draws;

    while (next_step(&cursor)) {
        const struct gl_stamp *stamp = cursor.stamp;
        uint64_t ns = stamp->flush_ns ? subtract_or_zero(cursor.ns, overhead_ns) : cursor.ns;
        total_ns += ns + stamp->call_ns;
        timeline->controls.count += stamp->is_control;
        timeline->controls.ns += stamp->is_control ? ns : 0;
        if (!stamp->is_draw)
            continue;
        /* The call of a first use is mostly compiling, which says nothing about the program. */
        ns += stamp->is_first_use ? 0 : stamp->call_ns;
        gpu_sums_add_draw(
            batch, (struct gpu_draw){stamp->pipeline, span->label, index++, span->frame, ns});
        timeline->flushed_draws.count += is_flushed;
        timeline->flushed_draws.ns += is_flushed ? ns : 0;
    }
    gpu_sums_flush_draws(batch);
    self_stats_add_drops(DROP_GPU_DRAWS, span->draw_count - index);

    if (is_flushed)
        judge_flushed_draws(timeline);
    if (cursor.ran_early && index)
        gpu_sums_distrust_draws("the software renderer began a pass before it was flushed");
    return total_ns;
}
