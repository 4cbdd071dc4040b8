/*
 * Follows programs and program pipelines, which the capture calls pipelines: their hashes, their
 * labels and their first use.
 */
#pragma once

#include "gl_shim/state/context.h"

void gl_program_use_slowly(struct gl_context *context, GLuint program);

ALWAYS_INLINE void gl_program_use(GLuint program)
{
    struct gl_context *context = gl_current;
    if (LIKELY(context->programs.used[program % GL_PROGRAM_CACHE_SIZE].name == program &&
               !context->list_mode))
        context->programs.program = program;
    else
        gl_program_use_slowly(context, program);
}

/* The number of the pipeline that a draw or dispatch is about to use, or 0. Reports a first use. */
uint32_t gl_program_resolve(struct gl_context *context, bool *is_first_use);

/* Hooks, which need a current context, as gl_program_use does. */
void gl_program_linked(GLuint program);
void gl_program_made_from_source(GLuint program, GLenum type, GLsizei count,
                                 const GLchar *const *strings);
void gl_program_made_from_binary(GLuint program, const void *binary, GLsizei size);
void gl_program_forget(GLuint program);

void gl_program_pipeline_bind(GLuint pipeline);
void gl_program_pipeline_use(GLuint pipeline, GLbitfield stages, GLuint program);
void gl_program_pipelines_delete(GLsizei count, const GLuint *pipelines);
