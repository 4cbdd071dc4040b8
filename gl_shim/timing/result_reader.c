#include "gl_shim/timing/result_reader.h"

#include "common/os/thread.h"
#include "gl_shim/timing/draw_times.h"
#include "gl_shim/timing/statistics.h"
#include "runtime/gpu/gpu_spans.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"
#include "runtime/process/names.h"
#include "runtime/process/self_stats.h"

#define POLL_INTERVAL_NS (4 * NS_PER_MS)
/* Less is the stamps themselves. */
#define SHORTEST_BETWEEN_NS NS_PER_US
#define COUNTERS_PATIENCE_NS (2 * NS_PER_S)
#define DRAIN_TIMEOUT_NS (50 * NS_PER_MS)

bool gl_result_reader_read_disjoint(struct gl_timeline *timeline)
{
    bool disjoint = timeline->driver->calls.EXT_disjoint_timer_query &&
                    gl_driver_integer(timeline->driver, GL_GPU_DISJOINT_EXT);
    timeline->disjoint_for_program |= disjoint;
    disjoint |= timeline->disjoint_for_us;
    timeline->disjoint_for_us = false;
    return disjoint;
}

/* Timestamps become available in order, so a span's last one speaks for the others. */
static size_t count_finished(struct gl_timeline *timeline, size_t most)
{
    size_t count = 0;
    const struct gl_stamp *stamps = timeline->stamps.items;
    for (; count < most; count++) {
        struct gl_span *span = &timeline->spans.items[count];
        stamps += span->stamp_count;
        if (!span->spoiled && (!gl_query_is_available(timeline->driver, stamps[-1].query) ||
                               !gl_statistics_are_available(timeline, span)))
            break;
        if (gl_hardware_counters_fetch(&timeline->hardware, &span->monitor))
            continue;
        if (clock_now_ns() < span->end_ns + COUNTERS_PATIENCE_NS)
            break;
        gl_hardware_counters_abandon(&timeline->hardware, &span->monitor);
    }
    return count;
}

static void spoil_all_in_flight(struct gl_timeline *timeline)
{
    ARRAY_FOR_EACH (span, &timeline->spans)
        span->spoiled = true;
    if (timeline->open.stamp_count)
        timeline->open.spoiled = true;
    gpu_clock_reset(&timeline->clock);
    log_note("The GPU's clock was disturbed, as by a change of power state. The GL work that was "
             "in flight then is not timed.");
}

static void calibrate(struct gl_timeline *timeline)
{
    uint64_t before_ns = clock_now_ns();
    if (!timeline->driver->tells_time || !gpu_clock_wants_calibration(&timeline->clock, before_ns))
        return;
    GLint64 ticks = 0;
    timeline->driver->calls.GetInteger64v(GL_TIMESTAMP, &ticks);
    if (ticks)
        gpu_clock_calibrate(&timeline->clock, (uint64_t)ticks, before_ns, clock_now_ns());
}

static bool read_span(struct gl_timeline *timeline, const struct gl_span *span,
                      const struct gl_stamp *stamps, uint64_t finished_ns, struct gpu_span *result)
{
    uint64_t first_ticks, last_ticks;
    if (span->spoiled || !gl_query_read(timeline->driver, stamps->query, &first_ticks) ||
        !gl_query_read(timeline->driver, stamps[span->stamp_count - 1].query, &last_ticks))
        return false;

    struct gpu_clock *clock = &timeline->clock;
    gpu_clock_bound(clock, first_ticks, last_ticks, span->begin_ns, finished_ns);
    uint64_t elapsed_ns = gpu_clock_elapsed_ns(clock, first_ticks, last_ticks);
    uint64_t steps_ns = gl_draw_times_read(timeline, span, stamps, first_ticks);
    uint64_t idle_ns = timeline->driver->software ? subtract_or_zero(elapsed_ns, steps_ns) : 0;
    *result =
        (struct gpu_span){span->label, span->kind, gpu_clock_time_ns(clock, first_ticks) + idle_ns,
                          elapsed_ns - idle_ns};
    return true;
}

static struct gpu_span span_between(struct gl_timeline *timeline, uint64_t end_ns, uint64_t ns)
{
    if (!timeline->between_label)
        timeline->between_label = names_add(GPU_BETWEEN_LABEL);
    return (struct gpu_span){timeline->between_label, GPU_SPAN_BETWEEN, end_ns - ns, ns};
}

static void send_spans(struct gl_timeline *timeline, size_t count)
{
    uint64_t now_ns = clock_now_ns();
    struct gpu_spans_record *work = &timeline->finished_work;
    work->queue = timeline->queue;
    const struct gl_stamp *stamps = timeline->stamps.items;
    const struct gl_span *first = NULL;

    for (size_t i = 0; i < count; stamps += timeline->spans.items[i++].stamp_count) {
        const struct gl_span *span = &timeline->spans.items[i];
        struct gpu_span result;
        bool is_read = read_span(timeline, span, stamps, now_ns, &result);
        struct counted_pass pass = {span->label, span->pixels, is_read ? result.duration_ns : 0};
        gl_statistics_send(timeline, span, pass);
        gl_hardware_counters_send(&timeline->hardware, &span->monitor, pass);
        uint64_t between_ns = 0;
        if (is_read && !span->is_own && timeline->clock.calibrated && !timeline->driver->software)
            between_ns = gl_busy_time_take(&timeline->busy_time, span, &result);
        else
            gl_busy_time_skip(&timeline->busy_time);
        if (!is_read) {
            gl_span_drop(span);
            continue;
        }
        if (span->is_own) {
            self_stats_add_cost(COST_HUD_GPU, result.duration_ns);
            continue;
        }
        if (!first || span->submit_ns != first->submit_ns || span->frame != first->frame) {
            gpu_spans_send(work);
            first = span;
            work->frame = span->frame;
            /* A driver may submit before the program flushes. */
            work->submit_ns =
                MIN(span->submit_ns ? span->submit_ns : now_ns, result.start_ns - between_ns);
        }
        if (between_ns >= SHORTEST_BETWEEN_NS)
            gpu_spans_add(work, span_between(timeline, result.start_ns, between_ns));
        gpu_spans_add(work, result);
    }
    gpu_spans_send(work);
}

static void read_finished(struct gl_timeline *timeline, size_t most)
{
    size_t count = count_finished(timeline, most);
    if (count == 0)
        return;
    if (gl_result_reader_read_disjoint(timeline))
        spoil_all_in_flight(timeline);
    calibrate(timeline);
    send_spans(timeline, count);
    gl_timeline_retire(timeline, count);
}

/* While a query buffer is bound, a result's address would be taken for an offset into it. */
static void read_without_query_buffer(struct gl_timeline *timeline, size_t most)
{
    const struct gl_driver *driver = timeline->driver;
    GLuint bound =
        driver->has_query_buffers ? (GLuint)gl_driver_integer(driver, GL_QUERY_BUFFER_BINDING) : 0;
    if (!bound) {
        read_finished(timeline, most);
    } else if (driver->calls.IsBuffer(bound)) { /* else another context has deleted its name */
        driver->calls.BindBuffer(GL_QUERY_BUFFER, 0);
        read_finished(timeline, most);
        driver->calls.BindBuffer(GL_QUERY_BUFFER, bound);
    }
}

void gl_result_reader_poll(struct gl_timeline *timeline)
{
    if (timeline->spans.count == 0)
        return;
    uint64_t start_ns = clock_now_ns();
    size_t most = gl_poll_rule_count(timeline, start_ns);
    if (most)
        read_without_query_buffer(timeline, most);
    timeline->polled_ns = clock_now_ns();
    self_stats_add_cost(COST_HOOKS, timeline->cost_ns + timeline->polled_ns - start_ns);
    timeline->cost_ns = 0;
}

void gl_result_reader_poll_sometimes(struct gl_timeline *timeline)
{
    if (timeline->spans.count && clock_now_ns() - timeline->polled_ns >= POLL_INTERVAL_NS)
        gl_result_reader_poll(timeline);
}

void gl_result_reader_drain(struct gl_timeline *timeline)
{
    if (timeline->spans.count == 0)
        return;
    timeline->driver->calls.Flush();
    timeline->poll_rule.finished_ns = clock_now_ns();
    uint64_t deadline_ns = clock_now_ns() + DRAIN_TIMEOUT_NS;
    do {
        gl_result_reader_poll(timeline);
        os_thread_yield();
    } while (timeline->spans.count && clock_now_ns() < deadline_ns);
}
