/*
 * Hooks on calls that hand work to the GPU. A span ends before them: across a flush it would count
 * the time in which the GPU had nothing to do. Results are read after them.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct gl_context;

/* Takes the current context, or NULL. `has_waited` is for a call that has waited for the GPU. */
void gl_submit_begin(struct gl_context *context);
void gl_submit_end(bool has_waited);

/* Hides the current context, which may be NULL, until the end of the swap. */
struct gl_context *gl_present_begin(uintptr_t drawable);
void gl_present_end(struct gl_context *context, uintptr_t drawable, bool succeeded);
