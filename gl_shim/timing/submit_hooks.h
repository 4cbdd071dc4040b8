/*
 * Hooks on calls that hand work to the GPU. A span ends before them: across a flush it would count
 * the time in which the GPU had nothing to do. Results are read after them.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "runtime/recorder/frame_boundary.h"

struct gl_context;

struct gl_present {
    struct gl_context *context;
    struct surface_present surface;
};

/* These take the current context, or NULL. Before a call that flushes, and one that may. */
void gl_flush_begin(struct gl_context *context);
void gl_submit_begin(struct gl_context *context);

/* Before a fence is made or waited for, which drivers try to do without a flush. */
void gl_fence_begin(struct gl_context *context);

/* Before a call that makes the GPU wait for another context, API or process. */
void gl_server_wait_begin(struct gl_context *context);

/* After any such call; after one that has waited for all work; after a read of pixels. */
void gl_submit_end(void);
void gl_finish_end(void);
void gl_read_pixels_end(void);

void gl_fence_made(const void *fence);
void gl_fence_wait_end(const void *fence, bool is_signalled);

/* Hides the current context, which may be NULL, until the end of the swap. */
struct gl_present gl_present_begin(uintptr_t drawable);
void gl_present_end(const struct gl_present *present, bool succeeded);
