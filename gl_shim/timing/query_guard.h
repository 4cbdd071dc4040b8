/*
 * Hooks that keep drawprof's queries out of the program's sight. A compatibility context lets it
 * use any name without generating it, so a name that it mentions stops being ours first.
 */
#pragma once

#include <glad/gl.h>
#include <stdbool.h>

void gl_queries_named(GLsizei count, const GLuint *queries);
void gl_query_target_named(GLenum target);
void gl_query_starting(GLenum target, GLuint query);

/* Takes the GL_GPU_DISJOINT_EXT that the program has read. True if we read an event before it. */
bool gl_disjoint_exchange(bool disjoint);

/* Before the program makes a performance monitor or query of its own. Ours then end for good. */
void gl_program_counts_hardware(void);

/* Takes the error that the program has read. Returns the one that it would have got without us. */
GLenum gl_error_exchange(GLenum error);
