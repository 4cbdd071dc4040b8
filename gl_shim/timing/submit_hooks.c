#include "gl_shim/timing/submit_hooks.h"

#include "common/os/process.h"
#include "gl_shim/state/framebuffer.h"
#include "gl_shim/timing/pass_tracker.h"
#include "gl_shim/timing/result_reader.h"

void gl_submit_begin(struct gl_context *context)
{
    if (context && !gl_context_is_sealed(context)) {
        gl_pass_tracker_end_span(context);
        gl_timeline_submit(&context->timeline);
    }
}

void gl_submit_end(bool has_waited)
{
    struct gl_context *context = gl_context_unsealed();
    if (!context)
        return;
    os_error_state saved_error = os_save_error();
    if (has_waited)
        gl_result_reader_poll(&context->timeline);
    else
        gl_result_reader_poll_sometimes(&context->timeline);
    os_restore_error(saved_error);
}

struct gl_present gl_present_begin(uintptr_t drawable)
{
    struct gl_context *context = gl_context_hide();
    if (context && context->timeline.state == GL_TIMELINE_ON)
        gl_surface_estimate_size(context);
    gl_submit_begin(context);
    gl_hud_draw(context, drawable);
    return (struct gl_present){context, gl_surface_describe(context, drawable)};
}

void gl_present_end(const struct gl_present *present, bool succeeded)
{
    gl_context_show(present->context);
    gl_submit_end(true);
    if (!succeeded || !present->surface.surface || gl_entry_is_nested())
        return;
    frame_ends_present(&present->surface, 1);
    gl_surface_handed_over(false);
    if (present->context)
        frame_ends_draw_to(present->context->drawable);
}
