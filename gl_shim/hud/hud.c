#include "gl_shim/hud/hud.h"

#include <stdlib.h>

#include "common/os/lock.h"
#include "gl_shim/hud/shader_draw.h"
#include "gl_shim/state/context.h"
#include "gl_shim/winsys/surface_query.h"
#include "runtime/calls/thread.h"
#include "runtime/hud/panel.h"

static struct palette opaque, see_through;

static void make_palettes(void)
{
    static const struct pixel_format rgba = {4, {8, 8, 8, 8}, {0, 8, 16, 24}};
    palette_init(&opaque, &rgba, TRANSFER_SRGB, 1);
    palette_init(&see_through, &rgba, TRANSFER_SRGB, panel_opacity());
}

static bool update_pixels(struct gl_hud *hud, const struct placement *unscaled, uint64_t revision,
                          bool is_see_through)
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, make_palettes);
    bool is_stale =
        !hud->pixels || hud->revision != revision || hud->is_see_through != is_see_through;
    if (!hud->pixels)
        hud->pixels = malloc(placement_bytes(unscaled, &opaque));
    if (hud->pixels && is_stale) {
        panel_paint(unscaled, is_see_through ? &see_through : &opaque, hud->pixels);
        hud->revision = revision;
        hud->is_see_through = is_see_through;
    }
    return hud->pixels;
}

/* Asks only with a new revision or a sign of a change. Returns whether the size is known. */
static bool measure_surface(struct gl_context *context, uint64_t revision)
{
    struct gl_hud *hud = &context->hud;
    GLint viewport[4] = {0};
    context->driver.calls.GetIntegerv(GL_VIEWPORT, viewport);
    bool is_stale = hud->measured_revision != revision || hud->drawable != context->drawable ||
                    hud->viewport_width != viewport[2] || hud->viewport_height != viewport[3];
    if (is_stale && gl_surface_query_size(context, &hud->width, &hud->height)) {
        hud->measured_revision = revision;
        hud->drawable = context->drawable;
        hud->viewport_width = viewport[2];
        hud->viewport_height = viewport[3];
    }
    return hud->drawable == context->drawable;
}

/* Leaves it bound. */
static GLuint make_texture(const GladGLContext *gl, GLenum format, struct box size,
                           const void *pixels)
{
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format, size.width, size.height, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, pixels);
    return texture;
}

/* Leaves it bound. */
static GLuint make_framebuffer(const GladGLContext *gl, GLenum target, GLuint texture)
{
    GLuint framebuffer = 0;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(target, framebuffer);
    gl->FramebufferTexture2D(target, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

static void blit(const GladGLContext *gl, struct box from, struct box to, bool flip)
{
    gl->BlitFramebuffer(0, flip ? from.height : 0, from.width, flip ? 0 : from.height, to.x, to.y,
                        to.x + to.width, to.y + to.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

/* A blit to a multisampled surface must not scale. */
static void blit_in_two_steps(const GladGLContext *gl, struct box picture, struct box box)
{
    struct box scaled = {0, 0, box.width, box.height};
    GLuint texture = make_texture(gl, GL_RGBA, scaled, NULL);
    GLuint framebuffer = make_framebuffer(gl, GL_DRAW_FRAMEBUFFER, texture);
    blit(gl, picture, scaled, true);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    blit(gl, scaled, box, false);
    gl->DeleteFramebuffers(1, &framebuffer);
    gl->DeleteTextures(1, &texture);
}

static void blit_texture(const struct gl_driver *driver, GLuint texture, struct box picture,
                         struct box box)
{
    const GladGLContext *gl = &driver->calls;
    GLuint framebuffer = make_framebuffer(gl, GL_READ_FRAMEBUFFER, texture);
    if (gl_driver_integer(driver, GL_SAMPLE_BUFFERS))
        blit_in_two_steps(gl, picture, box);
    else
        blit(gl, picture, box, true);
    gl->DeleteFramebuffers(1, &framebuffer);
}

struct method {
    const char *refusal;
    bool draws, blends;
};

/* A blit needs far less of the program's state than a draw, and no query counts it. */
static struct method choose_method(struct gl_hud *hud, const struct gl_driver *driver)
{
    bool multisampled = gl_driver_integer(driver, GL_SAMPLE_BUFFERS);
    bool must_draw = driver->es && (multisampled || !gl_hud_has_blit(driver));
    bool blends = panel_opacity() < 1;
    if (must_draw || blends) {
        const char *refusal = gl_hud_shader_refusal(hud, driver);
        if (must_draw || !refusal)
            return (struct method){refusal, true, blends};
        panel_stay_opaque(refusal);
    }
    if (multisampled && driver->version < 44)
        return (struct method){"it is multisampled, and its context is older than GL 4.4"};
    return (struct method){0};
}

/* Where writes to an sRGB surface are always encoded, the texture must be decoded first. */
static GLenum texture_format(const struct gl_driver *driver)
{
    GLint encoding = GL_LINEAR;
    if (driver->es && driver->version >= 30 && !driver->calls.EXT_sRGB_write_control)
        driver->calls.GetFramebufferAttachmentParameteriv(
            GL_DRAW_FRAMEBUFFER, GL_BACK, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING, &encoding);
    return encoding == GL_SRGB ? GL_SRGB8_ALPHA8 : GL_RGBA;
}

static const char *show(struct gl_context *context, struct gl_saved_state *state,
                        const struct placement *placement, uint64_t revision)
{
    const struct gl_driver *driver = &context->driver;
    struct gl_hud *hud = &context->hud;
    struct method method = choose_method(hud, driver);
    if (method.refusal)
        return method.refusal;
    struct placement picture = placement_unscaled(placement);
    if (!update_pixels(hud, &picture, revision, method.blends))
        return "there is no memory for it";
    GLuint texture = make_texture(&driver->calls, texture_format(driver), picture.box, hud->pixels);

    bool timed = gl_timeline_begin(&context->timeline);
    if (method.draws)
        gl_hud_shader_draw(hud, state, placement->box, method.blends);
    else
        blit_texture(driver, texture, picture.box, placement->box);
    if (timed) {
        context->timeline.open.is_own = true;
        gl_timeline_end(&context->timeline, 0, 0);
    }
    driver->calls.DeleteTextures(1, &texture);
    return NULL;
}

static const char *why_not(const struct gl_context *context, uintptr_t drawable)
{
    if (!context || !drawable || context->drawable != drawable)
        return "it is swapped while no context that drawprof follows is current on it";
    if (context->driver.es ? context->driver.version < 20 : !gl_hud_has_blit(&context->driver))
        return "its context is ES 1, or a GL without framebuffer objects";
    if (gl_context_is_sealed(context))
        return "it is swapped inside glBegin or a display list, or after a list that may hold one";
    return NULL;
}

/* Returns why it did not, unless that has been said. Not inlined: its stack frame is large. */
__attribute__((noinline)) static const char *draw(struct gl_context *context, uint64_t revision)
{
    struct gl_hud *hud = &context->hud;
    if (!measure_surface(context, revision))
        return NULL;
    if (hud->width <= 0 || hud->height <= 0)
        return "the window system does not tell its size";

    struct placement placement;
    if (!panel_place(&placement, hud->width, hud->height, (struct orientation){0}))
        return NULL;
    placement.box.y = hud->height - placement.box.y - placement.box.height;

    struct gl_saved_state state;
    if (!gl_saved_state_save(&state, &context->driver))
        return GL_HUD_DELETED_OBJECT;
    const char *refusal = show(context, &state, &placement, revision);
    gl_saved_state_restore(&state);
    return refusal;
}

void gl_hud_draw(struct gl_context *context, uintptr_t drawable)
{
    /* A swap inside another call is a translation layer's, and already holds the panel. */
    if (!panel_is_on() || !thread_current || thread_current->depth > 1)
        return;
    struct panel_work work = panel_work_begin();
    const char *refusal = why_not(context, drawable);
    if (!refusal)
        refusal = draw(context, panel_refresh());
    if (refusal)
        panel_step_aside(refusal);
    panel_work_end(work);
}

void gl_hud_finish(struct gl_hud *hud)
{
    free(hud->pixels);
}
