#include "gl_shim/state/display_list.h"

#include "common/os/process.h"
#include "gl_shim/timing/pass_tracker.h"
#include "runtime/process/log.h"

/* For the whole process, because contexts share lists and lists call each other. */
static atomic_bool some_list_is_opaque;

void gl_list_mark_opaque(void)
{
    atomic_store_explicit(&some_list_is_opaque, true, memory_order_relaxed);
}

static struct gl_context *legacy_context(void)
{
    return gl_current && gl_current->driver.has_legacy_calls ? gl_current : NULL;
}

void gl_primitive_begin(GLenum mode)
{
    struct gl_context *context = legacy_context();
    if (!context || mode > GL_PATCHES)
        return;
    context->list_has_open_primitive = context->list_mode;
    if (context->list_mode != GL_COMPILE && !context->in_primitive) {
        context->primitive_is_watched = gl_draw_begin();
        context->in_primitive = true;
    }
}

void gl_primitive_end(void)
{
    struct gl_context *context = legacy_context();
    if (!context)
        return;
    if (context->list_mode && !context->list_has_open_primitive)
        gl_list_mark_opaque();
    context->list_has_open_primitive = false;
    if (context->list_mode != GL_COMPILE && context->in_primitive) {
        context->in_primitive = false;
        if (context->primitive_is_watched)
            gl_call_end();
    }
}

void gl_list_begin(GLuint list, GLenum mode)
{
    struct gl_context *context = legacy_context();
    if (!context || gl_context_is_sealed(context) || !list ||
        (mode != GL_COMPILE && mode != GL_COMPILE_AND_EXECUTE))
        return;
    gl_pass_tracker_end_span(context);
    context->list_mode = mode;
}

void gl_list_end(void)
{
    struct gl_context *context = legacy_context();
    if (!context || context->in_primitive)
        return;
    if (context->list_has_open_primitive)
        gl_list_mark_opaque();
    context->list_has_open_primitive = false;
    context->list_mode = 0;
    if (context->misses_draws && !context->is_opaque)
        gl_lists_end_timing(context); /* the call of the list will not be seen */
}

/* From here on the context could be inside glBegin at any time, so it stays sealed. */
static void stop_following(struct gl_context *context)
{
    os_error_state saved_error = os_save_error();
    if (!gl_context_is_sealed(context)) {
        gl_pass_tracker_end_span(context);
        gl_timeline_stop(&context->timeline);
    }
    context->is_opaque = true;
    log_problem("a display list holds a query or half of a glBegin and glEnd, so the GPU time of "
                "contexts that call lists is not measured");
    os_restore_error(saved_error);
}

bool gl_lists_end_timing(struct gl_context *context)
{
    if (!context->driver.has_legacy_calls ||
        !atomic_load_explicit(&some_list_is_opaque, memory_order_relaxed))
        return false;
    stop_following(context);
    return true;
}

bool gl_list_call_begin(void)
{
    struct gl_context *context = legacy_context();
    if (!context || context->is_opaque || context->list_mode == GL_COMPILE)
        return false;
    return !gl_lists_end_timing(context) && gl_draw_begin();
}
