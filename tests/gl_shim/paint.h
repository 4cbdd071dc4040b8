/* Small things to draw with, in any profile from ES 2 on. They act on the current context. */
#pragma once

#include <stdint.h>

#include "tests/gl_shim/window.h"

/* Fills the rectangle in uniform 0, in clip space, with a pattern of that many steps a pixel. */
GLuint paint_program(int steps);

/* Binds a square of four vertices for a strip, and six indices for triangles. */
void paint_bind_square(void);

/* Binds a new framebuffer with a square RGBA texture. */
GLuint paint_bind_target(GLsizei size);

/* Binds a square and a cheap program that covers the target. */
void paint_set_up(void);

void paint_use(GLuint program);
void paint_square(void);

/* Runs 32 invocations of a new compute program. `label` may be NULL. */
void paint_dispatch(const char *label);

GLuint paint_compile(GLenum type, const char *version, const char *body);

/* Of the pixels of the read framebuffer, up to the window's size. */
uint64_t paint_checksum(void);
