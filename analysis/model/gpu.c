#include "analysis/model/gpu.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/checked_alloc.h"

/* How far out of order the queues' spans may arrive, and how many windows one may cross. */
enum {
    PENDING_SPANS = 16384,
    MAX_WINDOWS_OF_SPAN = 64
};

enum {
    RECENT_SPANS = 1 << 18
};

static uint64_t interval_ns(const struct gpu_profile *gpu)
{
    return MAX(gpu->run->process.interval_ns, NS_PER_MS);
}

/* The intervals come in order, and do not overlap. */
static void add_to_windows(struct gpu_profile *gpu, uint64_t start_ns, uint64_t end_ns)
{
    if (end_ns <= gpu->open_end_ns && gpu->open_busy_ns) {
        *gpu->open_busy_ns += end_ns - start_ns;
        return;
    }
    uint64_t length_ns = interval_ns(gpu);
    for (int i = 1; start_ns < end_ns && !gpu->budget->refusal; i++) {
        uint64_t part_ns = end_ns - start_ns;
        if (i < MAX_WINDOWS_OF_SPAN)
            part_ns = MIN(part_ns, length_ns - start_ns % length_ns);
        gpu->open_busy_ns = CHECK_ALLOC(map_insert(&gpu->busy_by_interval, start_ns / length_ns));
        if (*gpu->open_busy_ns == 0)
            budget_take_memory(gpu->budget, MAP_ENTRY_BYTES);
        gpu->open_end_ns = start_ns - start_ns % length_ns + length_ns;
        *gpu->open_busy_ns += part_ns;
        start_ns += part_ns;
    }
}

/* The tag is the frame's index, doubled, plus one if the span is in the range. */
static void visit_span(void *context, const struct interval *span)
{
    struct gpu_profile *gpu = context;
    struct gpu_frame *frame = &gpu->frames.items[span->tag / 2];
    frame->busy_ns += sweep_cover(&frame->covered_until_ns, span);

    uint64_t fresh_ns = sweep_cover(&gpu->covered_until_ns, span);
    add_to_windows(gpu, span->end - fresh_ns, span->end);
    if (span->tag % 2)
        gpu->busy_ns += fresh_ns;
}

void gpu_init(struct gpu_profile *gpu, const struct run_info *run, struct resource_budget *budget)
{
    struct interval *pending = CHECK_ALLOC(malloc(PENDING_SPANS * sizeof *pending));
    *gpu = (struct gpu_profile){
        .run = run, .budget = budget, .sweep = {pending, PENDING_SPANS, 0, visit_span, gpu}};
}

static uint32_t queue_index(struct gpu_profile *gpu, uint32_t id)
{
    struct gpu_queue unknown = {{id, .name = "(unnamed)", .device = "(unknown)", .timed = true}};
    return (uint32_t)INDEX_OF(&gpu->queues_by_id, id, &gpu->queues, unknown);
}

static bool add_queue(struct gpu_profile *gpu, const struct collector_context *context,
                      const struct record *record)
{
    struct gpu_queue_record info;
    if (!record_decode(record, gpu_queue_record_code, &info))
        return false;
    info.name = keep_string(context->strings, info.name);
    info.device = keep_string(context->strings, info.device);
    uint32_t index = queue_index(gpu, info.id);
    gpu->queues.items[index].info = info;
    return true;
}

static struct gpu_frame_queue *frame_queue(struct gpu_profile *gpu, struct gpu_frame *frame,
                                           uint32_t queue, uint64_t latency_ns)
{
    for (uint32_t next = frame->first_queue; next; next = gpu->frame_queues.items[next - 1].next) {
        if (gpu->frame_queues.items[next - 1].queue == queue)
            return &gpu->frame_queues.items[next - 1];
        budget_take_steps(gpu->budget, 1);
    }
    CHECK_ALLOC(ARRAY_PUSH(&gpu->frame_queues,
                           (struct gpu_frame_queue){queue, frame->first_queue, latency_ns}));
    frame->first_queue = (uint32_t)gpu->frame_queues.count;
    return &gpu->frame_queues.items[frame->first_queue - 1];
}

static void add_to_pass(struct gpu_profile *gpu, const struct gpu_span *span)
{
    size_t index = INDEX_OF(&gpu->passes_by_label, span->label, &gpu->passes,
                            (struct gpu_pass){span->label, span->kind});
    struct gpu_pass *pass = &gpu->passes.items[index];
    if (span->kind == GPU_SPAN_PASS)
        pass->kind = GPU_SPAN_PASS;
    spread_add(&pass->ms, (double)span->duration_ns / NS_PER_MS);
    change_list_add(&gpu->changed_passes, index);
    gpu->span_count++;
}

static size_t frame_index(struct gpu_profile *gpu, uint64_t frame_number)
{
    const struct gpu_frame *known = gpu_frame_find(gpu, frame_number);
    if (known)
        return (size_t)(known - gpu->frames.items);
    size_t index = gpu->frames.count;
    CHECK_ALLOC(ARRAY_AT(&gpu->frames, index))->number = frame_number;
    if (frame_number - gpu->frames.items[0].number != index)
        *CHECK_ALLOC(map_insert(&gpu->frames_by_number, frame_number)) = index + 1;
    return index;
}

static void remember(struct gpu_profile *gpu, struct recent_span span)
{
    if (gpu->recent_count < RECENT_SPANS)
        CHECK_ALLOC(ARRAY_PUSH(&gpu->recent, span));
    else
        gpu->recent.items[gpu->recent_count % RECENT_SPANS] = span;
    gpu->recent_count++;
}

static bool add_spans(struct gpu_profile *gpu, const struct collector_context *context,
                      const struct record *record)
{
    struct gpu_spans_record work;
    if (!record_decode(record, gpu_spans_record_code, &work) || work.span_count == 0)
        return false;

    bool included = options_include(context->options, work.submit_ns);
    uint32_t index = queue_index(gpu, work.queue);
    struct gpu_queue *queue = &gpu->queues.items[index];
    uint64_t latency_ns = subtract_or_zero(work.spans[0].start_ns, work.submit_ns);
    if (included && work.submit_ns != queue->last_submit_ns)
        spread_add(&queue->latency_ms, (double)latency_ns / NS_PER_MS);
    queue->last_submit_ns = work.submit_ns;
    gpu->latest_frame = MAX(gpu->latest_frame, work.frame);

    size_t frame = frame_index(gpu, work.frame);
    struct gpu_frame_queue *in_frame =
        frame_queue(gpu, &gpu->frames.items[frame], index, latency_ns);
    for (const struct gpu_span *span = work.spans; span < work.spans + work.span_count; span++) {
        struct interval interval = {span->start_ns, span->start_ns + span->duration_ns,
                                    frame * 2 + included};
        uint64_t fresh_ns = sweep_cover(&queue->covered_until_ns, &interval);
        in_frame->busy_ns += fresh_ns;
        sweep_add(&gpu->sweep, interval);
        remember(gpu, (struct recent_span){work.frame, span->label, span->kind,
                                           (float)span->duration_ns / NS_PER_MS});
        if (included) {
            queue->busy_ns += fresh_ns;
            add_to_pass(gpu, span);
        }
    }
    return true;
}

bool gpu_add(struct gpu_profile *gpu, const struct collector_context *context,
             const struct record *record)
{
    return record->kind == RECORD_GPU_QUEUE ? add_queue(gpu, context, record)
                                            : add_spans(gpu, context, record);
}

void gpu_update(struct gpu_profile *gpu)
{
    sweep_flush(&gpu->sweep);
}

void gpu_settle(struct gpu_profile *gpu, uint64_t time_ns)
{
    struct sweep *sweep = &gpu->sweep;
    struct sweep early = *sweep;
    size_t count = 0;
    while (count < sweep->count && sweep->pending[count].start < time_ns)
        count++;
    early.count = count;
    sweep_flush(&early);
    sweep->count -= count;
    memmove(sweep->pending, sweep->pending + count, sweep->count * sizeof *sweep->pending);
}

const struct recent_span *gpu_recent_span(const struct gpu_profile *gpu, size_t age)
{
    return age < gpu->recent.count
               ? &gpu->recent.items[(gpu->recent_count - 1 - age) % RECENT_SPANS]
               : NULL;
}

bool gpu_is_software(const struct gpu_profile *gpu)
{
    const struct gpu_queue *busiest = NULL;
    ARRAY_FOR_EACH (queue, &gpu->queues) {
        if (!busiest || queue->busy_ns > busiest->busy_ns)
            busiest = queue;
    }
    return busiest && busiest->info.software;
}

const struct gpu_frame *gpu_frame_find(const struct gpu_profile *gpu, uint64_t frame_number)
{
    uint64_t guess = gpu->frames.count ? frame_number - gpu->frames.items[0].number : 0;
    if (guess < gpu->frames.count && gpu->frames.items[guess].number == frame_number)
        return &gpu->frames.items[guess];
    const uint64_t *index = map_find(&gpu->frames_by_number, frame_number);
    return index ? &gpu->frames.items[*index - 1] : NULL;
}

uint64_t gpu_frame_busy_ns(const struct gpu_profile *gpu, uint64_t frame_number)
{
    const struct gpu_frame *frame = gpu_frame_find(gpu, frame_number);
    return frame ? frame->busy_ns : NOT_MEASURED;
}

const struct gpu_frame_queue *gpu_frame_next_queue(const struct gpu_profile *gpu,
                                                   uint64_t frame_number,
                                                   const struct gpu_frame_queue *after)
{
    const struct gpu_frame *frame = gpu_frame_find(gpu, frame_number);
    uint32_t first = frame ? frame->first_queue : 0;
    uint32_t next = after ? after->next : first;
    return next ? &gpu->frame_queues.items[next - 1] : NULL;
}

uint64_t gpu_busy_in_window_ns(const struct gpu_profile *gpu, uint64_t start_ns)
{
    const uint64_t *busy_ns = map_find(&gpu->busy_by_interval, start_ns / interval_ns(gpu));
    if (busy_ns)
        return *busy_ns;
    return gpu->frames.count ? 0 : NOT_MEASURED;
}

void gpu_finish(struct gpu_profile *gpu)
{
    ARRAY_FINISH(&gpu->passes);
    ARRAY_FINISH(&gpu->queues);
    ARRAY_FINISH(&gpu->frames);
    ARRAY_FINISH(&gpu->frame_queues);
    map_finish(&gpu->passes_by_label);
    map_finish(&gpu->queues_by_id);
    map_finish(&gpu->frames_by_number);
    map_finish(&gpu->busy_by_interval);
    free(gpu->sweep.pending);
    ARRAY_FINISH(&gpu->recent);
    change_list_finish(&gpu->changed_passes);
}
