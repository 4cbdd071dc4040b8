/* Names spans: by the open debug groups, else by an object's label, else by a description. */
#pragma once

#include "gl_shim/state/context.h"

/* Hooks. A negative length means that the text ends at a NUL. A group's bounds end a pass. */
void gl_debug_group_push(GLenum source, GLsizei length, const GLchar *text);
void gl_group_push(GLsizei length, const GLchar *text);
void gl_group_pop(void);
void gl_object_label(GLenum kind, GLuint name, GLsizei length, const GLchar *text);

/* The name of the open span, as a number. Takes locks. */
uint32_t gl_label_of_task(const struct gl_context *context);
