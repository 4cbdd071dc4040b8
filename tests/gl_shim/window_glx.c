#include "tests/gl_shim/window.h"

#define GLX_GLXEXT_PROTOTYPES
#include <GL/glx.h>

#include "tests/gl_shim/check.h"
#include "tests/gl_shim/route.h"

static Display *display;
static GLXFBConfig config;
static Window drawable;

static void open_glx(const char *platform)
{
    (void)platform;
    XInitThreads();
    CHECK(display = XOpenDisplay(NULL));
    int count, visual_id;
    GLXFBConfig *configs =
        ROUTED(glXChooseFBConfig)(display, DefaultScreen(display),
                                  (int[]){GLX_DOUBLEBUFFER, True, GLX_RED_SIZE, 8, None}, &count);
    CHECK(configs);
    config = configs[0];
    XFree(configs);
    ROUTED(glXGetFBConfigAttrib)(display, config, GLX_VISUAL_ID, &visual_id);
    drawable = window_create_x11(display, visual_id);
}

static void *create_context(void *shared_with)
{
    int profile = window_profile.es     ? GLX_CONTEXT_ES2_PROFILE_BIT_EXT
                  : window_profile.core ? GLX_CONTEXT_CORE_PROFILE_BIT_ARB
                                        : GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB;
    int attributes[] = {GLX_CONTEXT_MAJOR_VERSION_ARB,
                        window_profile.major,
                        GLX_CONTEXT_MINOR_VERSION_ARB,
                        window_profile.minor,
                        GLX_CONTEXT_PROFILE_MASK_ARB,
                        profile,
                        None};
    void *context =
        ROUTED(glXCreateContextAttribsARB)(display, config, shared_with, True, attributes);
    CHECK(context);
    return context;
}

static void make_current(void *context)
{
    GLXDrawable target = context ? drawable : None;
    CHECK(ROUTED(glXMakeContextCurrent)(display, target, target, context));
}

static void destroy_context(void *context)
{
    ROUTED(glXDestroyContext)(display, context);
}

static void swap(const char *function)
{
    if (is(function, "glXCopySubBufferMESA"))
        ROUTED(glXCopySubBufferMESA)(display, drawable, 0, 0, WINDOW_WIDTH, WINDOW_HEIGHT);
    else
        ROUTED(glXSwapBuffers)(display, drawable);
}

static void close_glx(void)
{
    XCloseDisplay(display);
}

const struct window_system window_glx = {open_glx,        create_context, make_current,
                                         destroy_context, swap,           close_glx};
