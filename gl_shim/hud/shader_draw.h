/* Draws the panel where a blit will not do: see-through, in ES 2, and to multisampled ES. */
#pragma once

#include "gl_shim/hud/hud.h"
#include "gl_shim/hud/saved_state.h"

/* Why it cannot be drawn now, or NULL. */
const char *gl_hud_shader_refusal(struct gl_hud *hud, const struct gl_driver *driver);

/* Draws the bound texture over `box`, in GL's coordinates. */
void gl_hud_shader_draw(const struct gl_hud *hud, struct gl_saved_state *state, struct box box,
                        bool blends);
