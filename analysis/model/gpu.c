#include "analysis/model/gpu.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/checked_alloc.h"
#include "common/util/search.h"

enum {
    PENDING_SPANS = 16384, /* how far out of order the queues' spans may arrive */
    RECENT_SPANS = 1 << 18,
};

/* Nearly always that is the latest one with busy time. */
static inline size_t find_slice(const struct gpu_profile *gpu, uint64_t time_ns)
{
    const uint64_t *ends_ns = gpu->outline->slice_ends_ns.items;
    size_t count = gpu->busy_by_slice.count;
    if (count > 1 && ends_ns[count - 2] <= time_ns && time_ns < ends_ns[count - 1])
        return count - 1;
    return SEARCH_COUNT_UP_TO(&gpu->outline->slice_ends_ns, time_ns);
}

/* Returns how far the slices reach into the span. Busy times come in order, and do not overlap. */
static inline uint64_t add_to_slices(struct gpu_profile *gpu, struct time_span busy)
{
    const struct outline *outline = gpu->outline;
    for (size_t i = find_slice(gpu, busy.start_ns);
         i < outline->slice_ends_ns.count && busy.start_ns < busy.end_ns; i++) {
        uint64_t end_ns = MIN(busy.end_ns, outline->slice_ends_ns.items[i]);
        *CHECK_ALLOC(ARRAY_AT(&gpu->busy_by_slice, i)) += end_ns - busy.start_ns;
        busy.start_ns = end_ns;
    }
    return busy.start_ns;
}

static void add_to_new_slices(struct gpu_profile *gpu)
{
    size_t kept = 0;
    ARRAY_FOR_EACH (busy, &gpu->busy_after_slices) {
        busy->start_ns = add_to_slices(gpu, *busy);
        if (busy->start_ns < busy->end_ns)
            gpu->busy_after_slices.items[kept++] = *busy;
    }
    gpu->busy_after_slices.count = kept;
}

static void search_scopes(struct gpu_profile *gpu, uint64_t busy_ns[SCOPE_COUNT],
                          struct time_span busy)
{
    struct time_span shared = {0, UINT64_MAX};
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct time_range *range = &gpu->scopes->ranges[scope];
        busy_ns[scope] += time_range_overlap_ns(range, busy.start_ns, busy.end_ns);
        struct time_span part = time_range_part_at(range, busy.start_ns);
        shared = (struct time_span){MAX(shared.start_ns, part.start_ns),
                                    MIN(shared.end_ns, part.end_ns)};
    }
    gpu->in_every_scope = shared;
}

static inline void add_to_scopes(struct gpu_profile *gpu, uint64_t busy_ns[SCOPE_COUNT],
                                 struct time_span busy)
{
    if (busy.start_ns < gpu->in_every_scope.start_ns || busy.end_ns > gpu->in_every_scope.end_ns) {
        search_scopes(gpu, busy_ns, busy);
        return;
    }
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        busy_ns[scope] += busy.end_ns - busy.start_ns;
}

static void add_to_steps(struct gpu_profile *gpu, enum sum_kind kind, uint32_t row,
                         struct time_span busy)
{
    if (gpu->steps)
        step_sums_spread(gpu->steps, kind, row, busy, busy.end_ns - busy.start_ns,
                         kind == SUM_GPU && row ? CELL_ALL : CELL_ALL | CELL_STEADY);
}

/* The tag is the frame's index. */
static void visit_span(void *context, const struct interval *span)
{
    struct gpu_profile *gpu = context;
    struct gpu_frame *frame = &gpu->frames.items[span->tag];
    frame->busy_ns += sweep_cover(&frame->covered_until_ns, span);

    struct time_span fresh = {span->end - sweep_cover(&gpu->covered_until_ns, span), span->end};
    add_to_scopes(gpu, gpu->busy_ns, fresh);
    add_to_steps(gpu, SUM_GPU, 0, fresh);
    fresh.start_ns = add_to_slices(gpu, fresh);
    if (fresh.start_ns < fresh.end_ns)
        CHECK_ALLOC(ARRAY_PUSH(&gpu->busy_after_slices, fresh));
}

void gpu_init(struct gpu_profile *gpu, const struct outline *outline, const struct scopes *scopes,
              struct resource_budget *budget)
{
    struct interval *pending = CHECK_ALLOC(malloc(PENDING_SPANS * sizeof *pending));
    *gpu = (struct gpu_profile){.outline = outline,
                                .scopes = scopes,
                                .budget = budget,
                                .sweep = {pending, PENDING_SPANS, 0, visit_span, gpu}};
}

static uint32_t queue_index(struct gpu_profile *gpu, uint32_t id)
{
    struct gpu_queue unknown = {{id, .name = "(unnamed)", .device = "(unknown)", .timed = true}};
    return (uint32_t)INDEX_OF(&gpu->queues_by_id, id, &gpu->queues, unknown);
}

bool gpu_add_queue(struct gpu_profile *gpu, const struct collector_context *context,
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

static void add_to_pass(struct gpu_profile *gpu, const struct gpu_span *span,
                        const bool is_submitted_in[SCOPE_COUNT])
{
    uint64_t busy_ns[SCOPE_COUNT] = {0};
    add_to_scopes(gpu, busy_ns,
                  (struct time_span){span->start_ns, span->start_ns + span->duration_ns});
    if (!is_submitted_in[SCOPE_ALL] && !busy_ns[SCOPE_ALL] && !busy_ns[SCOPE_STEADY])
        return;
    uint32_t *number = CHECK_ALLOC(ARRAY_AT(&gpu->passes_by_label, span->label));
    if (!*number) {
        CHECK_ALLOC(ARRAY_PUSH(&gpu->passes, (struct gpu_pass){span->label, span->kind}));
        *number = (uint32_t)gpu->passes.count;
    }
    size_t index = *number - 1;
    struct gpu_pass *pass = &gpu->passes.items[index];
    if (span->kind == GPU_SPAN_PASS)
        pass->kind = GPU_SPAN_PASS;
    double ms = (double)span->duration_ns / NS_PER_MS;
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        pass->sums[scope].busy_ns += busy_ns[scope];
        if (is_submitted_in[scope])
            spread_add(&pass->sums[scope].ms, ms);
    }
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

bool gpu_add_spans(struct gpu_profile *gpu, const struct collector_context *context,
                   const struct gpu_spans_record *work)
{
    if (work->span_count == 0)
        return false;

    bool is_submitted_in[SCOPE_COUNT] = {
        options_include(context->options, work->submit_ns) &&
            !gaps_find(&gpu->outline->gaps, work->submit_ns),
        time_range_has(&gpu->scopes->ranges[SCOPE_STEADY], work->submit_ns)};
    uint32_t index = queue_index(gpu, work->queue);
    struct gpu_queue *queue = &gpu->queues.items[index];
    uint64_t latency_ns = subtract_or_zero(work->spans[0].start_ns, work->submit_ns);
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        if (is_submitted_in[scope] && work->submit_ns != queue->last_submit_ns)
            spread_add(&queue->latency_ms[scope], (double)latency_ns / NS_PER_MS);
    }
    queue->last_submit_ns = work->submit_ns;
    gpu->latest_frame = MAX(gpu->latest_frame, work->frame);

    struct step_cell submitted = {0};
    if (gpu->steps)
        submitted = cell_within(steps_cell_at(&gpu->steps->steps, work->submit_ns, &(uint64_t){0}),
                                CELL_ALL | CELL_STEADY);

    size_t frame = frame_index(gpu, work->frame);
    struct gpu_frame_queue *in_frame =
        frame_queue(gpu, &gpu->frames.items[frame], index, latency_ns);
    for (const struct gpu_span *span = work->spans; span < work->spans + work->span_count; span++) {
        struct interval interval = {span->start_ns, span->start_ns + span->duration_ns, frame};
        uint64_t fresh_ns = sweep_cover(&queue->covered_until_ns, &interval);
        in_frame->busy_ns += fresh_ns;
        sweep_add(&gpu->sweep, interval);
        remember(gpu, (struct recent_span){work->frame, span->label, span->kind,
                                           (float)span->duration_ns / NS_PER_MS});
        struct time_span fresh = {interval.end - fresh_ns, interval.end};
        add_to_scopes(gpu, queue->busy_ns, fresh);
        add_to_pass(gpu, span, is_submitted_in);
        add_to_steps(gpu, SUM_GPU, index + 1, fresh);
        add_to_steps(gpu, SUM_PASS, span->label, (struct time_span){interval.start, interval.end});
        STEP_SUMS_ADD(gpu->steps, SUM_PASS, span->label, submitted, 0, 1, span->duration_ns);
    }
    return true;
}

void gpu_update(struct gpu_profile *gpu)
{
    sweep_flush(&gpu->sweep);
    add_to_new_slices(gpu);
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

const struct gpu_queue *gpu_busiest_queue(const struct gpu_profile *gpu)
{
    const struct gpu_queue *busiest = NULL;
    enum scope scope = gpu->busy_ns[SCOPE_STEADY] ? SCOPE_STEADY : SCOPE_ALL;
    ARRAY_FOR_EACH (queue, &gpu->queues) {
        if (!busiest || queue->busy_ns[scope] > busiest->busy_ns[scope])
            busiest = queue;
    }
    return busiest;
}

const char *gpu_main_device(const struct gpu_profile *gpu)
{
    const struct gpu_queue *busiest = gpu_busiest_queue(gpu);
    ARRAY_FOR_EACH (queue, &gpu->queues) {
        if (gpu->span_count == 0 && strcmp(queue->info.device, busiest->info.device) != 0)
            return NULL;
    }
    return busiest ? busiest->info.device : NULL;
}

bool gpu_is_software(const struct gpu_profile *gpu)
{
    const struct gpu_queue *busiest = gpu_busiest_queue(gpu);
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

uint64_t gpu_busy_between_ns(const struct gpu_profile *gpu, uint64_t start_ns, uint64_t end_ns)
{
    size_t end = SEARCH_COUNT_UP_TO(&gpu->outline->slice_ends_ns, end_ns);
    uint64_t busy_ns = 0;
    for (size_t i = SEARCH_COUNT_UP_TO(&gpu->outline->slice_ends_ns, start_ns);
         i < MIN(end, gpu->busy_by_slice.count); i++)
        busy_ns += gpu->busy_by_slice.items[i];
    return gpu->frames.count ? busy_ns : NOT_MEASURED;
}

void gpu_finish(struct gpu_profile *gpu)
{
    ARRAY_FINISH(&gpu->passes);
    ARRAY_FINISH(&gpu->queues);
    ARRAY_FINISH(&gpu->frames);
    ARRAY_FINISH(&gpu->frame_queues);
    ARRAY_FINISH(&gpu->passes_by_label);
    map_finish(&gpu->queues_by_id);
    map_finish(&gpu->frames_by_number);
    ARRAY_FINISH(&gpu->busy_by_slice);
    ARRAY_FINISH(&gpu->busy_after_slices);
    free(gpu->sweep.pending);
    ARRAY_FINISH(&gpu->recent);
    change_list_finish(&gpu->changed_passes);
}
