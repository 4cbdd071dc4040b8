#include "tests/gl_shim/window.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include "tests/gl_shim/check.h"
#include "tests/gl_shim/route.h"

const struct window_system *window;
struct window_profile window_profile;

void *window_open(const char *route, const char *platform, const char *profile)
{
    bool es = strncmp(profile, "es", 2) == 0;
    window_profile = (struct window_profile){
        .es = es,
        .core = is(profile, "core") || is(profile, "no-error"),
        .no_error = is(profile, "no-error"),
        .major = es ? profile[2] - '0' : 3,
        .minor = es ? 0 : 3,
    };
    window = is(platform, "glx") ? &window_glx : &window_egl;
    route_choose(route, window == &window_egl, es);
    window->open(platform);
    void *context = window->create_context(NULL);
    window->make_current(context);
    /* What the tests use of ES 1 is also in GL 1.1. */
    CHECK(es && window_profile.major > 1 ? gladLoadGLES2(route_find) : gladLoadGL(route_find));
    return context;
}

void window_swap(void)
{
    window->swap(window == &window_glx ? "glXSwapBuffers" : "eglSwapBuffers");
}

unsigned long window_create_x11(void *display, unsigned long visual_id)
{
    int count;
    XVisualInfo *info =
        XGetVisualInfo(display, VisualIDMask, &(XVisualInfo){.visualid = visual_id}, &count);
    CHECK(info);
    Window root = DefaultRootWindow((Display *)display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, info->visual, AllocNone),
    };
    Window result =
        XCreateWindow(display, root, 0, 0, WINDOW_WIDTH, WINDOW_HEIGHT, 0, info->depth, InputOutput,
                      info->visual, CWColormap | CWBorderPixel, &attributes);
    XMapWindow(display, result);
    XFree(info);
    return result;
}
