#include "layer/timing/result_reader.h"

#include <stdlib.h>
#include <string.h>

#include "common/os/lock.h"
#include "layer/objects/render_pass.h"
#include "layer/timing/hardware_counters.h"
#include "runtime/gpu/gpu_spans.h"
#include "runtime/gpu/gpu_sums.h"
#include "runtime/process/clock.h"
#include "runtime/process/names.h"
#include "runtime/process/self_stats.h"

/*
 * Most drivers wait for semaphores before a batch begins. A tiler may begin, and stop where a stage
 * needs one. Its barriers are short, so in a batch with waits, more than this is taken for a wait.
 */
#define LONGEST_TILER_BARRIER_NS (250 * NS_PER_US)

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
    uint64_t pixels;
    bool has_statistics, lost_statistics;
    uint64_t statistics[STATISTIC_COUNT];
    const struct execution *counted_in; /* NULL without hardware counters */
    uint32_t counter_slot;
};

/* Too large for the stack of a hook, so each queue has one. */
struct result_reader {
    struct queue *queue;
    const struct submission *submission;
    const uint64_t *results;
    size_t next_execution;
    struct gpu_clock clock;
    struct open_span span;
    struct stamp busy_until; /* the last stamp outside a span, unless a wait has followed it */
    uint32_t between_label;
    struct gpu_spans_record work;
    struct gpu_draw_batch draws;
    char description[LABEL_PATH_SIZE];
};

struct result_reader *result_reader_create(struct queue *queue)
{
    struct result_reader *reader = calloc(1, sizeof *reader);
    if (reader)
        reader->queue = queue;
    return reader;
}

static const uint64_t *results_of(const struct result_reader *reader,
                                  const struct execution *execution)
{
    return reader->results && execution->first_word != NO_RESULTS
               ? reader->results + execution->first_word
               : NULL;
}

static struct stamp stamp_of(const uint64_t *results, const struct logged_command *logged)
{
    bool taken = results && logged->slot != NO_SLOT;
    return (struct stamp){taken, taken ? results[logged->slot] : 0};
}

static void drop_open_span(struct result_reader *reader)
{
    self_stats_add_drops(DROP_GPU_SPANS, reader->span.open);
    reader->span.open = false;
}

static uint64_t busy_ns_between(const struct result_reader *reader, uint64_t from_ticks,
                                uint64_t to_ticks)
{
    uint64_t ns = gpu_clock_elapsed_ns(&reader->clock, from_ticks, to_ticks);
    bool may_wait = reader->queue->device->is_tiler && reader->submission->has_waits;
    return may_wait && ns > LONGEST_TILER_BARRIER_NS ? 0 : ns;
}

static void add_time_between(struct result_reader *reader, struct stamp end)
{
    struct stamp start = reader->busy_until;
    reader->busy_until = end;
    uint64_t ns = start.taken && end.taken ? busy_ns_between(reader, start.ticks, end.ticks) : 0;
    if (ns == 0)
        return;
    if (!reader->between_label)
        reader->between_label = names_add(GPU_BETWEEN_LABEL);
    gpu_spans_add(&reader->work,
                  (struct gpu_span){reader->between_label, GPU_SPAN_BETWEEN,
                                    gpu_clock_time_ns(&reader->clock, start.ticks), ns});
}

static void begin_span(struct result_reader *reader, enum gpu_span_kind kind, struct stamp start,
                       const char *shape_bytes)
{
    struct text text = TEXT_IN(reader->description);
    struct pass_shape shape = {0};
    if (shape_bytes) {
        memcpy(&shape, shape_bytes, sizeof shape);
        pass_shape_describe(&shape, &text);
    }

    drop_open_span(reader);
    add_time_between(reader, start);
    reader->busy_until.taken = false;
    uint32_t label = label_stack_name(&reader->queue->labels,
                                      shape_bytes ? text.bytes : gpu_span_kind_name(kind));
    reader->span = (struct open_span){true, kind, label, start,
                                      .pixels = (uint64_t)shape.extent.width * shape.extent.height *
                                                shape.views};
}

static void add_draw(struct result_reader *reader, uint32_t pipeline, struct stamp start,
                     struct stamp end)
{
    struct open_span *span = &reader->span;
    uint32_t index = span->draw_count++;
    if (!start.taken || !end.taken) {
        self_stats_add_drops(DROP_GPU_DRAWS, 1);
        return;
    }
    uint64_t elapsed_ns = gpu_clock_elapsed_ns(&reader->clock, start.ticks, end.ticks);
    /* What one draw cannot absorb goes to the next, so that noise does not inflate the sums. */
    uint64_t overhead_ns = MIN(span->overhead_ns, elapsed_ns);
    span->overhead_ns -= overhead_ns;
    gpu_sums_add_draw(&reader->draws,
                      (struct gpu_draw){pipeline, span->label, index, reader->submission->frame,
                                        elapsed_ns - overhead_ns});
}

/* The next draw will be timed together with two flushes: its own, and that of its stamp. */
static void add_idle_flush(struct result_reader *reader, struct stamp end)
{
    struct open_span *span = &reader->span;
    if (span->last_draw.taken && end.taken)
        span->overhead_ns +=
            2 * gpu_clock_elapsed_ns(&reader->clock, span->last_draw.ticks, end.ticks);
    span->last_draw = end;
}

static void end_span(struct result_reader *reader, struct stamp end)
{
    struct open_span *span = &reader->span;
    reader->busy_until = end;
    if (!span->open)
        return;
    bool is_timed = span->start.taken && end.taken;
    uint64_t ns = is_timed ? gpu_clock_elapsed_ns(&reader->clock, span->start.ticks, end.ticks) : 0;
    struct counted_pass pass = {span->label, span->pixels, ns};
    if (span->lost_statistics)
        self_stats_add_drops(DROP_GPU_COUNTERS, 1);
    else if (span->has_statistics)
        counters_add_statistics(pass, span->statistics);
    if (span->counted_in)
        hardware_counters_read(reader->submission, span->counted_in, span->counter_slot, pass);

    if (!is_timed) {
        drop_open_span(reader);
        return;
    }
    span->open = false;
    gpu_spans_add(&reader->work,
                  (struct gpu_span){span->label, span->kind,
                                    gpu_clock_time_ns(&reader->clock, span->start.ticks), ns});
}

static void add_statistics(struct open_span *span, const struct command_log *command_log,
                           const uint64_t *results, const struct logged_command *logged)
{
    if (!results || logged->slot == NO_SLOT) {
        span->lost_statistics = true;
        return;
    }
    /* A family without graphics counts only compute invocations, the last of the counters. */
    uint32_t words = command_log->slots[QUERY_KIND_STATISTICS].pool->words_per_slot;
    uint32_t first = words == 1 ? STATISTIC_COMPUTE_INVOCATIONS : 0;
    const uint64_t *values =
        results + command_log->slots[QUERY_KIND_TIMESTAMP].count + logged->slot * words;
    for (uint32_t i = 0; i < logged->detail * words; i++)
        span->statistics[first + i % words] += values[i];
    span->has_statistics = true;
}

static const char *kept_bytes(const struct command_log *command_log, uint32_t offset)
{
    return offset == NOT_SAVED ? NULL : command_log->bytes.items + offset;
}

static void read_execution(struct result_reader *reader);

static void read_command(struct result_reader *reader, const struct execution *execution,
                         const uint64_t *results, const struct logged_command *logged)
{
    const struct command_log *command_log = execution->command_log;
    struct open_span *span = &reader->span;
    switch (logged->kind) {
    case LOGGED_PUSH_LABEL: {
        const char *label = kept_bytes(command_log, logged->detail);
        label_stack_push(&reader->queue->labels, label ? label : "", SIZE_MAX);
        break;
    }
    case LOGGED_POP_LABEL:
        label_stack_pop(&reader->queue->labels);
        break;
    case LOGGED_BEGIN_PASS:
        begin_span(reader, GPU_SPAN_PASS, stamp_of(results, logged),
                   kept_bytes(command_log, logged->detail));
        break;
    case LOGGED_BEGIN_DISPATCH:
        begin_span(reader, GPU_SPAN_DISPATCH, stamp_of(results, logged), NULL);
        break;
    case LOGGED_BEGIN_TRANSFERS:
        begin_span(reader, GPU_SPAN_TRANSFER, stamp_of(results, logged), NULL);
        break;
    case LOGGED_END_DISPATCH:
        if (reader->queue->device->times_draws)
            add_draw(reader, logged->detail, span->start, stamp_of(results, logged));
        end_span(reader, stamp_of(results, logged));
        break;
    case LOGGED_END_SPAN:
        end_span(reader, stamp_of(results, logged));
        break;
    case LOGGED_AROUND_BARRIERS:
        add_time_between(reader, stamp_of(results, logged));
        break;
    case LOGGED_WAIT:
        reader->busy_until.taken = false;
        break;
    case LOGGED_DRAW:
        add_draw(reader, logged->detail, span->last_draw, stamp_of(results, logged));
        span->last_draw = stamp_of(results, logged);
        break;
    case LOGGED_BEFORE_DRAWS:
        span->last_draw = stamp_of(results, logged);
        break;
    case LOGGED_IDLE_FLUSH:
        add_idle_flush(reader, stamp_of(results, logged));
        break;
    case LOGGED_STATISTICS:
        add_statistics(span, command_log, results, logged);
        break;
    case LOGGED_COUNTERS:
        span->counted_in = execution;
        span->counter_slot = logged->slot;
        break;
    default:
        read_execution(reader);
    }
}

static void read_execution(struct result_reader *reader)
{
    const struct execution *execution =
        &reader->submission->executions.items[reader->next_execution++];
    const uint64_t *results = results_of(reader, execution);
    ARRAY_FOR_EACH (logged, &execution->command_log->commands)
        read_command(reader, execution, results, logged);
}

static bool bounds_span(const struct logged_command *logged)
{
    return logged->slot != NO_SLOT && logged->kind >= LOGGED_BEGIN_PASS &&
           logged->kind <= LOGGED_AROUND_BARRIERS;
}

/* Takes a copy of the device's clock, after it has been made to fit this work. */
static void fit_clock(struct result_reader *reader)
{
    struct device *device = reader->queue->device;
    struct stamp first = {0}, last = {0};
    os_mutex_lock(&device->clock_lock);
    ARRAY_FOR_EACH (execution, &reader->submission->executions) {
        const uint64_t *results = results_of(reader, execution);
        ARRAY_FOR_EACH (logged, &execution->command_log->commands) {
            if (!results || !bounds_span(logged))
                continue;
            struct stamp stamp = stamp_of(results, logged);
            if (!first.taken || gpu_clock_elapsed_ns(&device->clock, stamp.ticks, first.ticks))
                first = stamp;
            if (!last.taken || gpu_clock_elapsed_ns(&device->clock, last.ticks, stamp.ticks))
                last = stamp;
        }
    }
    if (first.taken)
        gpu_clock_bound(&device->clock, first.ticks, last.ticks, reader->submission->submit_ns,
                        clock_now_ns());
    reader->clock = device->clock;
    os_mutex_unlock(&device->clock_lock);
}

/* An estimate for all the submissions that this one stands for. */
static void add_own_cost(struct result_reader *reader)
{
    const struct submission *submission = reader->submission;
    struct queue *queue = reader->queue;
    const uint64_t *own = reader->results + submission->own_first_word;
    /* The least, because one interruption would count for every stamp. */
    queue->stamp_ns = MIN(queue->stamp_ns, gpu_clock_elapsed_ns(&reader->clock, own[OWN_AFTER_WORK],
                                                                own[OWN_BEFORE_COPIES]));
    uint64_t ns = 0;
    ARRAY_FOR_EACH (execution, &submission->executions)
        ns += execution->command_log->slots[QUERY_KIND_TIMESTAMP].count * queue->stamp_ns;
    ns += subtract_or_zero(busy_ns_between(reader, own[OWN_BEFORE_RESETS], own[OWN_AFTER_RESETS]),
                           queue->stamp_ns);
    ns += subtract_or_zero(busy_ns_between(reader, own[OWN_BEFORE_COPIES], own[OWN_AFTER_COPIES]),
                           queue->stamp_ns);
    self_stats_add_cost(COST_QUERIES_GPU, ns * submission->stands_for);
}

void result_reader_read(struct queue *queue, const struct submission *submission, bool finished)
{
    struct result_reader *reader = queue->reader;
    reader->submission = submission;
    reader->results = finished ? submission->results : NULL;
    reader->next_execution = 0;
    reader->span = (struct open_span){0};
    reader->busy_until.taken = false;
    if (reader->results) {
        reader->work.queue = queue->id;
        reader->work.frame = submission->frame;
        reader->work.submit_ns = submission->submit_ns;
        fit_clock(reader);
        if (submission->own_slots.count)
            add_own_cost(reader);
    }
    while (reader->next_execution < submission->executions.count)
        read_execution(reader);
    drop_open_span(reader);
    gpu_spans_send(&reader->work);
    gpu_sums_flush_draws(&reader->draws);
}
