/* Sets up the blending of a see-through panel, and puts the program's back. */
#pragma once

#include "gl_shim/hud/saved_state.h"

struct gl_blend_state {
    GLenum factors[4];   /* source and destination of the colour, then of alpha */
    GLenum equations[2]; /* of the colour and of alpha */
};

/* Blending must have been disabled through the saved state, which enables it again if need be. */
struct gl_blend_state gl_blend_state_begin(const struct gl_driver *driver);
void gl_blend_state_end(const struct gl_driver *driver, const struct gl_blend_state *saved);
