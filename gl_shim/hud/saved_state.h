/* Changes a context's state for the panel, and puts it back. Only what differs is touched. */
#pragma once

#include "gl_shim/state/driver.h"

enum {
    GL_HUD_MAX_CHANGES = 32
};

/* Why the panel steps aside when a binding could not be restored. */
#define GL_HUD_DELETED_OBJECT "the program has left a deleted object bound across the swap"

struct gl_saved_state {
    const struct gl_driver *driver;
    GLuint draw_framebuffer, read_framebuffer, texture, unpack_buffer;
    size_t disabled_count, store_count;
    GLenum disabled[GL_HUD_MAX_CHANGES];
    struct gl_pixel_store {
        GLenum name;
        GLint value;
    } stores[GL_HUD_MAX_CHANGES];
};

/*
 * Makes the surface the target of unclipped, unconverted writes, and uploads come from memory as it
 * lies. The caller may then bind any framebuffer and 2D texture. False, with nothing changed, if a
 * binding could not be restored.
 */
bool gl_saved_state_save(struct gl_saved_state *state, const struct gl_driver *driver);
void gl_saved_state_disable(struct gl_saved_state *state, GLenum capability);
void gl_saved_state_restore(const struct gl_saved_state *state);

/* Of the first viewport and draw buffer alone. Nothing is saved. */
void gl_hud_set_capability(const struct gl_driver *driver, GLenum capability, bool on);

/* Whether the context has glBlitFramebuffer, and separate bindings to read and to draw. */
bool gl_hud_has_blit(const struct gl_driver *driver);
