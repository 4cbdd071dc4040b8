/* Facts about pixel formats. */
#pragma once

#include <glad/gl.h>
#include <stdint.h>

/* A width, height or depth, or 0 if no driver would take it. */
static inline int64_t gl_credible_extent(GLsizei extent)
{
    return extent > 0 && extent <= 1 << 16 ? extent : 0;
}

/* The size of a block of pixels without padding, or 0 if no driver would take the arguments. */
int64_t gl_pixel_bytes(GLenum format, GLenum type, GLsizei width, GLsizei height, GLsizei depth);

/* The name of an internal format, such as "RGBA8". Generated. */
const char *gl_format_name(GLenum format);
