/* Follows what a context draws to. The hooks come before their calls, and end the open pass. */
#pragma once

#include "common/util/text.h"
#include "gl_shim/state/context.h"

void gl_framebuffer_bind(GLenum target, GLuint framebuffer);
void gl_framebuffers_delete(GLsizei count, const GLuint *framebuffers);
void gl_framebuffer_attach(GLuint framebuffer, GLenum point, struct gl_attachment attachment);
void gl_framebuffer_attach_bound(GLenum target, GLenum point, struct gl_attachment attachment);

/* Whether timestamps are undefined with the framebuffer that is bound for drawing. */
bool gl_framebuffer_defeats_timers(const struct gl_context *context);

/* Its own label or its first labelled attachment's, if there is one. Takes the share lock. */
void gl_framebuffer_append_label(const struct gl_context *context, GLuint framebuffer,
                                 struct text *text);

/* Zero if it is not known. Takes the share lock. */
struct gl_size gl_framebuffer_size(const struct gl_context *context, GLuint framebuffer);

/* Its size and formats. Takes the share lock. */
void gl_framebuffer_describe(const struct gl_context *context, GLuint framebuffer,
                             struct text *text);

/*
 * Learns the surface's size from the viewport, which starts at that size and which programs reset
 * after a resize. Asking the window system would be a round trip, and could raise an X error.
 */
void gl_surface_estimate_size(struct gl_context *context);
