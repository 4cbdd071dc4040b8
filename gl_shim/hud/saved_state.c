#include "gl_shim/hud/saved_state.h"

bool gl_hud_has_blit(const struct gl_driver *driver)
{
    return driver->version >= 30 || (!driver->es && driver->calls.ARB_framebuffer_object);
}

static bool is_indexed(const struct gl_driver *driver, GLenum capability)
{
    const GladGLContext *gl = &driver->calls;
    if (capability == GL_SCISSOR_TEST)
        return driver->es ? gl->OES_viewport_array
                          : driver->version >= 41 || gl->ARB_viewport_array;
    return capability == GL_BLEND && (driver->version >= 32 || gl->OES_draw_buffers_indexed);
}

/* glEnable would also set the viewports and draw buffers after the first. */
void gl_hud_set_capability(const struct gl_driver *driver, GLenum capability, bool on)
{
    const GladGLContext *gl = &driver->calls;
    if (!is_indexed(driver, capability))
        (on ? gl->Enable : gl->Disable)(capability);
    else if (driver->es && driver->version < 32)
        (on ? gl->EnableiOES : gl->DisableiOES)(capability, 0);
    else
        (on ? gl->Enablei : gl->Disablei)(capability, 0);
}

void gl_saved_state_disable(struct gl_saved_state *state, GLenum capability)
{
    if (state->driver->calls.IsEnabled(capability)) {
        gl_hud_set_capability(state->driver, capability, false);
        state->disabled[state->disabled_count++] = capability;
    }
}

static void clear_store(struct gl_saved_state *state, GLenum name)
{
    GLint value = gl_driver_integer(state->driver, name);
    if (value) {
        state->driver->calls.PixelStorei(name, 0);
        state->stores[state->store_count++] = (struct gl_pixel_store){name, value};
    }
}

static void bind_framebuffers(const struct gl_driver *driver, GLuint draw, GLuint read)
{
    if (gl_hud_has_blit(driver)) {
        driver->calls.BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw);
        driver->calls.BindFramebuffer(GL_READ_FRAMEBUFFER, read);
    } else {
        driver->calls.BindFramebuffer(GL_FRAMEBUFFER, draw);
    }
}

bool gl_saved_state_save(struct gl_saved_state *state, const struct gl_driver *driver)
{
    const GladGLContext *gl = &driver->calls;
    *state = (struct gl_saved_state){
        driver,
        .draw_framebuffer = gl_driver_integer(driver, GL_DRAW_FRAMEBUFFER_BINDING),
        .texture = gl_driver_integer(driver, GL_TEXTURE_BINDING_2D),
    };
    if (gl_hud_has_blit(driver))
        state->read_framebuffer = gl_driver_integer(driver, GL_READ_FRAMEBUFFER_BINDING);
    if (driver->has_unpack_buffers || gl->NV_pixel_buffer_object)
        state->unpack_buffer = gl_driver_integer(driver, GL_PIXEL_UNPACK_BUFFER_BINDING);
    /* An object whose name another context has deleted lives only while it stays bound. */
    if ((state->texture && !gl->IsTexture(state->texture)) ||
        (state->unpack_buffer && !gl->IsBuffer(state->unpack_buffer)))
        return false;

    bind_framebuffers(driver, 0, 0);
    if (state->unpack_buffer)
        gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    /* The panel's rows suit every alignment. */
    if (!driver->es || driver->version >= 30 || gl->EXT_unpack_subimage) {
        clear_store(state, GL_UNPACK_ROW_LENGTH);
        clear_store(state, GL_UNPACK_SKIP_ROWS);
        clear_store(state, GL_UNPACK_SKIP_PIXELS);
    }
    gl_saved_state_disable(state, GL_SCISSOR_TEST);
    if (driver->version >= 30)
        gl_saved_state_disable(state, GL_RASTERIZER_DISCARD);
    if (driver->es ? gl->EXT_sRGB_write_control : driver->version >= 30)
        gl_saved_state_disable(state, GL_FRAMEBUFFER_SRGB);
    return true;
}

void gl_saved_state_restore(const struct gl_saved_state *state)
{
    const GladGLContext *gl = &state->driver->calls;
    for (size_t i = 0; i < state->disabled_count; i++)
        gl_hud_set_capability(state->driver, state->disabled[i], true);
    for (size_t i = 0; i < state->store_count; i++)
        gl->PixelStorei(state->stores[i].name, state->stores[i].value);
    if (state->unpack_buffer)
        gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, state->unpack_buffer);
    gl->BindTexture(GL_TEXTURE_2D, state->texture);
    bind_framebuffers(state->driver, state->draw_framebuffer, state->read_framebuffer);
}
