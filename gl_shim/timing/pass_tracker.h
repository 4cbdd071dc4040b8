/*
 * Divides a context's commands into GPU spans. A pass stays open over a run of draws and clears on
 * one framebuffer; any other task is one call. The *_begin hooks say whether gl_call_end must
 * follow the call.
 *
 * A stamp inside a pass makes a tiler store and load its tiles, so there a pass takes in the other
 * tasks and groups that come before its end, and a run of one task is one span.
 *
 * Where draws have no wrappers, a pass is kept open for them, from one change of framebuffer or
 * flush to the next. It too takes in the other tasks and groups.
 */
#pragma once

#include "gl_shim/state/context.h"

bool gl_draw_prepare(struct gl_context *context);

ALWAYS_INLINE bool gl_draw_begin(void)
{
    struct gl_context *context = gl_current;
    return context && UNLIKELY(!context->draws_are_plain) && gl_draw_prepare(context);
}

#define GL_PINNED_MEMORY_TARGET 0x9160 /* of GL_AMD_pinned_memory */

void gl_pass_tracker_open_ahead(struct gl_context *context);

/* After any call that may have ended a span. */
ALWAYS_INLINE void gl_expect_draws(void)
{
    struct gl_context *context = gl_current;
    if (context && UNLIKELY(context->misses_draws) && context->task == GL_TASK_NONE)
        gl_pass_tracker_open_ahead(context);
}

bool gl_clear_begin(void);
bool gl_task_begin(enum gl_task task);
bool gl_named_clear_begin(GLuint framebuffer);
bool gl_image_upload_begin(uint32_t command, int64_t bytes, const void *pixels);
bool gl_buffer_upload_begin(uint32_t command, int64_t bytes, const void *data);
void gl_call_end(void);

/* With one, a null pointer to pixels is an offset into it. */
bool gl_has_unpack_buffer(void);

/* Counts a size that the program gave, unless the call cannot have been valid. */
void gl_count_bytes(uint32_t command, int64_t bytes);

/* Ends the open span, before the state that names it changes. Does nothing while sealed. */
void gl_pass_tracker_end_span(struct gl_context *context);

/* Before the draw framebuffer, or what is attached to it, changes. */
void gl_pass_tracker_change_target(struct gl_context *context);

/* Before a debug group begins or ends. */
void gl_pass_tracker_change_group(struct gl_context *context);
