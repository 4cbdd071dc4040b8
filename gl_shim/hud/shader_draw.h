/* Draws the panel where ES cannot blit it: in ES 2, and to a multisampled surface. */
#pragma once

#include "gl_shim/hud/hud.h"
#include "gl_shim/hud/saved_state.h"

/* Draws the bound texture over `box`, in GL's coordinates. Returns why it did not, or NULL. */
const char *gl_hud_shader_draw(struct gl_hud *hud, struct gl_saved_state *state, struct box box);
