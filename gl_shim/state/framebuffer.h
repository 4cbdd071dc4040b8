/* Follows what a context draws to. The hooks come before their calls, and end the open pass. */
#pragma once

#include "common/util/text.h"
#include "gl_shim/state/context.h"

/* They need a current context. */
void gl_framebuffer_bind(GLenum target, GLuint framebuffer);
void gl_framebuffers_delete(GLsizei count, const GLuint *framebuffers);
void gl_framebuffer_attach(GLuint framebuffer, GLenum point, struct gl_attachment attachment);
void gl_framebuffer_attach_bound(GLenum target, GLenum point, struct gl_attachment attachment);

/* Whether timestamps are undefined with the framebuffer that is bound for drawing. */
bool gl_framebuffer_defeats_timers(const struct gl_context *context);

/* Of all that the context itself knows of it: that leaves out what its images are like. */
uint64_t gl_framebuffer_hash(const struct gl_context *context, GLuint framebuffer, uint64_t hash);

/* Its own label or its first labelled attachment's, or "". These need the share group's lock. */
const char *gl_framebuffer_label_locked(const struct gl_context *context, GLuint framebuffer);

/* Zero if it is not known. */
struct gl_size gl_framebuffer_size_locked(const struct gl_context *context, GLuint framebuffer);

/* Its size and formats. */
void gl_framebuffer_describe_locked(const struct gl_context *context, GLuint framebuffer,
                                    struct text *text);

/*
 * Learns the surface's size from the viewport, which starts at that size and which programs reset
 * after a resize. Asking the window system would be a round trip, and could raise an X error.
 */
void gl_surface_estimate_size(struct gl_context *context);
