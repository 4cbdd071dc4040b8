#include "gl_shim/winsys/surface_size.h"

#include "common/os/lock.h"
#include "gl_shim/state/context.h"

/* From the headers of EGL, GLX and Xlib, which the library is built without. */
enum {
    EGL_HEIGHT = 0x3056,
    EGL_WIDTH = 0x3057,
    GLX_WIDTH = 0x801d,
    GLX_HEIGHT = 0x801e,
    X_BAD_WINDOW = 3,
    X_BAD_DRAWABLE = 9,
    GLX_BAD_DRAWABLE = 2, /* after the extension's first error */
};

struct x_error {
    int type;
    void *display;
    unsigned long resource, serial;
    unsigned char code;
};

/* Returns whether the error goes on to the program's handler. */
typedef int x_error_filter(void *display, struct x_error *error, void *wire);

static os_mutex lock = OS_MUTEX_INIT;

static struct {
    unsigned (*query_surface)(void *display, uintptr_t surface, int name, int *value);
    void (*query_drawable)(void *display, uintptr_t drawable, int name, int *value);
    int (*query_extension)(void *display, int *first_error, int *first_event);
    unsigned long (*next_request)(void *display);
    x_error_filter *(*set_filter)(void *display, int code, x_error_filter *filter);
} calls;

/* Written under the lock. Xlib may run the filter on any thread that reads from the display. */
static _Atomic unsigned long asked_drawable, first_serial;
static x_error_filter *_Atomic program_filters[UINT8_MAX + 1];

#define FIND(field, name) \
    (calls.field ||       \
     (calls.field = (__typeof__(calls.field))gl_entry_beside(context->driver.make_current, name)))

static int filter_own_error(void *display, struct x_error *error, void *wire)
{
    if (error->resource == atomic_load_explicit(&asked_drawable, memory_order_relaxed) &&
        error->serial >= atomic_load_explicit(&first_serial, memory_order_relaxed))
        return false;
    x_error_filter *next =
        atomic_load_explicit(&program_filters[error->code], memory_order_relaxed);
    return !next || next(display, error, wire);
}

/* A swap of a destroyed surface can be silent, but asking its size would end the program. */
static void measure_glx_locked(const struct gl_context *context, int *width, int *height)
{
    void *display = context->display;
    int first_error, first_event;
    if (!FIND(query_drawable, "glXQueryDrawable") || !FIND(query_extension, "glXQueryExtension") ||
        !FIND(next_request, "XNextRequest") || !FIND(set_filter, "XESetWireToError") ||
        !calls.query_extension(display, &first_error, &first_event))
        return;

    const uint8_t codes[] = {X_BAD_WINDOW, X_BAD_DRAWABLE, first_error + GLX_BAD_DRAWABLE};
    x_error_filter *before[COUNT_OF(codes)];
    atomic_store_explicit(&asked_drawable, context->drawable, memory_order_relaxed);
    atomic_store_explicit(&first_serial, calls.next_request(display), memory_order_relaxed);
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        before[i] = calls.set_filter(display, codes[i], filter_own_error);
        atomic_store_explicit(&program_filters[codes[i]], before[i], memory_order_relaxed);
    }
    calls.query_drawable(display, context->drawable, GLX_WIDTH, width);
    calls.query_drawable(display, context->drawable, GLX_HEIGHT, height);
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        calls.set_filter(display, codes[i], before[i]);
}

bool gl_surface_query_size(const struct gl_context *context, int *width, int *height)
{
    /* Another thread may be asking, and be kept waiting by a display that this one has locked. */
    if (!os_mutex_try_lock(&lock))
        return false;
    *width = *height = 0;
    if (context->winsys == GL_WINSYS_GLX) {
        measure_glx_locked(context, width, height);
    } else if (FIND(query_surface, "eglQuerySurface")) {
        calls.query_surface(context->display, context->drawable, EGL_WIDTH, width);
        calls.query_surface(context->display, context->drawable, EGL_HEIGHT, height);
    }
    os_mutex_unlock(&lock);
    return true;
}
