/* Declares the little that it needs of GLX and EGL, so that the build needs no headers. */
#include "cli/doctor/probe/gl_route.h"

#include <string.h>

#include "cli/doctor/probe/probe.h"

enum {
    MAX_DEVICES = 16,
    SIZE = 64,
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
    EGL_PLATFORM_DEVICE_EXT = 0x313f,
    EGL_PLATFORM_SURFACELESS_MESA = 0x31dd,
    EGL_PBUFFER_BIT = 1,
    EGL_OPENGL_ES2_BIT = 4,
    EGL_OPENGL_BIT = 8,
};

typedef unsigned long xid;

/* A function of `library`, by its result, its name and its parameters. */
#define FUNCTION(library, result, name, ...) ((result(*)(__VA_ARGS__))find_symbol(library, #name))

static struct context {
    void *library, *display, *context;
    xid glx_surface;
    void *egl_surface;
} current;

static void swap_glx(void)
{
    FUNCTION(current.library, void, glXSwapBuffers, void *, xid)
    (current.display, current.glx_surface);
}

static void close_glx(void)
{
    FUNCTION(current.library, int, glXMakeCurrent, void *, xid, void *)(current.display, 0, NULL);
    FUNCTION(current.library, void, glXDestroyContext, void *, void *)
    (current.display, current.context);
}

static struct gl_route open_glx(void)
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

    current = (struct context){gl, display, context, .glx_surface = surface};
    return (struct gl_route){find_symbol(gl, "glXGetProcAddressARB"), swap_glx, close_glx};
}

static void swap_egl(void)
{
    FUNCTION(current.library, int, eglSwapBuffers, void *, void *)
    (current.display, current.egl_surface);
}

static void close_egl(void)
{
    FUNCTION(current.library, int, eglMakeCurrent, void *, void *, void *, void *)
    (current.display, NULL, NULL, NULL);
    FUNCTION(current.library, int, eglTerminate, void *)(current.display);
}

static bool find_egl_config(void *egl, void *display, int api_bit, void **config)
{
    __auto_type initialize = FUNCTION(egl, int, eglInitialize, void *, int *, int *);
    __auto_type choose_config =
        FUNCTION(egl, int, eglChooseConfig, void *, int *, void **, int, int *);
    int wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, api_bit, EGL_NONE};
    int count = 0;
    return display && initialize(display, NULL, NULL) &&
           choose_config(display, wanted, config, 1, &count) && count > 0;
}

/*
 * The display that a program would get, or else one that needs no window system. Devices come
 * first, because Mesa may answer for the surfaceless platform in software beside another driver.
 */
static void *open_egl_display(void *egl, look_up_function *look_up, int api_bit, void **config)
{
    void *display = FUNCTION(egl, void *, eglGetDisplay, void *)(NULL);
    if (find_egl_config(egl, display, api_bit, config))
        return display;

    void *(*get_platform_display)(unsigned, void *, int *) = look_up("eglGetPlatformDisplayEXT");
    unsigned (*query_devices)(int, void **, int *) = look_up("eglQueryDevicesEXT");
    void *devices[MAX_DEVICES];
    int count = 0;
    if (!query_devices || !query_devices(MAX_DEVICES, devices, &count))
        count = 0;
    for (int i = 0; get_platform_display && i <= count; i++) {
        display = i < count ? get_platform_display(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL)
                            : get_platform_display(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
        if (find_egl_config(egl, display, api_bit, config))
            return display;
    }
    give_up("no driver offers it");
}

static struct gl_route open_egl(unsigned api, int api_bit, int *context_attributes)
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

    current = (struct context){egl, display, context, .egl_surface = surface};
    return (struct gl_route){look_up, swap_egl, close_egl, .is_es = api == EGL_OPENGL_ES_API};
}

bool gl_route_open(struct gl_route *route, const char *name)
{
    if (strcmp(name, "glx") == 0)
        *route = open_glx();
    else if (strcmp(name, "egl") == 0)
        *route = open_egl(EGL_OPENGL_API, EGL_OPENGL_BIT, (int[]){EGL_NONE});
    else if (strcmp(name, "egl-es") == 0)
        *route = open_egl(EGL_OPENGL_ES_API, EGL_OPENGL_ES2_BIT,
                          (int[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
    else
        return false;
    return true;
}
