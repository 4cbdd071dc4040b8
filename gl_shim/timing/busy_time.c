#include "gl_shim/timing/busy_time.h"

#include "gl_shim/timing/timeline.h"
#include "runtime/process/log.h"

/* Less than this in all may be start-up alone. */
#define NOTABLE_DOUBT_NS (100 * NS_PER_MS)

/* No work of a pass runs while its first call waits for a back buffer, but its first stamp may. */
static void leave_out_back_buffer_wait(const struct gl_span *span, struct gpu_span *result)
{
    uint64_t wait_ns = subtract_or_zero(span->back_buffer_ns, result->start_ns);
    if (wait_ns > GL_CLOCK_ERROR_NS && wait_ns <= result->duration_ns) {
        result->start_ns += wait_ns;
        result->duration_ns -= wait_ns;
    }
}

static void count_doubt(struct gl_busy_time *busy, const struct gl_span *span,
                        const struct gpu_span *result)
{
    uint64_t early_ns =
        subtract_or_zero(MAX(span->submit_ns, span->end_ns), result->start_ns + GL_CLOCK_ERROR_NS);
    busy->doubtful_ns += MIN(early_ns, result->duration_ns);
    busy->total_ns += result->duration_ns;
    if (busy->has_warned || busy->doubtful_ns < MAX(NOTABLE_DOUBT_NS, busy->total_ns / 10))
        return;
    busy->has_warned = true;
    log_note("The GL driver starts passes before the program flushes them. Where the GPU then ran "
             "out of commands, it sat idle inside a pass, so GPU times are upper bounds.");
}

uint64_t gl_busy_time_take(struct gl_busy_time *busy, const struct gl_span *span,
                           struct gpu_span *result)
{
    leave_out_back_buffer_wait(span, result);
    count_doubt(busy, span, result);

    /* A flush may begin with a wait for a buffer that the display or another context holds. */
    bool was_queued = span->flush_ns && span->flush_ns == busy->last_flush_ns &&
                      span->flush_ns <= busy->last_end_ns;
    uint64_t between_ns = was_queued && !span->follows_wait
                              ? subtract_or_zero(result->start_ns, busy->last_end_ns)
                              : 0;
    busy->last_end_ns = result->start_ns + result->duration_ns;
    busy->last_flush_ns = span->flush_ns;
    return between_ns;
}

void gl_busy_time_skip(struct gl_busy_time *busy)
{
    busy->last_end_ns = busy->last_flush_ns = 0;
}
