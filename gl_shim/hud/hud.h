/*
 * The in-game panel in a GL context. A program may choose the names of its own textures,
 * framebuffers and buffers, so the panel's exist only inside one swap.
 */
#pragma once

#include <glad/gl.h>

#include "runtime/hud/placement.h"

struct gl_context;

/* All zero is the start. */
struct gl_hud {
    void *pixels; /* RGBA at scale 1, top row first */
    uint64_t revision;
    bool is_see_through; /* those pixels are */
    uintptr_t drawable;  /* the one that was measured */
    uint64_t measured_revision;
    int width, height;
    GLsizei viewport_width, viewport_height; /* then */
    GLuint program;                          /* only the driver can name one */
    bool program_failed;
};

/* Before a swap of `drawable`, with no span open. `context` is the current one, or NULL. */
void gl_hud_draw(struct gl_context *context, uintptr_t drawable);

/* Calls no driver. */
void gl_hud_finish(struct gl_hud *hud);
