#include "gl_shim/timing/statistics.h"

#include "common/capture/format.h"
#include "runtime/gpu/gpu_sums.h"
#include "runtime/process/log.h"
#include "runtime/process/self_stats.h"

enum {
    SPAN_LIMIT = 4096
};

static const GLenum targets[COUNTER_COUNT] = {
    [COUNTER_VERTICES] = GL_VERTICES_SUBMITTED,
    [COUNTER_PRIMITIVES] = GL_PRIMITIVES_SUBMITTED,
    [COUNTER_VERTEX_INVOCATIONS] = GL_VERTEX_SHADER_INVOCATIONS,
    [COUNTER_CLIPPING_IN] = GL_CLIPPING_INPUT_PRIMITIVES,
    [COUNTER_CLIPPING_OUT] = GL_CLIPPING_OUTPUT_PRIMITIVES,
    [COUNTER_FRAGMENT_INVOCATIONS] = GL_FRAGMENT_SHADER_INVOCATIONS,
    [COUNTER_COMPUTE_INVOCATIONS] = GL_COMPUTE_SHADER_INVOCATIONS,
};

bool gl_statistics_has_target(GLenum target)
{
    for (int i = 0; i < COUNTER_COUNT; i++) {
        if (targets[i] == target)
            return true;
    }
    return false;
}

void gl_statistics_start(struct gl_timeline *timeline)
{
    const struct gl_driver *driver = timeline->driver;
    for (int i = 0; driver->has_statistics && i < COUNTER_COUNT; i++) {
        GLint bits = 0;
        if (i != COUNTER_COMPUTE_INVOCATIONS || driver->version >= 43)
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

void gl_statistics_begin(struct gl_timeline *timeline, uint64_t pixels)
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
    span->pixels = pixels;
    for (int i = 0; i < COUNTER_COUNT; i++) {
        if (is_counted(timeline, i))
            span->counters[i] = gl_query_pool_take(&timeline->pool, timeline->driver,
                                                   GL_QUERY_KIND_FIRST_COUNTER + i, SPAN_LIMIT);
        if (span->counters[i])
            timeline->driver->calls.BeginQuery(targets[i], span->counters[i]);
    }
}

void gl_statistics_end(struct gl_timeline *timeline)
{
    for (int i = 0; i < COUNTER_COUNT; i++) {
        if (timeline->open.counters[i])
            timeline->driver->calls.EndQuery(targets[i]);
    }
}

bool gl_statistics_are_available(const struct gl_timeline *timeline, const struct gl_span *span)
{
    for (int i = 0; i < COUNTER_COUNT; i++) {
        if (span->counters[i] && !gl_query_is_available(timeline->driver, span->counters[i]))
            return false;
    }
    return true;
}

void gl_statistics_send(const struct gl_timeline *timeline, const struct gl_span *span)
{
    if (!span->has_counters)
        return;
    struct gpu_counters_record record = {span->label, 1, span->pixels};
    for (int i = 0; i < COUNTER_COUNT; i++) {
        record.values[i] = NOT_MEASURED;
        if (is_counted(timeline, i) &&
            (span->spoiled || !span->counters[i] ||
             !gl_query_read(timeline->driver, span->counters[i], &record.values[i]))) {
            self_stats_add_drops(DROP_GPU_COUNTERS, 1);
            return;
        }
    }
    gpu_sums_add_counters(&record);
}
