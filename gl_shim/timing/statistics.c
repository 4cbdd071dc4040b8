#include "gl_shim/timing/statistics.h"

#include "common/capture/format.h"
#include "runtime/gpu/counters.h"
#include "runtime/process/log.h"
#include "runtime/process/self_stats.h"

enum {
    SPAN_LIMIT = 4096
};

static const GLenum targets[STATISTIC_COUNT] = {
    [STATISTIC_VERTICES] = GL_VERTICES_SUBMITTED,
    [STATISTIC_PRIMITIVES] = GL_PRIMITIVES_SUBMITTED,
    [STATISTIC_VERTEX_INVOCATIONS] = GL_VERTEX_SHADER_INVOCATIONS,
    [STATISTIC_CLIPPING_IN] = GL_CLIPPING_INPUT_PRIMITIVES,
    [STATISTIC_CLIPPING_OUT] = GL_CLIPPING_OUTPUT_PRIMITIVES,
    [STATISTIC_FRAGMENT_INVOCATIONS] = GL_FRAGMENT_SHADER_INVOCATIONS,
    [STATISTIC_COMPUTE_INVOCATIONS] = GL_COMPUTE_SHADER_INVOCATIONS,
};

bool gl_statistics_has_target(GLenum target)
{
    for (int i = 0; i < STATISTIC_COUNT; i++) {
        if (targets[i] == target)
            return true;
    }
    return false;
}

void gl_statistics_start(struct gl_timeline *timeline)
{
    const struct gl_driver *driver = timeline->driver;
    for (int i = 0; driver->has_statistics && i < STATISTIC_COUNT; i++) {
        GLint bits = 0;
        if (i != STATISTIC_COMPUTE_INVOCATIONS || driver->version >= 43)
            driver->calls.GetQueryiv(targets[i], GL_QUERY_COUNTER_BITS, &bits);
        timeline->counter_mask |= (unsigned)(bits > 0) << i;
    }
    if (!timeline->counter_mask)
        log_problem("a GL context has no pipeline statistics, so it gets no counters");
}

static bool is_counted(const struct gl_timeline *timeline, int counter)
{
    return timeline->counter_mask >> counter & 1;
}

void gl_statistics_begin(struct gl_timeline *timeline)
{
    struct gl_span *span = &timeline->open;
    if (timeline->program_counts && !timeline->gave_way)
        log_note("The program makes pipeline statistics queries of its own, so drawprof's counters "
                 "for that GL context gave way to them.");
    timeline->gave_way = timeline->program_counts;
    if (timeline->gave_way || !span->stamp_count) {
        self_stats_add_drops(DROP_GPU_COUNTERS, 1);
        return;
    }
    span->has_counters = true;
    for (int i = 0; i < STATISTIC_COUNT; i++) {
        if (is_counted(timeline, i))
            span->counters[i] = gl_query_pool_take(&timeline->pool, timeline->driver,
                                                   GL_QUERY_KIND_FIRST_COUNTER + i, SPAN_LIMIT);
        if (span->counters[i])
            timeline->driver->calls.BeginQuery(targets[i], span->counters[i]);
    }
}

void gl_statistics_end(struct gl_timeline *timeline)
{
    for (int i = 0; i < STATISTIC_COUNT; i++) {
        if (timeline->open.counters[i])
            timeline->driver->calls.EndQuery(targets[i]);
    }
}

bool gl_statistics_are_available(const struct gl_timeline *timeline, const struct gl_span *span)
{
    for (int i = 0; i < STATISTIC_COUNT; i++) {
        if (span->counters[i] && !gl_query_is_available(timeline->driver, span->counters[i]))
            return false;
    }
    return true;
}

void gl_statistics_send(const struct gl_timeline *timeline, const struct gl_span *span,
                        struct counted_pass pass)
{
    if (!span->has_counters)
        return;
    uint64_t values[STATISTIC_COUNT];
    for (int i = 0; i < STATISTIC_COUNT; i++) {
        values[i] = NOT_MEASURED;
        if (is_counted(timeline, i) &&
            (span->spoiled || !span->counters[i] ||
             !gl_query_read(timeline->driver, span->counters[i], &values[i]))) {
            self_stats_add_drops(DROP_GPU_COUNTERS, 1);
            return;
        }
    }
    counters_add_statistics(pass, values);
}
