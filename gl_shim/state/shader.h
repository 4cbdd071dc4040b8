/*
 * Hooks that follow shaders from their source to a link. The driver is asked nothing: one that
 * compiles on other threads may answer only when it has finished. They need a current context.
 */
#pragma once

#include "common/capture/records_gpu.h"
#include "gl_shim/state/objects.h"

void gl_shader_created(GLuint shader, GLenum type);
void gl_shader_sourced(GLuint shader, GLsizei count, const GLchar *const *strings,
                       const GLint *lengths);
void gl_shaders_made_from_binary(GLsizei count, const GLuint *shaders, const void *binary,
                                 GLsizei size);
void gl_shader_attach(GLuint program, GLuint shader);
void gl_shader_detach(GLuint program, GLuint shader);
void gl_shader_delete(GLuint shader);

/* Takes the arguments of glShaderSource, valid or not. Returns the hash that names its file. */
uint64_t gl_shader_take_source(GLsizei count, const GLchar *const *strings, const GLint *lengths);

struct shader_code gl_shader_code(uint64_t hash, GLenum type);

/* The record's hash is a sum, so that the order of the shaders does not matter. */
void gl_shaders_describe_locked(const struct gl_objects *shared, const struct gl_program *program,
                                struct pipeline_record *record);
void gl_shaders_detach_all_locked(struct gl_objects *shared, struct gl_program *program);
