#include "gl_shim/hud/blend_state.h"

/* Of the first draw buffer alone, where each has its own. */
static void set_factors(const struct gl_driver *driver, const GLenum factors[4])
{
    const GladGLContext *gl = &driver->calls;
    if (driver->version >= 32)
        gl->BlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
    else if (gl->OES_draw_buffers_indexed)
        gl->BlendFuncSeparateiOES(0, factors[0], factors[1], factors[2], factors[3]);
    else
        gl->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
}

/* An advanced equation is always that of both, and the separate calls refuse it. */
static void set_equations(const struct gl_driver *driver, GLenum colour, GLenum alpha)
{
    const GladGLContext *gl = &driver->calls;
    if (driver->version >= 32 && colour == alpha)
        gl->BlendEquationi(0, colour);
    else if (driver->version >= 32)
        gl->BlendEquationSeparatei(0, colour, alpha);
    else if (gl->OES_draw_buffers_indexed && colour == alpha)
        gl->BlendEquationiOES(0, colour);
    else if (gl->OES_draw_buffers_indexed)
        gl->BlendEquationSeparateiOES(0, colour, alpha);
    else if (colour == alpha)
        gl->BlendEquation(colour);
    else
        gl->BlendEquationSeparate(colour, alpha);
}

struct gl_blend_state gl_blend_state_begin(const struct gl_driver *driver)
{
    struct gl_blend_state saved = {
        {gl_driver_integer(driver, GL_BLEND_SRC_RGB), gl_driver_integer(driver, GL_BLEND_DST_RGB),
         gl_driver_integer(driver, GL_BLEND_SRC_ALPHA),
         gl_driver_integer(driver, GL_BLEND_DST_ALPHA)},
        {gl_driver_integer(driver, GL_BLEND_EQUATION_RGB),
         gl_driver_integer(driver, GL_BLEND_EQUATION_ALPHA)},
    };
    set_factors(driver,
                (GLenum[]){GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA});
    set_equations(driver, GL_FUNC_ADD, GL_FUNC_ADD);
    gl_hud_set_capability(driver, GL_BLEND, true);
    return saved;
}

void gl_blend_state_end(const struct gl_driver *driver, const struct gl_blend_state *saved)
{
    gl_hud_set_capability(driver, GL_BLEND, false);
    set_equations(driver, saved->equations[0], saved->equations[1]);
    set_factors(driver, saved->factors);
}
