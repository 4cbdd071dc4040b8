#include "gl_shim/timing/pass_tracker.h"

#include "common/capture/format.h"
#include "common/os/process.h"
#include "gl_shim/state/display_list.h"
#include "gl_shim/state/framebuffer.h"
#include "gl_shim/state/program.h"
#include "gl_shim/timing/span_name.h"
#include "gl_shim/timing/statistics.h"
#include "runtime/calls/call_timer.h"
#include "runtime/process/clock.h"
#include "runtime/process/process.h"

/* Smaller buffer updates come between draws by the thousand, and count as part of their pass. */
#define SMALLEST_TIMED_BUFFER_UPLOAD (INT64_C(64) << 10)
#define LARGEST_CREDIBLE_TRANSFER (INT64_C(8) << 30)

/* What a software renderer spends in a call beyond this is GPU work, and not overhead. */
#define LONG_CALL_NS (20 * NS_PER_US)
/* After so many short calls in a row, a span's draws go back to the path that reads no clock. */
#define SHORT_CALLS_TO_WATCH 64
#define SOFTWARE_TILE_SIZE 64

static enum gpu_span_kind kind_of(enum gl_task task)
{
    if (gl_task_is_pass(task))
        return GPU_SPAN_PASS;
    return task == GL_TASK_DISPATCH ? GPU_SPAN_DISPATCH : GPU_SPAN_TRANSFER;
}

void gl_pass_tracker_end_span(struct gl_context *context)
{
    if (context->task == GL_TASK_NONE || gl_context_is_sealed(context))
        return;
    os_error_state saved_error = os_save_error();
    if (context->has_many_targets && gl_framebuffer_defeats_timers(context))
        context->timeline.open.spoiled = true;
    bool is_named = context->group_name && !context->has_many_groups;
    gl_timeline_end(&context->timeline, kind_of(context->task),
                    is_named ? context->group_name : gl_span_name(context));
    context->group_name = 0;
    context->has_many_groups = context->has_many_targets = false;
    context->task = GL_TASK_NONE;
    context->short_calls_left = 0;
    context->draws_are_plain = false;
    os_restore_error(saved_error);
}

void gl_pass_tracker_change_target(struct gl_context *context)
{
    /* The program may come back without a draw, and a stamp would have split a tiler's pass. */
    if (context->misses_draws && context->driver.tiled && context->task == GL_TASK_PASS)
        context->has_many_targets = true;
    else
        gl_pass_tracker_end_span(context);
}

void gl_pass_tracker_change_group(struct gl_context *context)
{
    if (context->misses_draws) {
        context->has_many_groups = true;
    } else if (!context->driver.tiled || context->task != GL_TASK_PASS) {
        gl_pass_tracker_end_span(context);
    } else if (!context->group_name) {
        os_error_state saved_error = os_save_error();
        context->group_name = gl_span_name(context);
        context->draws_are_plain = false;
        os_restore_error(saved_error);
    }
}

/* For the details that take a lock to find, and that are off by default. */
static void prepare_details(struct gl_context *context)
{
    enum gpu_span_kind kind = kind_of(context->task);
    struct gl_size size = {0};
    if (kind == GPU_SPAN_PASS) {
        gl_share_group_lock(context->shared);
        size = gl_framebuffer_size_locked(context, context->task_framebuffer);
        gl_share_group_unlock(context->shared);
    }
    bool is_unknown = kind == GPU_SPAN_PASS && !size.width;
    context->has_many_tiles = context->driver.software &&
                              (is_unknown || MAX(size.width, size.height) > SOFTWARE_TILE_SIZE);
    if (kind == GPU_SPAN_TRANSFER)
        return;
    struct gl_timeline *timeline = &context->timeline;
    timeline->open.pixels = is_unknown ? NOT_MEASURED : (uint64_t)size.width * size.height;
    if (timeline->hardware.plan && timeline->open.stamp_count)
        gl_hardware_counters_begin(&timeline->hardware, &timeline->open.monitor);
    if (timeline->counter_mask)
        gl_statistics_begin(timeline);
}

static bool draws_to_window(const struct gl_context *context)
{
    return gl_task_is_pass(context->task)
               ? !context->task_framebuffer
               : context->task == GL_TASK_BLIT && !context->draw_framebuffer;
}

static void open_span(struct gl_context *context, enum gl_task task, GLuint framebuffer)
{
    gl_pass_tracker_end_span(context);
    context->may_have_freed = false;
    if (!gl_timeline_begin(&context->timeline))
        return;
    context->task = task;
    context->task_framebuffer = framebuffer;
    context->short_calls_left = context->driver.software ? SHORT_CALLS_TO_WATCH : 0;
    if (!context->has_back_buffer && !context->driver.software && draws_to_window(context)) {
        context->has_back_buffer = context->gets_back_buffer = true;
        context->timeline.open.follows_wait = true;
    }
    if (gl_framebuffer_defeats_timers(context))
        context->timeline.open.spoiled = true;
    if (context->timeline.per_draw || context->timeline.counter_mask ||
        context->timeline.hardware.plan)
        prepare_details(context);
}

void gl_pass_tracker_open_ahead(struct gl_context *context)
{
    /* A program that only lists the driver's abilities starts no recording. */
    if (!recording_is_running() || context->timeline.state == GL_TIMELINE_OFF ||
        context->may_have_freed || gl_context_is_sealed(context) || gl_lists_end_timing(context))
        return;
    os_error_state saved_error = os_save_error();
    open_span(context, GL_TASK_PASS, context->draw_framebuffer);
    os_restore_error(saved_error);
}

/* Whether the open span goes on after a call. A dispatch is named by its program, so it does not.
 */
static bool stays_open(const struct gl_context *context)
{
    return context->task == GL_TASK_PASS ||
           (context->driver.tiled && kind_of(context->task) == GPU_SPAN_TRANSFER);
}

static bool joins_open_span(const struct gl_context *context, enum gl_task task)
{
    bool takes_all = context->driver.tiled || context->misses_draws;
    return stays_open(context) &&
           (task == context->task || (takes_all && context->task == GL_TASK_PASS));
}

/* Puts the next call into a span. Returns whether anything is left to do after the call. */
static bool begin_call(struct gl_context *context, enum gl_task task, GLuint framebuffer,
                       bool uses_program)
{
    os_error_state saved_error = os_save_error();
    if (!joins_open_span(context, task))
        open_span(context, context->misses_draws ? GL_TASK_PASS : task,
                  context->misses_draws ? context->draw_framebuffer : framebuffer);
    else if (context->group_name && task == GL_TASK_PASS)
        context->has_many_groups = true;
    struct gl_stamp *step = &context->step;
    *step = (struct gl_stamp){.is_draw = uses_program};
    if (uses_program)
        step->pipeline = gl_program_resolve(context, &step->is_first_use);
    os_restore_error(saved_error);

    if (context->short_calls_left)
        context->call_start_ticks = clock_ticks();
    return context->task != GL_TASK_NONE &&
           (!stays_open(context) || context->gets_back_buffer || context->short_calls_left ||
            context->timeline.per_draw);
}

static void count_call_time(struct gl_context *context)
{
    uint64_t ns = clock_ticks_to_ns(subtract_or_zero(clock_ticks(), context->call_start_ticks));
    bool is_long = ns >= LONG_CALL_NS;
    context->timeline.call_ns += subtract_or_zero(ns, LONG_CALL_NS);
    context->short_calls_left = is_long ? SHORT_CALLS_TO_WATCH : context->short_calls_left - 1;
}

void gl_call_end(void)
{
    struct gl_context *context = gl_current;
    if (!context || context->task == GL_TASK_NONE)
        return;
    if (context->short_calls_left)
        count_call_time(context);
    if (context->gets_back_buffer)
        context->timeline.open.back_buffer_ns = clock_now_ns();
    context->gets_back_buffer = false;
    if (context->timeline.per_draw && (context->step.is_draw || context->task == GL_TASK_PASS)) {
        os_error_state saved_error = os_save_error();
        gl_timeline_step(&context->timeline, context->step, context->has_many_tiles);
        os_restore_error(saved_error);
    }
    if (!stays_open(context))
        gl_pass_tracker_end_span(context);
}

bool gl_draw_prepare(struct gl_context *context)
{
    if (gl_context_is_sealed(context))
        return false;
    bool watched = begin_call(context, GL_TASK_PASS, context->draw_framebuffer, true);
    context->draws_are_plain = !watched;
    return watched;
}

bool gl_clear_begin(void)
{
    return gl_current && gl_named_clear_begin(gl_current->draw_framebuffer);
}

bool gl_named_clear_begin(GLuint framebuffer)
{
    struct gl_context *context = gl_context_unsealed();
    return context &&
           begin_call(context,
                      framebuffer == context->draw_framebuffer ? GL_TASK_PASS : GL_TASK_NAMED_CLEAR,
                      framebuffer, false);
}

bool gl_task_begin(enum gl_task task)
{
    struct gl_context *context = gl_context_unsealed();
    return context && begin_call(context, task, 0, task == GL_TASK_DISPATCH);
}

static bool is_credible(int64_t bytes)
{
    return bytes > 0 && bytes <= LARGEST_CREDIBLE_TRANSFER;
}

void gl_count_bytes(uint32_t command, int64_t bytes)
{
    if (gl_current && is_credible(bytes))
        call_timer_add_bytes(command, (uint64_t)bytes);
}

bool gl_has_unpack_buffer(void)
{
    const struct gl_context *context = gl_current;
    return context && context->driver.has_unpack_buffers && !gl_context_refuses_calls(context) &&
           gl_driver_integer(&context->driver, GL_PIXEL_UNPACK_BUFFER_BINDING);
}

bool gl_image_upload_begin(uint32_t command, int64_t bytes, const void *pixels)
{
    if (!gl_current || !is_credible(bytes) || (!pixels && !gl_has_unpack_buffer()))
        return false;
    gl_count_bytes(command, bytes);
    return gl_task_begin(GL_TASK_UPLOAD);
}

bool gl_buffer_upload_begin(uint32_t command, int64_t bytes, const void *data)
{
    if (!data || !is_credible(bytes))
        return false;
    gl_count_bytes(command, bytes);
    return bytes >= SMALLEST_TIMED_BUFFER_UPLOAD && gl_task_begin(GL_TASK_UPLOAD);
}
