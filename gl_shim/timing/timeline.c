#include "gl_shim/timing/timeline.h"

#include <string.h>

#include "common/util/text.h"
#include "gl_shim/timing/result_reader.h"
#include "gl_shim/timing/statistics.h"
#include "runtime/gpu/gpu_spans.h"
#include "runtime/gpu/gpu_sums.h"
#include "runtime/process/clock.h"
#include "runtime/process/frame_counter.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/self_stats.h"
#include "runtime/recorder/recorder.h"
#include "runtime/recorder/ticker.h"
#include "runtime/sensors/sensors.h"

enum {
    SPAN_STAMP_LIMIT = 16384,
    /* Three frames of 50,000 draws. Spans may go beyond it by their own limit. */
    DRAW_STAMP_LIMIT = 155000,
    /* Flushing more draws than this, one by one, would slow a software renderer beyond use. */
    DRAW_FLUSH_LIMIT = 2048,
    /* Empty steps among those show how much of a draw's time is the flush, or a wait for a core. */
    CONTROL_EVERY_STAMPS = 8,
    /* A program that never flushes has its results read after this many spans. */
    POLL_EVERY_SPANS = 512,
};

/* Of all contexts. Only their own threads can read results, and at exit none does. */
static _Atomic uint64_t spans_in_flight, draws_in_flight;

static void drop_work_in_flight(bool is_last_round)
{
    if (!is_last_round)
        return;
    self_stats_add_drops(DROP_GPU_SPANS,
                         atomic_load_explicit(&spans_in_flight, memory_order_relaxed));
    self_stats_add_drops(DROP_GPU_DRAWS,
                         atomic_load_explicit(&draws_in_flight, memory_order_relaxed));
}

static void say_untimed(const struct gl_driver *driver)
{
    static atomic_bool said;
    if (!atomic_exchange_explicit(&said, true, memory_order_relaxed))
        log_problem("a GL context on %s has no usable timestamp queries, so its GPU time is not "
                    "measured",
                    driver->renderer[0] ? driver->renderer : "an unknown renderer");
}

static void start_timing(struct gl_timeline *timeline)
{
    ticker_set_poller(API_GL, drop_work_in_flight);
    gpu_clock_init(&timeline->clock, 1, timeline->driver->timer_bits);
    /* What happened before the first stamp spoils nothing. */
    gl_result_reader_read_disjoint(timeline);
    timeline->per_draw = process_settings()->gpu == GPU_DRAW;
    if (timeline->driver->tiled)
        log_note(
            "This GPU works tile by tile, and a timestamp can make it store its tiles or wait. "
            "So GL passes end only where the framebuffer changes or the program flushes, and "
            "hold the uploads, copies and debug groups within them. Compare the frame rate "
            "with --gpu off to see what the remaining timestamps cost.");
    if (timeline->per_draw && timeline->driver->tiled)
        gpu_sums_distrust_draws("this GPU runs all draws of a pass together, tile by tile");
    if (process_settings()->counters)
        gl_statistics_start(timeline);
    if (counters_are_wanted())
        gl_hardware_counters_start(&timeline->hardware, timeline->driver);
}

static void start(struct gl_timeline *timeline)
{
    static atomic_uint context_count;
    const struct gl_driver *driver = timeline->driver;

    /* Not every command that opens a span has a stage that starts the recording. */
    recorder_start();
    bool wanted = process_settings()->gpu != GPU_OFF && recording_is_running();
    bool timed = wanted && driver->timer_bits;
    if (wanted && !timed)
        say_untimed(driver);

    char name[32];
    text_print(name, sizeof name, "%s context %u", driver->es ? "GLES" : "GL",
               atomic_fetch_add_explicit(&context_count, 1, memory_order_relaxed) + 1);
    timeline->queue = gpu_queue_announce((struct gpu_queue_record){
        .api = API_GL,
        .name = name,
        .device = driver->renderer,
        .software = driver->software,
        .timed = timed,
        .calibrated = timed && driver->tells_time,
    });
    if (!driver->software)
        sensors_name_gpu(gl_renderer_vendor(driver->renderer), 0);
    if (process_settings()->shader_stats)
        log_problem("No shader statistics for OpenGL, which has no way to ask for them.");
    if (!timed && counters_are_wanted())
        log_problem(
            "Counters are off: they belong to passes, and this GL context's are not timed.");
    timeline->state = timed ? GL_TIMELINE_ON : GL_TIMELINE_OFF;
    if (timed)
        start_timing(timeline);
}

static bool add_stamp(struct gl_timeline *timeline, struct gl_stamp stamp, size_t limit)
{
    const struct gl_driver *driver = timeline->driver;
    if (timeline->open.spoiled || !ARRAY_RESERVE(&timeline->stamps, timeline->stamps.count + 1))
        return false;
    stamp.query = gl_query_pool_take(&timeline->pool, driver, GL_QUERY_KIND_STAMP, limit);
    if (!stamp.query)
        return false;

    driver->calls.QueryCounter(stamp.query, GL_TIMESTAMP);
    stamp.call_ns = timeline->call_ns;
    timeline->call_ns = 0;
    timeline->stamps.items[timeline->stamps.count++] = stamp;
    timeline->open.stamp_count++;
    return true;
}

size_t gl_timeline_stamp_limit(const struct gl_timeline *timeline)
{
    return SPAN_STAMP_LIMIT + (timeline->per_draw ? DRAW_STAMP_LIMIT : 0);
}

static void add_span_stamp(struct gl_timeline *timeline, uint64_t now_ns)
{
    struct gl_stamp stamp = {.flush_ns = timeline->driver->software ? now_ns : 0};
    if (!add_stamp(timeline, stamp, gl_timeline_stamp_limit(timeline)))
        timeline->open.spoiled = true;
    /* The flush is not our cost: it does work that the driver would do later. */
    timeline->cost_ns += clock_now_ns() - now_ns;
    if (stamp.flush_ns)
        timeline->driver->calls.Flush();
}

static bool may_flush_draw(struct gl_timeline *timeline)
{
    if (timeline->draw_flushes < DRAW_FLUSH_LIMIT && ++timeline->draw_flushes == DRAW_FLUSH_LIMIT)
        gpu_sums_distrust_draws("the software renderer works tile by tile, and a frame has too "
                                "many draws to flush each one");
    return timeline->draw_flushes < DRAW_FLUSH_LIMIT;
}

void gl_timeline_step(struct gl_timeline *timeline, struct gl_stamp step, bool many_tiles)
{
    struct gl_span *span = &timeline->open;
    if (many_tiles && may_flush_draw(timeline))
        step.flush_ns = clock_now_ns();
    /* After one miss, a later stamp would charge its draw with the one that was missed. */
    span->out_of_draw_stamps =
        span->out_of_draw_stamps || !add_stamp(timeline, step, DRAW_STAMP_LIMIT);
    if (span->out_of_draw_stamps)
        span->missed_draws += step.is_draw;
    else
        span->draw_count += step.is_draw;
    if (!step.flush_ns || span->out_of_draw_stamps)
        return;

    timeline->driver->calls.Flush();
    if (span->stamp_count % CONTROL_EVERY_STAMPS == 0 &&
        add_stamp(timeline, (struct gl_stamp){.is_control = true, .flush_ns = clock_now_ns()},
                  DRAW_STAMP_LIMIT))
        timeline->driver->calls.Flush();
}

bool gl_timeline_begin(struct gl_timeline *timeline)
{
    if (timeline->state == GL_TIMELINE_NEW)
        start(timeline);
    if (timeline->state != GL_TIMELINE_ON)
        return false;

    uint64_t now_ns = clock_now_ns();
    timeline->open = (struct gl_span){
        .begin_ns = now_ns,
        .spoiled = !ARRAY_RESERVE(&timeline->spans, timeline->spans.count + 1),
        .follows_wait = timeline->has_wait,
    };
    timeline->has_wait = false;
    timeline->call_ns = 0;
    add_span_stamp(timeline, now_ns);
    return true;
}

void gl_span_drop(const struct gl_span *span)
{
    self_stats_add_drops(DROP_GPU_SPANS, !span->is_own);
    self_stats_add_drops(DROP_GPU_DRAWS, span->draw_count);
}

void gl_timeline_end(struct gl_timeline *timeline, enum gpu_span_kind kind, uint32_t label)
{
    uint64_t now_ns = clock_now_ns();
    gl_statistics_end(timeline);
    gl_hardware_counters_end(&timeline->hardware, &timeline->open.monitor);
    add_span_stamp(timeline, now_ns);

    struct gl_span *span = &timeline->open;
    span->kind = kind;
    span->label = label;
    span->frame = frame_counter_current();
    span->end_ns = now_ns;
    span->submit_ns = timeline->driver->software ? now_ns : 0;
    if (span->stamp_count) {
        timeline->spans.items[timeline->spans.count++] = *span;
        atomic_fetch_add_explicit(&spans_in_flight, !span->is_own, memory_order_relaxed);
        atomic_fetch_add_explicit(&draws_in_flight, span->draw_count, memory_order_relaxed);
    } else {
        /* Its time must not pass for what lies between its neighbours. */
        timeline->has_wait = true;
        gl_span_drop(span);
    }
    self_stats_add_drops(DROP_GPU_DRAWS, span->missed_draws);
    *span = (struct gl_span){0};

    if (timeline->spans.count % POLL_EVERY_SPANS == 0)
        gl_result_reader_poll_sometimes(timeline);
}

void gl_timeline_submit(struct gl_timeline *timeline, bool must_flush)
{
    if (timeline->draw_flushes < DRAW_FLUSH_LIMIT)
        timeline->draw_flushes = 0;
    struct gl_span *spans = timeline->spans.items;
    uint64_t now_ns = timeline->spans.count ? clock_now_ns() : 0;
    for (size_t i = timeline->spans.count; i > 0 && !spans[i - 1].submit_ns; i--)
        spans[i - 1].submit_ns = now_ns;
    for (size_t i = timeline->spans.count; must_flush && i > 0 && !spans[i - 1].flush_ns; i--)
        spans[i - 1].flush_ns = now_ns;
}

static void forget_query(struct gl_span *span, struct gl_stamp *stamps, GLuint query)
{
    for (uint32_t i = 0; i < span->stamp_count; i++) {
        if (stamps[i].query == query) {
            stamps[i].query = 0;
            span->spoiled = true;
        }
    }
    for (int i = 0; i < STATISTIC_COUNT; i++) {
        if (span->counters[i] == query)
            span->counters[i] = 0;
    }
}

void gl_timeline_give_up(struct gl_timeline *timeline, GLuint query)
{
    if (!gl_query_pool_give_up(&timeline->pool, timeline->driver, query))
        return;
    struct gl_stamp *stamps = timeline->stamps.items;
    ARRAY_FOR_EACH (span, &timeline->spans) {
        forget_query(span, stamps, query);
        stamps += span->stamp_count;
    }
    forget_query(&timeline->open, stamps, query);
}

void gl_timeline_retire(struct gl_timeline *timeline, size_t span_count)
{
    if (span_count == 0)
        return;
    size_t stamp_count = 0, draw_count = 0, own_count = 0;
    for (size_t i = 0; i < span_count; i++) {
        const struct gl_span *span = &timeline->spans.items[i];
        stamp_count += span->stamp_count;
        draw_count += span->draw_count;
        own_count += span->is_own;
        gl_hardware_counters_release(&timeline->hardware, &span->monitor);
        for (int counter = 0; counter < STATISTIC_COUNT; counter++)
            gl_query_pool_return(&timeline->pool, GL_QUERY_KIND_FIRST_COUNTER + counter,
                                 span->counters[counter]);
    }
    for (size_t i = 0; i < stamp_count; i++)
        gl_query_pool_return(&timeline->pool, GL_QUERY_KIND_STAMP, timeline->stamps.items[i].query);

    timeline->spans.count -= span_count;
    memmove(timeline->spans.items, timeline->spans.items + span_count,
            timeline->spans.count * sizeof(struct gl_span));
    timeline->stamps.count -= stamp_count;
    memmove(timeline->stamps.items, timeline->stamps.items + stamp_count,
            timeline->stamps.count * sizeof(struct gl_stamp));
    atomic_fetch_sub_explicit(&spans_in_flight, span_count - own_count, memory_order_relaxed);
    atomic_fetch_sub_explicit(&draws_in_flight, draw_count, memory_order_relaxed);
}

static void drop_all(struct gl_timeline *timeline)
{
    ARRAY_FOR_EACH (span, &timeline->spans) {
        gl_span_drop(span);
        self_stats_add_drops(DROP_GPU_COUNTERS, span->has_counters || span->monitor.is_wanted);
    }
    gl_timeline_retire(timeline, timeline->spans.count);
}

void gl_timeline_stop(struct gl_timeline *timeline)
{
    gl_result_reader_poll(timeline);
    drop_all(timeline);
    gl_hardware_counters_stop(&timeline->hardware);
    gl_query_pool_delete_all(&timeline->pool, timeline->driver);
    timeline->state = GL_TIMELINE_OFF;
}

void gl_timeline_finish(struct gl_timeline *timeline)
{
    drop_all(timeline);
    if (timeline->open.stamp_count)
        gl_span_drop(&timeline->open);
    gl_hardware_counters_finish(&timeline->hardware);
    gl_query_pool_finish(&timeline->pool);
    ARRAY_FINISH(&timeline->spans);
    ARRAY_FINISH(&timeline->stamps);
}
