#include "gl_shim/timing/submit_hooks.h"

#include "common/os/process.h"
#include "gl_shim/state/framebuffer.h"
#include "gl_shim/timing/pass_tracker.h"
#include "gl_shim/timing/result_reader.h"
#include "runtime/process/clock.h"

static void submit(struct gl_context *context, bool must_flush)
{
    if (context && !gl_context_is_sealed(context)) {
        gl_pass_tracker_end_span(context);
        gl_timeline_submit(&context->timeline, must_flush);
    }
}

static bool swaps_lately(const struct gl_context *context)
{
    return gl_poll_rule_swaps_lately(&context->timeline.poll_rule, clock_now_ns());
}

void gl_flush_begin(struct gl_context *context)
{
    submit(context, true);
}

void gl_submit_begin(struct gl_context *context)
{
    submit(context, false);
}

/* Where there are no swaps, fences may be all that ends a pass. */
void gl_fence_begin(struct gl_context *context)
{
    if (context && !(context->driver.tiled && swaps_lately(context)))
        submit(context, false);
}

void gl_server_wait_begin(struct gl_context *context)
{
    if (!context)
        return;
    if (!context->driver.tiled && !context->driver.software)
        gl_pass_tracker_end_span(context);
    context->timeline.has_wait = true;
}

static void read_results(void (*poll)(struct gl_timeline *timeline))
{
    struct gl_context *context = gl_context_unsealed();
    if (!context)
        return;
    os_error_state saved_error = os_save_error();
    poll(&context->timeline);
    os_restore_error(saved_error);
}

void gl_submit_end(void)
{
    read_results(gl_result_reader_poll_sometimes);
}

void gl_finish_end(void)
{
    struct gl_context *context = gl_context_unsealed();
    if (context) {
        context->timeline.poll_rule.finished_ns = clock_now_ns();
        /* For a timestamp llvmpipe reads the last draw's uniforms again, wherever they were. */
        context->may_have_freed = context->lends_memory && context->driver.software;
    }
    read_results(gl_result_reader_poll);
}

/* A tiler may have run only the work that the pixels needed, so swaps are the better guide. */
void gl_read_pixels_end(void)
{
    const struct gl_context *context = gl_context_unsealed();
    if (!context || !context->timeline.spans.count)
        return;
    const struct gl_driver *driver = &context->driver;
    os_error_state saved_error = os_save_error();
    bool has_waited =
        !swaps_lately(context) &&
        !(driver->has_unpack_buffers && gl_driver_integer(driver, GL_PIXEL_PACK_BUFFER_BINDING));
    os_restore_error(saved_error);
    if (has_waited)
        gl_finish_end();
    else
        read_results(gl_result_reader_poll);
}

void gl_fence_made(const void *fence)
{
    if (gl_current) {
        gl_current->timeline.poll_rule.fence = fence;
        gl_current->timeline.poll_rule.fence_ns = clock_now_ns();
    }
    gl_submit_end();
}

void gl_fence_wait_end(const void *fence, bool is_signalled)
{
    struct gl_poll_rule *rule = gl_current ? &gl_current->timeline.poll_rule : NULL;
    if (!rule || !is_signalled || fence != rule->fence || swaps_lately(gl_current)) {
        gl_submit_end();
        return;
    }
    rule->finished_ns = MAX(rule->finished_ns, rule->fence_ns);
    read_results(gl_result_reader_poll);
}

struct gl_present gl_present_begin(uintptr_t drawable)
{
    struct gl_context *context = gl_context_hide();
    if (context && context->timeline.state == GL_TIMELINE_ON)
        gl_surface_estimate_size(context);
    gl_flush_begin(context);
    gl_hud_draw(context, drawable);
    if (context) {
        context->has_back_buffer = false;
        gl_poll_rule_swap(&context->timeline.poll_rule, clock_now_ns());
    }
    return (struct gl_present){context, gl_surface_describe(context, drawable)};
}

void gl_present_end(const struct gl_present *present, bool succeeded)
{
    gl_context_show(present->context);
    if (present->context)
        present->context->may_have_freed = false;
    read_results(gl_result_reader_poll);
    if (!succeeded || !present->surface.surface || gl_entry_is_nested())
        return;
    frame_ends_present(&present->surface, 1);
    gl_surface_handed_over(COMMAND_NONE, false);
    if (present->context)
        frame_ends_draw_to(present->context->drawable);
}
