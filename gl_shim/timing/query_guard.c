#include "gl_shim/timing/query_guard.h"

#include "gl_shim/state/display_list.h"
#include "gl_shim/timing/pass_tracker.h"
#include "gl_shim/timing/statistics.h"
#include "runtime/process/log.h"

void gl_queries_named(GLsizei count, const GLuint *queries)
{
    /* Deleting is never compiled into a list. */
    struct gl_context *context = gl_current;
    if (!context || gl_context_refuses_calls(context) || !queries)
        return;
    struct gl_timeline *timeline = &context->timeline;
    for (GLsizei i = 0; i < count; i++) {
        if (timeline->open.has_counters && gl_query_pool_owns(&timeline->pool, queries[i]))
            gl_pass_tracker_end_span(context);
        gl_timeline_give_up(timeline, queries[i]);
    }
}

void gl_query_target_named(GLenum target)
{
    if (gl_current && gl_current->timeline.open.has_counters && gl_statistics_has_target(target))
        gl_pass_tracker_end_span(gl_current);
}

void gl_query_starting(GLenum target, GLuint query)
{
    struct gl_context *context = gl_current;
    if (!context)
        return;
    gl_query_target_named(target);
    gl_queries_named(1, &query);
    context->timeline.program_counts |= gl_statistics_has_target(target);
    if (context->list_mode)
        gl_list_mark_opaque();
}

bool gl_disjoint_exchange(bool disjoint)
{
    if (!gl_current || !gl_current->driver.calls.EXT_disjoint_timer_query)
        return false;
    struct gl_timeline *timeline = &gl_current->timeline;
    timeline->disjoint_for_us |= disjoint;
    bool owed = timeline->disjoint_for_program;
    timeline->disjoint_for_program = false;
    return owed;
}

void gl_program_counts_hardware(void)
{
    struct gl_context *context = gl_current;
    if (!context || gl_context_is_sealed(context) || !counters_are_wanted())
        return;
    log_problem("Hardware counters give way to the program's own performance queries.");
    context->timeline.hardware.program_counts = true;
    gl_pass_tracker_end_span(context);
    gl_hardware_counters_stop(&context->timeline.hardware);
}

/* While one error is unread, GL records no other. */
GLenum gl_error_exchange(GLenum error)
{
    GLenum *owed = &gl_current->timeline.hardware.program_error;
    error = *owed ?: error;
    *owed = GL_NO_ERROR;
    return error;
}
