#include "layer/timing/result_reader.h"

#include <string.h>

#include "common/os/lock.h"
#include "layer/objects/render_pass.h"
#include "runtime/gpu/gpu_spans.h"
#include "runtime/gpu/gpu_sums.h"
#include "runtime/process/clock.h"
#include "runtime/process/self_stats.h"

struct stamp {
    bool taken;
    uint64_t ticks;
};

/* A span may begin in one command buffer and end in another. */
struct open_span {
    bool open;
    enum gpu_span_kind kind;
    uint32_t label;
    struct stamp start;
    struct stamp last_draw;
    uint64_t overhead_ns; /* of the stamps themselves, still to be taken off draws */
    uint32_t draw_count;
    bool has_counters, lost_counters;
    struct gpu_counters_record counters;
};

struct collector {
    struct queue *queue;
    const struct submission *submission;
    const uint64_t *results;
    size_t next_run;
    struct gpu_clock clock;
    struct open_span span;
    struct gpu_spans_record work;
    struct gpu_draw_batch draws;
};

static const uint64_t *results_of(const struct collector *collector, const struct run *run)
{
    return collector->results && run->first_word != NO_RESULTS
               ? collector->results + run->first_word
               : NULL;
}

static struct stamp stamp_of(const uint64_t *results, const struct step *step)
{
    bool taken = results && step->slot != NO_SLOT;
    return (struct stamp){taken, taken ? results[step->slot] : 0};
}

static void drop_open_span(struct collector *collector)
{
    self_stats_add_drops(DROP_GPU_SPANS, collector->span.open);
    collector->span.open = false;
}

static void begin_span(struct collector *collector, enum gpu_span_kind kind, struct stamp start,
                       const char *shape_bytes)
{
    char description[LABEL_PATH_SIZE];
    struct text text = TEXT_IN(description);
    struct pass_shape shape = {0};
    if (shape_bytes) {
        memcpy(&shape, shape_bytes, sizeof shape);
        pass_shape_describe(&shape, &text);
    }

    drop_open_span(collector);
    uint32_t label = label_stack_name(&collector->queue->labels,
                                      shape_bytes ? description : gpu_span_kind_name(kind));
    collector->span = (struct open_span){
        true, kind, label, start,
        .counters = {label, 1, (uint64_t)shape.extent.width * shape.extent.height * shape.views}};
}

static void add_draw(struct collector *collector, uint32_t pipeline, struct stamp start,
                     struct stamp end)
{
    struct open_span *span = &collector->span;
    uint32_t index = span->draw_count++;
    if (!start.taken || !end.taken) {
        self_stats_add_drops(DROP_GPU_DRAWS, 1);
        return;
    }
    uint64_t elapsed_ns = gpu_clock_elapsed_ns(&collector->clock, start.ticks, end.ticks);
    /* What one draw cannot absorb goes to the next, so that noise does not inflate the sums. */
    uint64_t overhead_ns = MIN(span->overhead_ns, elapsed_ns);
    span->overhead_ns -= overhead_ns;
    gpu_sums_add_draw(&collector->draws,
                      (struct gpu_draw){pipeline, span->label, index, collector->submission->frame,
                                        elapsed_ns - overhead_ns});
}

/* The next draw will be timed together with two flushes: its own, and that of its stamp. */
static void add_idle_flush(struct collector *collector, struct stamp end)
{
    struct open_span *span = &collector->span;
    if (span->last_draw.taken && end.taken)
        span->overhead_ns +=
            2 * gpu_clock_elapsed_ns(&collector->clock, span->last_draw.ticks, end.ticks);
    span->last_draw = end;
}

static void end_span(struct collector *collector, struct stamp end)
{
    struct open_span *span = &collector->span;
    if (!span->open)
        return;
    if (span->lost_counters)
        self_stats_add_drops(DROP_GPU_COUNTERS, 1);
    else if (span->has_counters)
        gpu_sums_add_counters(&span->counters);

    if (!span->start.taken || !end.taken) {
        drop_open_span(collector);
        return;
    }
    span->open = false;
    gpu_spans_add(
        &collector->work,
        (struct gpu_span){span->label, span->kind,
                          gpu_clock_time_ns(&collector->clock, span->start.ticks),
                          gpu_clock_elapsed_ns(&collector->clock, span->start.ticks, end.ticks)});
}

static void add_statistics(struct open_span *span, const struct recording *recording,
                           const uint64_t *results, const struct step *step)
{
    if (!results || step->slot == NO_SLOT) {
        span->lost_counters = true;
        return;
    }
    /* A family without graphics counts only compute invocations, the last of the counters. */
    uint32_t words = recording->slots[SLOT_STATISTICS].pool->words_per_slot;
    uint32_t first = words == 1 ? COUNTER_COMPUTE_INVOCATIONS : 0;
    const uint64_t *values = results + recording->slots[SLOT_TIMESTAMP].count + step->slot * words;
    for (uint32_t i = 0; i < step->detail * words; i++)
        span->counters.values[first + i % words] += values[i];
    span->has_counters = true;
}

static const char *kept_bytes(const struct recording *recording, uint32_t place)
{
    return place == NOT_SAVED ? NULL : recording->bytes.items + place;
}

static void follow_run(struct collector *collector);

static void follow_step(struct collector *collector, const struct recording *recording,
                        const uint64_t *results, const struct step *step)
{
    struct open_span *span = &collector->span;
    switch (step->kind) {
    case STEP_PUSH_LABEL: {
        const char *label = kept_bytes(recording, step->detail);
        label_stack_push(&collector->queue->labels, label ? label : "", SIZE_MAX);
        break;
    }
    case STEP_POP_LABEL:
        label_stack_pop(&collector->queue->labels);
        break;
    case STEP_BEGIN_PASS:
        begin_span(collector, GPU_SPAN_PASS, stamp_of(results, step),
                   kept_bytes(recording, step->detail));
        break;
    case STEP_BEGIN_DISPATCH:
        begin_span(collector, GPU_SPAN_DISPATCH, stamp_of(results, step), NULL);
        break;
    case STEP_BEGIN_TRANSFERS:
        begin_span(collector, GPU_SPAN_TRANSFER, stamp_of(results, step), NULL);
        break;
    case STEP_END_DISPATCH:
        if (collector->queue->device->times_draws)
            add_draw(collector, step->detail, span->start, stamp_of(results, step));
        end_span(collector, stamp_of(results, step));
        break;
    case STEP_END_SPAN:
        end_span(collector, stamp_of(results, step));
        break;
    case STEP_DRAW:
        add_draw(collector, step->detail, span->last_draw, stamp_of(results, step));
        span->last_draw = stamp_of(results, step);
        break;
    case STEP_BEFORE_DRAWS:
        span->last_draw = stamp_of(results, step);
        break;
    case STEP_IDLE_FLUSH:
        add_idle_flush(collector, stamp_of(results, step));
        break;
    case STEP_STATISTICS:
        add_statistics(span, recording, results, step);
        break;
    default:
        follow_run(collector);
    }
}

static void follow_run(struct collector *collector)
{
    const struct run *run = &collector->submission->runs.items[collector->next_run++];
    const uint64_t *results = results_of(collector, run);
    ARRAY_FOR_EACH (step, &run->recording->steps)
        follow_step(collector, run->recording, results, step);
}

static bool bounds_span(const struct step *step)
{
    return step->slot != NO_SLOT && step->kind >= STEP_BEGIN_PASS &&
           step->kind <= STEP_END_DISPATCH;
}

/* Takes a copy of the device's clock, after it has been made to fit this work. */
static void fit_clock(struct collector *collector)
{
    struct device *device = collector->queue->device;
    struct stamp first = {0}, last = {0};
    os_mutex_lock(&device->clock_lock);
    ARRAY_FOR_EACH (run, &collector->submission->runs) {
        const uint64_t *results = results_of(collector, run);
        ARRAY_FOR_EACH (step, &run->recording->steps) {
            if (!results || !bounds_span(step))
                continue;
            struct stamp stamp = stamp_of(results, step);
            if (!first.taken || gpu_clock_elapsed_ns(&device->clock, stamp.ticks, first.ticks))
                first = stamp;
            if (!last.taken || gpu_clock_elapsed_ns(&device->clock, last.ticks, stamp.ticks))
                last = stamp;
        }
    }
    if (first.taken)
        gpu_clock_bound(&device->clock, first.ticks, last.ticks, collector->submission->submit_ns,
                        clock_now_ns());
    collector->clock = device->clock;
    os_mutex_unlock(&device->clock_lock);
}

void collect_submission(struct queue *queue, const struct submission *submission, bool finished)
{
    struct collector collector = {
        .queue = queue,
        .submission = submission,
        .results = finished ? submission->results : NULL,
    };
    if (collector.results) {
        collector.work.queue = queue->id;
        collector.work.frame = submission->frame;
        collector.work.submit_ns = submission->submit_ns;
        fit_clock(&collector);
    }
    while (collector.next_run < submission->runs.count)
        follow_run(&collector);
    drop_open_span(&collector);
    gpu_spans_send(&collector.work);
    gpu_sums_flush_draws(&collector.draws);
}
