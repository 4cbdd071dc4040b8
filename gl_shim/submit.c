#include "gl_shim/submit.h"

#include <errno.h>

#include "core/frames.h"
#include "gl_shim/framebuffer.h"
#include "gl_shim/results.h"
#include "gl_shim/work.h"

/* An overlay that draws inside a swap may have a context of its own current. */
static struct gl_context *program_context(void)
{
    return gl_entry_is_nested() ? NULL : gl_context_unsealed();
}

void gl_submit_begin(void)
{
    struct gl_context *context = program_context();
    if (context) {
        gl_work_end(context);
        gl_timeline_submit(&context->timeline);
    }
}

static void collect_with(void (*collect)(struct gl_timeline *))
{
    struct gl_context *context = program_context();
    int saved_errno = errno;
    if (context)
        collect(&context->timeline);
    errno = saved_errno;
}

void gl_submit_end(void)
{
    collect_with(gl_results_collect_sometimes);
}

void gl_finish_end(void)
{
    collect_with(gl_results_collect);
}

void gl_present_begin(void)
{
    struct gl_context *context = program_context();
    if (context && context->timeline.state == GL_TIMELINE_ON)
        gl_window_measure(context);
    gl_submit_begin();
}

void gl_present_end(uintptr_t drawable, bool succeeded)
{
    collect_with(gl_results_collect);
    if (succeeded && drawable && !gl_entry_is_nested())
        frames_present(&(uint64_t){drawable}, 1);
}
