/* Declares the little that it needs of GL, GLX and EGL, so that the build needs no headers. */
#include <string.h>

#include "cli/doctor/probe/probe.h"

enum {
    FRAMES = 3,
    SIZE = 64,
    GL_RENDERER = 0x1f01,
    GL_COLOR_BUFFER_BIT = 0x4000,
    GLX_DRAWABLE_TYPE = 0x8010,
    GLX_RGBA_TYPE = 0x8014,
    GLX_PBUFFER_HEIGHT = 0x8040,
    GLX_PBUFFER_WIDTH = 0x8041,
    GLX_PBUFFER_BIT = 4,
    EGL_SURFACE_TYPE = 0x3033,
    EGL_NONE = 0x3038,
    EGL_RENDERABLE_TYPE = 0x3040,
    EGL_HEIGHT = 0x3056,
    EGL_WIDTH = 0x3057,
    EGL_CONTEXT_CLIENT_VERSION = 0x3098,
    EGL_OPENGL_ES_API = 0x30a0,
    EGL_OPENGL_API = 0x30a2,
    EGL_PLATFORM_SURFACELESS_MESA = 0x31dd,
    EGL_PBUFFER_BIT = 1,
    EGL_OPENGL_ES2_BIT = 4,
    EGL_OPENGL_BIT = 8,
};

typedef unsigned long xid;
typedef void *look_up_function(const char *name);

/* A function of `library`, by its result, its name and its parameters. */
#define FUNCTION(library, result, name, ...) ((result(*)(__VA_ARGS__))find_symbol(library, #name))

static void say_driver(look_up_function *look_up)
{
    const char *(*get_string)(unsigned) = look_up("glGetString");
    const char *renderer = get_string ? get_string(GL_RENDERER) : NULL;
    if (!renderer)
        give_up("the driver does not answer");
    say("renderer", "%s", renderer);
}

static void clear(look_up_function *look_up)
{
    ((void (*)(unsigned))look_up("glClear"))(GL_COLOR_BUFFER_BIT);
    ((void (*)(void))look_up("glFinish"))();
}

static void draw_with_glx(void)
{
    void *gl = open_library("libGL.so.1"), *x11 = open_library("libX11.so.6");
    void *display = FUNCTION(x11, void *, XOpenDisplay, const char *)(NULL);
    if (!display)
        give_up("there is no X display");

    int count = 0, screen = FUNCTION(x11, int, XDefaultScreen, void *)(display);
    void **configs = FUNCTION(gl, void **, glXChooseFBConfig, void *, int, int *, int *)(
        display, screen, (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, 0}, &count);
    if (count == 0)
        give_up("the X display has no GL");
    xid surface = FUNCTION(gl, xid, glXCreatePbuffer, void *, void *, int *)(
        display, configs[0], (int[]){GLX_PBUFFER_WIDTH, SIZE, GLX_PBUFFER_HEIGHT, SIZE, 0});
    void *context = FUNCTION(gl, void *, glXCreateNewContext, void *, void *, int, void *,
                             int)(display, configs[0], GLX_RGBA_TYPE, NULL, 1);
    __auto_type make_current = FUNCTION(gl, int, glXMakeCurrent, void *, xid, void *);
    if (!context || !make_current(display, surface, context))
        give_up("the driver makes no context");

    look_up_function *look_up = find_symbol(gl, "glXGetProcAddressARB");
    say_driver(look_up);
    for (int frame = 0; frame < FRAMES; frame++) {
        clear(look_up);
        FUNCTION(gl, void, glXSwapBuffers, void *, xid)(display, surface);
    }
    make_current(display, 0, NULL);
    FUNCTION(gl, void, glXDestroyContext, void *, void *)(display, context);
}

/* The display that a program would get, or else one that needs no window system. */
static void *open_egl_display(void *egl, look_up_function *look_up, int api_bit, void **config)
{
    void *(*get_platform_display)(unsigned, void *, int *) = look_up("eglGetPlatformDisplayEXT");
    __auto_type initialize = FUNCTION(egl, int, eglInitialize, void *, int *, int *);
    __auto_type choose_config =
        FUNCTION(egl, int, eglChooseConfig, void *, int *, void **, int, int *);
    for (int attempt = 0; attempt < (get_platform_display ? 2 : 1); attempt++) {
        void *display = attempt == 0
                            ? FUNCTION(egl, void *, eglGetDisplay, void *)(NULL)
                            : get_platform_display(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
        int wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, api_bit, EGL_NONE};
        int count = 0;
        if (display && initialize(display, NULL, NULL) &&
            choose_config(display, wanted, config, 1, &count) && count > 0)
            return display;
    }
    give_up("no driver offers it");
}

static void draw_with_egl(unsigned api, int api_bit, int *context_attributes)
{
    void *egl = open_library("libEGL.so.1"), *config = NULL;
    look_up_function *look_up = find_symbol(egl, "eglGetProcAddress");
    void *display = open_egl_display(egl, look_up, api_bit, &config);

    FUNCTION(egl, int, eglBindAPI, unsigned)(api);
    void *surface = FUNCTION(egl, void *, eglCreatePbufferSurface, void *, void *, int *)(
        display, config, (int[]){EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE});
    void *context = FUNCTION(egl, void *, eglCreateContext, void *, void *, void *,
                             int *)(display, config, NULL, context_attributes);
    __auto_type make_current = FUNCTION(egl, int, eglMakeCurrent, void *, void *, void *, void *);
    if (!surface || !context || !make_current(display, surface, surface, context))
        give_up("the driver makes no context");

    say_driver(look_up);
    for (int frame = 0; frame < FRAMES; frame++) {
        clear(look_up);
        FUNCTION(egl, int, eglSwapBuffers, void *, void *)(display, surface);
    }
    make_current(display, NULL, NULL, NULL);
    FUNCTION(egl, int, eglTerminate, void *)(display);
}

bool probe_gl(const char *route)
{
    if (strcmp(route, "glx") == 0)
        draw_with_glx();
    else if (strcmp(route, "egl") == 0)
        draw_with_egl(EGL_OPENGL_API, EGL_OPENGL_BIT, (int[]){EGL_NONE});
    else if (strcmp(route, "egl-es") == 0)
        draw_with_egl(EGL_OPENGL_ES_API, EGL_OPENGL_ES2_BIT,
                      (int[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
    else
        return false;
    return true;
}
