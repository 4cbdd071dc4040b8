#include "runtime/gpu/span_joiner.h"

#include "common/util/macros.h"

#define SHORT_SPAN_NS NS_PER_MS
/* Idle time within a run moves to its start, so this is how far off the work may be placed. */
#define MOST_IDLE_NS (NS_PER_MS / 2)

struct run {
    uint32_t count;
    uint64_t end_ns, busy_ns;
};

/* Of at least one span. */
static struct run find_run(const struct gpu_span *spans, uint32_t count)
{
    struct run run = {1, spans->start_ns + spans->duration_ns, spans->duration_ns};
    for (; run.count < count && spans->duration_ns < SHORT_SPAN_NS; run.count++) {
        const struct gpu_span *next = &spans[run.count];
        if (next->duration_ns >= SHORT_SPAN_NS || next->start_ns < next[-1].start_ns ||
            next->start_ns > spans->start_ns + run.busy_ns + MOST_IDLE_NS)
            break;
        uint64_t end_ns = MAX(run.end_ns, next->start_ns + next->duration_ns);
        run.busy_ns += end_ns - MAX(run.end_ns, next->start_ns);
        run.end_ns = end_ns;
    }
    return run;
}

void span_joiner_join(struct gpu_spans_record *work, uint32_t label)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < work->span_count;) {
        struct run run = find_run(&work->spans[i], work->span_count - i);
        struct gpu_span joined = {label, GPU_SPAN_PASS, run.end_ns - run.busy_ns, run.busy_ns};
        work->spans[kept++] = run.count > 1 ? joined : work->spans[i];
        i += run.count;
    }
    work->span_count = kept;
}
