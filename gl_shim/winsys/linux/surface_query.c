#include "gl_shim/winsys/surface_query.h"

#include <stdlib.h>
#include <string.h>

#include "gl_shim/loader/linux/library.h"
#include "gl_shim/state/context.h"
#include "gl_shim/state/swap_interval.h"

/* From the headers of EGL, GLX and Xlib, which the library is built without. */
enum {
    EGL_CONFIG_ID = 0x3028,
    EGL_NONE = 0x3038,
    EGL_MIN_SWAP_INTERVAL = 0x303b,
    EGL_MAX_SWAP_INTERVAL = 0x303c,
    EGL_HEIGHT = 0x3056,
    EGL_WIDTH = 0x3057,
    EGL_LARGEST_PBUFFER = 0x3058,
    GLX_SWAP_INTERVAL_EXT = 0x20f1,
    GLX_WIDTH = 0x801d,
    GLX_HEIGHT = 0x801e,
    X_MODE_INTERLACED = 0x10,
    X_MODE_DOUBLE_SCAN = 0x20,
    X_BAD_VALUE = 2,
    X_BAD_WINDOW = 3,
    X_BAD_DRAWABLE = 9,
    GLX_BAD_DRAWABLE = 2, /* after the extension's first error */
};

struct x_error {
    int type;
    void *display;
    unsigned long resource, serial;
    unsigned char code, request;
};

struct x_mode {
    unsigned short width, sync_start_x, sync_end_x, total_x, skew;
    unsigned short height, sync_start_y, sync_end_y, total_y;
    unsigned flags;
    int private_size;
    void *private_data;
};

/* Returns whether the error goes on to the program's handler. */
typedef int x_error_filter(void *display, struct x_error *error, void *wire);

/* Nobody waits for it. No os_mutex, since the driver may call a hook while it is held. */
static atomic_flag lock = ATOMIC_FLAG_INIT;

static struct {
    bool are_sought[GL_WINSYS_COUNT];
    int (*get_mode)(void *display, int screen, int *clock_khz, struct x_mode *mode);
    int (*screen_width)(void *display, int screen);
    int (*screen_height)(void *display, int screen);
    unsigned (*choose_config)(void *display, const int *attributes, void **configs, int size,
                              int *count);
    unsigned (*get_config)(void *display, void *config, int name, int *value);
    const char *(*query_extensions)(void *display, int screen);
    int (*default_screen)(void *display);
    int (*query_x_extension)(void *display, const char *name, int *request, int *first_event,
                             int *first_error);
    unsigned (*query_surface)(void *display, uintptr_t surface, int name, int *value);
    void (*query_drawable)(void *display, uintptr_t drawable, int name, int *value);
    int (*query_extension)(void *display, int *first_error, int *first_event);
    unsigned long (*next_request)(void *display);
    x_error_filter *(*set_filter)(void *display, int code, x_error_filter *filter);
} calls;

/* Written under the lock. Xlib may run the filter on any thread that reads from the display. */
static _Atomic unsigned long asked_drawable, first_serial;
static atomic_int video_mode_request;
static x_error_filter *_Atomic program_filters[UINT8_MAX + 1];

#define FIND(field, name) \
    (calls.field = (__typeof__(calls.field))gl_entry_beside(context->driver.make_current, name))

/* Once, also for what is missing: the dynamic linker takes a lock, and much of the stack. */
static void find_calls_locked(const struct gl_context *context)
{
    if (calls.are_sought[context->winsys])
        return;
    calls.are_sought[context->winsys] = true;
    if (context->winsys == GL_WINSYS_GLX) {
        calls.get_mode = (__typeof__(calls.get_mode))library_any_function("XF86VidModeGetModeLine");
        FIND(screen_width, "XDisplayWidth");
        FIND(screen_height, "XDisplayHeight");
        FIND(query_x_extension, "XQueryExtension");
        FIND(query_extensions, "glXQueryExtensionsString");
        FIND(default_screen, "XDefaultScreen");
        FIND(query_drawable, "glXQueryDrawable");
        FIND(query_extension, "glXQueryExtension");
        FIND(next_request, "XNextRequest");
        FIND(set_filter, "XESetWireToError");
    } else {
        FIND(choose_config, "eglChooseConfig");
        FIND(get_config, "eglGetConfigAttrib");
        FIND(query_surface, "eglQuerySurface");
    }
}

static int filter_own_error(void *display, struct x_error *error, void *wire)
{
    bool is_asked =
        error->code == X_BAD_VALUE
            ? error->request == atomic_load_explicit(&video_mode_request, memory_order_relaxed)
            : error->resource == atomic_load_explicit(&asked_drawable, memory_order_relaxed);
    if (is_asked && error->serial >= atomic_load_explicit(&first_serial, memory_order_relaxed))
        return false;
    x_error_filter *next =
        atomic_load_explicit(&program_filters[error->code], memory_order_relaxed);
    return !next || next(display, error, wire);
}

static bool has_extension(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at += length) {
        if (at[length] == ' ' || at[length] == '\0')
            return true;
    }
    return false;
}

/*
 * Not glXGetMscRateOML, which asks the same but divides by the zeros that remote servers give, nor
 * eglGetMscRateANGLE, which crashes on Mesa 22.3 in software. Mesa's GLX has loaded this library.
 */
static uint64_t ask_refresh_ns_locked(const struct gl_context *context, int screen)
{
    void *display = context->display;
    int request, first_event, first_error, clock_khz = 0;
    if (!calls.get_mode || !calls.screen_width || !calls.screen_height ||
        !calls.query_x_extension ||
        !calls.query_x_extension(display, "XFree86-VidModeExtension", &request, &first_event,
                                 &first_error))
        return 0;
    atomic_store_explicit(&video_mode_request, request, memory_order_relaxed);
    struct x_mode mode = {0};
    if (!calls.get_mode(display, screen, &clock_khz, &mode))
        return 0;
    if (mode.private_size > 0)
        free(mode.private_data);

    /* A larger screen has other monitors, which may show the window at another rate. */
    if (clock_khz <= 0 || mode.flags & (X_MODE_INTERLACED | X_MODE_DOUBLE_SCAN) ||
        mode.width != calls.screen_width(display, screen) ||
        mode.height != calls.screen_height(display, screen))
        return 0;
    return (uint64_t)mode.total_x * mode.total_y * NS_PER_MS / (uint64_t)clock_khz;
}

static void ask_glx_display_locked(const struct gl_context *context, struct gl_surface_facts *facts)
{
    void *display = context->display;
    if (!calls.query_extensions || !calls.default_screen)
        return;
    int screen = calls.default_screen(display);
    if (has_extension(calls.query_extensions(display, screen), "GLX_EXT_swap_control")) {
        int interval = -1;
        calls.query_drawable(display, context->drawable, GLX_SWAP_INTERVAL_EXT, &interval);
        facts->has_interval |= interval >= 0;
        facts->interval = interval >= 0 ? interval : facts->interval;
    }
    if (facts->interval > 0)
        facts->refresh_ns = ask_refresh_ns_locked(context, screen);
}

/* A swap of a destroyed surface can be silent, but asking its size would end the program. */
static void ask_glx_locked(const struct gl_context *context, bool only_size,
                           struct gl_surface_facts *facts)
{
    void *display = context->display;
    int first_error, first_event;
    if (!calls.query_drawable || !calls.query_extension || !calls.next_request ||
        !calls.set_filter || !calls.query_extension(display, &first_error, &first_event))
        return;

    const uint8_t codes[] = {X_BAD_VALUE, X_BAD_WINDOW, X_BAD_DRAWABLE,
                             first_error + GLX_BAD_DRAWABLE};
    x_error_filter *before[COUNT_OF(codes)];
    atomic_store_explicit(&asked_drawable, context->drawable, memory_order_relaxed);
    atomic_store_explicit(&first_serial, calls.next_request(display), memory_order_relaxed);
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        before[i] = calls.set_filter(display, codes[i], filter_own_error);
        atomic_store_explicit(&program_filters[codes[i]], before[i], memory_order_relaxed);
    }
    calls.query_drawable(display, context->drawable, GLX_WIDTH, &facts->width);
    calls.query_drawable(display, context->drawable, GLX_HEIGHT, &facts->height);
    if (!only_size && facts->width > 0)
        ask_glx_display_locked(context, facts);
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        calls.set_filter(display, codes[i], before[i]);
}

/* EGL does not tell the interval, but a user's override shows in the limits of the config. */
static void limit_egl_interval_locked(const struct gl_context *context,
                                      struct gl_surface_facts *facts)
{
    int attributes[] = {EGL_CONFIG_ID, 0, EGL_NONE}, count = 0, least = 0, most = 0;
    void *display = context->display, *config;
    if (!calls.choose_config || !calls.get_config ||
        !calls.query_surface(display, context->drawable, EGL_CONFIG_ID, &attributes[1]) ||
        !calls.choose_config(display, attributes, &config, 1, &count) || count < 1 ||
        !calls.get_config(display, config, EGL_MIN_SWAP_INTERVAL, &least) ||
        !calls.get_config(display, config, EGL_MAX_SWAP_INTERVAL, &most))
        return;
    /* Mesa also gives limits of 1 and 1 where it has no control of the interval. */
    if (least == most)
        facts->has_interval = most == 0;
    facts->interval = MIN(MAX(facts->interval, least), most);
}

static void ask_egl_display_locked(const struct gl_context *context, struct gl_surface_facts *facts)
{
    void *display = context->display;
    /* These variables change the default, each for some drivers only. */
    if (!facts->has_interval && !getenv("vblank_mode") && !getenv("__GL_SYNC_TO_VBLANK")) {
        facts->has_interval = true;
        facts->interval = 1;
    }
    if (calls.query_surface) {
        /* Only a pbuffer answers this, and no display shows one. */
        int largest = -1;
        calls.query_surface(display, context->drawable, EGL_LARGEST_PBUFFER, &largest);
        if (largest != -1) {
            facts->has_interval = false;
            return;
        }
        limit_egl_interval_locked(context, facts);
    }
}

static void ask_egl_locked(const struct gl_context *context, bool only_size,
                           struct gl_surface_facts *facts)
{
    if (calls.query_surface) {
        calls.query_surface(context->display, context->drawable, EGL_WIDTH, &facts->width);
        calls.query_surface(context->display, context->drawable, EGL_HEIGHT, &facts->height);
    }
    if (!only_size)
        ask_egl_display_locked(context, facts);
}

void gl_surface_query_prepare(const struct gl_context *context)
{
    if (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire))
        return;
    find_calls_locked(context);
    atomic_flag_clear_explicit(&lock, memory_order_release);
}

static bool ask(const struct gl_context *context, bool only_size, struct gl_surface_facts *facts)
{
    /* Another thread may be asking, and be kept waiting by a display that this one has locked. */
    if (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire))
        return false;
    find_calls_locked(context);
    if (context->winsys == GL_WINSYS_GLX)
        ask_glx_locked(context, only_size, facts);
    else
        ask_egl_locked(context, only_size, facts);
    atomic_flag_clear_explicit(&lock, memory_order_release);
    return true;
}

bool gl_surface_query(const struct gl_context *context, int interval,
                      struct gl_surface_facts *facts)
{
    struct gl_surface_facts found = {.has_interval = interval != GL_SWAP_INTERVAL_UNSET,
                                     .interval = MAX(interval, 0)};
    if (!ask(context, false, &found))
        return false;
    *facts = found;
    return true;
}

bool gl_surface_query_size(const struct gl_context *context, int *width, int *height)
{
    struct gl_surface_facts found = {0};
    if (!ask(context, true, &found))
        return false;
    *width = found.width;
    *height = found.height;
    return true;
}
