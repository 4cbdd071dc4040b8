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

/* Takes the current context, or NULL. `has_waited` is for a call that has waited for the GPU. */
void gl_submit_begin(struct gl_context *context);
void gl_submit_end(bool has_waited);

/* Hides the current context, which may be NULL, until the end of the swap. */
struct gl_present gl_present_begin(uintptr_t drawable);
void gl_present_end(const struct gl_present *present, bool succeeded);
