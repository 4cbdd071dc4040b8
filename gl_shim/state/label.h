/* Hooks on debug groups and on the labels of objects. They need a current context. */
#pragma once

#include "gl_shim/state/context.h"

/* A negative length means that the text ends at a NUL. A group's bounds end a pass. */
void gl_debug_group_push(GLenum source, GLsizei length, const GLchar *text);
void gl_group_push(GLsizei length, const GLchar *text);
void gl_group_pop(void);
void gl_object_label(GLenum kind, GLuint name, GLsizei length, const GLchar *text);
