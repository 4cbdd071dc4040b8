/* Hooks that follow glBegin and display lists, inside which the context is sealed. */
#pragma once

#include <glad/gl.h>
#include <stdbool.h>

void gl_primitive_begin(GLenum mode);
void gl_primitive_end(void);

void gl_list_begin(GLuint list, GLenum mode);
void gl_list_end(void);

/* Like gl_draw_begin. */
bool gl_list_call_begin(void);

/* The list being compiled does something that drawprof needs to see, and cannot in a replay. */
void gl_list_mark_opaque(void);

struct gl_context;

/* Before a list may be called. If that could do anything, seals the context for good. */
bool gl_lists_end_timing(struct gl_context *context);
