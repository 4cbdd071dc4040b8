/* The surfaces that a context has presented, and the calls that may end a frame without a swap. */
#pragma once

#include <glad/gl.h>

#include "gl_shim/winsys/surface_query.h"
#include "runtime/recorder/frame_ends.h"

struct gl_context;

enum {
    GL_SURFACES_OF_CONTEXT = 16
};

/* All zero is the start. */
struct gl_surfaces {
    struct gl_surface {
        uintptr_t drawable;
        struct gl_surface_facts facts;
        GLint viewport_width, viewport_height; /* when those were asked for */
        int set_interval;                      /* likewise */
        unsigned times_asked;
        uint64_t asked_ns, used_ns;
    } items[GL_SURFACES_OF_CONTEXT];
};

/*
 * Before a swap of `drawable`. `context` is the current one, or NULL. The window system is asked
 * only at first, and after the viewport or the swap interval has changed.
 */
struct surface_present gl_surface_describe(struct gl_context *context, uintptr_t drawable);

void gl_surface_destroyed(uintptr_t drawable);

/* When a context ends: GLX has no call that tells of the end of a plain window. */
void gl_surfaces_close(const struct gl_context *context);

/* After a call that hands work to the GPU. `flushes` is for glFlush, glFinish and their like. */
void gl_surface_handed_over(uint32_t command, bool flushes);
