/*
 * Adds to the fake GLES driver as much of GLX and Xlib as swap intervals need, without a server.
 * It prints each question about the interval or the refresh rate, which would be a round trip.
 *
 * FAKE_GLX_INTERVAL  the user has forced this interval
 * FAKE_GLX_MODE      `none` raises an X error, `zeros` has no timings, `half` is one monitor of two
 */
#define GLX_GLXEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glx.h>
#include <X11/Xlibint.h>

#include "tests/gl_shim/check.h"
#include "tests/gl_shim/fake_gles_queue.h"

// NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)

enum {
    VIDEO_MODE_REQUEST = 152
};

struct mode {
    unsigned short horizontal[5], vertical[4]; /* shown, sync start, sync end, total */
    unsigned flags;
    int private_size;
    void *private_data;
};

Bool XF86VidModeGetModeLine(Display *display, int screen, int *clock_khz, struct mode *mode);

typedef Bool error_filter(Display *display, XErrorEvent *event, xError *wire);

static error_filter *filters[256];
static int swap_interval = 1;

error_filter *XESetWireToError(Display *display, int code, error_filter *filter)
{
    error_filter *before = filters[code];
    filters[code] = filter;
    return before;
}

unsigned long XNextRequest(Display *display)
{
    return 1;
}

int XDefaultScreen(Display *display)
{
    return 0;
}

Bool XQueryExtension(Display *display, const char *name, int *request, int *event, int *error)
{
    *request = VIDEO_MODE_REQUEST;
    *event = *error = 0;
    return True;
}

Bool glXQueryExtension(Display *display, int *error, int *event)
{
    *error = *event = 160;
    return True;
}

const char *glXQueryExtensionsString(Display *display, int screen)
{
    return "GLX_EXT_swap_control_tear GLX_EXT_swap_control";
}

void glXQueryDrawable(Display *display, GLXDrawable drawable, int name, unsigned *value)
{
    if (name == GLX_SWAP_INTERVAL_EXT)
        puts("asked for the interval");
    *value = name == GLX_SWAP_INTERVAL_EXT
                 ? (unsigned)fake_setting("FAKE_GLX_INTERVAL", swap_interval)
                 : 100;
}

int XDisplayWidth(Display *display, int screen)
{
    return 800;
}

int XDisplayHeight(Display *display, int screen)
{
    return 600;
}

Bool XF86VidModeGetModeLine(Display *display, int screen, int *clock_khz, struct mode *mode)
{
    puts("asked for the rate");
    const char *kind = getenv("FAKE_GLX_MODE");
    kind = kind ? kind : "";
    if (is(kind, "none")) {
        XErrorEvent error = {
            .serial = 1, .error_code = BadValue, .request_code = VIDEO_MODE_REQUEST};
        CHECK(filters[BadValue] && !filters[BadValue](display, &error, NULL));
        return False;
    }
    unsigned short total = is(kind, "zeros") ? 0 : 1000;
    *mode = (struct mode){{is(kind, "half") ? 400 : 800, 0, 0, total}, {600, 0, 0, total}};
    *clock_khz = (int)(total * fake_setting("FAKE_REFRESH_HZ", 60));
    return True;
}

void glXSwapIntervalEXT(Display *display, GLXDrawable drawable, int interval)
{
    swap_interval = abs(interval);
}

int glXSwapIntervalMESA(unsigned interval)
{
    swap_interval = (int)interval;
    return 0;
}

int glXSwapIntervalSGI(int interval)
{
    if (interval <= 0)
        return GLX_BAD_VALUE;
    swap_interval = interval;
    return 0;
}

Bool glXMakeCurrent(Display *display, GLXDrawable drawable, GLXContext context)
{
    return (Bool)eglMakeCurrent(display, NULL, NULL, context);
}

void glXSwapBuffers(Display *display, GLXDrawable drawable)
{
    fake_queue_swap(0);
}

__GLXextFuncPtr glXGetProcAddressARB(const GLubyte *name)
{
    return eglGetProcAddress((const char *)name);
}

// NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)
