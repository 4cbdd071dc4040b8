#include "runtime/gpu/gpu_spans.h"

#include <stdatomic.h>

#include "runtime/gpu/span_joiner.h"
#include "runtime/live/live_stats.h"
#include "runtime/process/log.h"
#include "runtime/process/names.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/process/tier.h"

static _Atomic uint64_t last_submit_ns;

uint64_t gpu_spans_last_submit_ns(void)
{
    return atomic_load_explicit(&last_submit_ns, memory_order_relaxed);
}

uint32_t gpu_queue_announce(struct gpu_queue_record queue)
{
    static atomic_uint last_id;
    queue.id = atomic_fetch_add_explicit(&last_id, 1, memory_order_relaxed) + 1;
    record_queue_send_once(RECORD_GPU_QUEUE, gpu_queue_record_code, &queue);
    return queue.id;
}

void gpu_spans_add(struct gpu_spans_record *work, struct gpu_span span)
{
    work->spans[work->span_count++] = span;
    if (work->span_count == GPU_SPANS_MAX)
        gpu_spans_send(work);
}

static void join_short_spans(struct gpu_spans_record *work)
{
    static _Atomic uint32_t label;
    static atomic_bool has_joined;
    if (!atomic_load_explicit(&label, memory_order_relaxed))
        atomic_store_explicit(&label, names_add(JOINED_SPANS_LABEL), memory_order_relaxed);
    uint32_t count = work->span_count;
    span_joiner_join(work, atomic_load_explicit(&label, memory_order_relaxed));
    if (work->span_count < count &&
        !atomic_exchange_explicit(&has_joined, true, memory_order_relaxed))
        log_note("With --flight, GPU work of under 1 ms is joined with its neighbours as \"%s\".",
                 JOINED_SPANS_LABEL);
}

void gpu_spans_send(struct gpu_spans_record *work)
{
    if (work->span_count > 0 && !recording_has_ended()) {
        if (!tier_wraps(STAGE_DRAW))
            join_short_spans(work);
        atomic_store_explicit(&last_submit_ns, work->submit_ns, memory_order_relaxed);
        live_stats_add_gpu(work);
        if (!record_queue_send(RECORD_GPU_SPANS, gpu_spans_record_code, work))
            self_stats_add_drops(DROP_GPU_SPANS, work->span_count);
    }
    work->span_count = 0;
}
