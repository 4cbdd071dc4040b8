/*
 * usage: gl_swap_intervals egl|glx [HOW INTERVAL]...
 * On a fake driver: three frames at first, and after each interval that is set. HOW is egl, EXT,
 * MESA or SGI, or `again` for a new EGL surface with the old one's handle.
 */
#define GLX_GLXEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glx.h>

#include "tests/gl_shim/check.h"
#include "tests/gl_shim/route.h"

enum {
    DRAWABLE = 5
};

static char display, context, surface;

static void frames(bool egl)
{
    for (int i = 0; i < 3; i++) {
        ROUTED(glDrawArrays)(GL_POINTS, 0, 1);
        if (egl)
            ROUTED(eglSwapBuffers)(&display, &surface);
        else
            ROUTED(glXSwapBuffers)((Display *)&display, DRAWABLE);
    }
}

static void set_interval(const char *how, int interval)
{
    if (is(how, "egl"))
        ROUTED(eglSwapInterval)(&display, interval);
    else if (is(how, "EXT"))
        ROUTED(glXSwapIntervalEXT)((Display *)&display, DRAWABLE, interval);
    else if (is(how, "MESA"))
        ROUTED(glXSwapIntervalMESA)(interval);
    else if (is(how, "SGI"))
        ROUTED(glXSwapIntervalSGI)(interval);
    else
        ROUTED(eglDestroySurface)(&display, &surface);
}

int main(int argc, char **argv)
{
    CHECK(argc % 2 == 0);
    bool egl = is(argv[1], "egl");
    route_choose("getproc-arb", egl, true);
    if (egl)
        ROUTED(eglMakeCurrent)(&display, &surface, &surface, &context);
    else
        ROUTED(glXMakeCurrent)((Display *)&display, DRAWABLE, (GLXContext)&context);
    frames(egl);
    for (int i = 2; i < argc; i += 2) {
        set_interval(argv[i], (int)strtol(argv[i + 1], NULL, 10));
        frames(egl);
    }
    return 0;
}
