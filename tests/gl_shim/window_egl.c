#include "tests/gl_shim/window.h"

#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <X11/Xlib.h>
#include <wayland-client.h>
#include <wayland-egl.h>

#include "tests/gl_shim/check.h"
#include "tests/gl_shim/route.h"

static EGLDisplay display;
static EGLConfig config;
static EGLSurface surface;

static void open_display(EGLenum platform, void *native, EGLint surface_type)
{
    display = ROUTED(eglGetPlatformDisplay)(platform, native, NULL);
    CHECK(ROUTED(eglInitialize)(display, NULL, NULL));
    EGLint count = 0;
    EGLint attributes[] = {
        EGL_SURFACE_TYPE, surface_type, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8,
        EGL_NONE};
    CHECK(ROUTED(eglChooseConfig)(display, attributes, &config, 1, &count) && count);
}

static void open_x11(void)
{
    Display *native = XOpenDisplay(NULL);
    CHECK(native);
    open_display(EGL_PLATFORM_X11_KHR, native, EGL_WINDOW_BIT);
    EGLint visual_id;
    ROUTED(eglGetConfigAttrib)(display, config, EGL_NATIVE_VISUAL_ID, &visual_id);
    Window drawable = window_create_x11(native, visual_id);
    surface = ROUTED(eglCreatePlatformWindowSurface)(display, config, &drawable, NULL);
}

static void bind_compositor(void *compositor, struct wl_registry *registry, uint32_t name,
                            const char *interface, uint32_t version)
{
    if (is(interface, "wl_compositor"))
        *(void **)compositor =
            wl_registry_bind(registry, name, &wl_compositor_interface, version < 4 ? version : 4);
}

static void open_wayland(void)
{
    static const struct wl_registry_listener listener = {.global = bind_compositor};
    static struct wl_compositor *compositor;
    struct wl_display *native = wl_display_connect(NULL);
    CHECK(native);
    wl_registry_add_listener(wl_display_get_registry(native), &listener, &compositor);
    wl_display_roundtrip(native);
    CHECK(compositor);
    open_display(EGL_PLATFORM_WAYLAND_KHR, native, EGL_WINDOW_BIT);
    struct wl_egl_window *native_window =
        wl_egl_window_create(wl_compositor_create_surface(compositor), WINDOW_WIDTH, WINDOW_HEIGHT);
    surface = ROUTED(eglCreatePlatformWindowSurface)(display, config, native_window, NULL);
}

static void open_egl(const char *platform)
{
    if (is(platform, "x11")) {
        open_x11();
    } else if (is(platform, "wayland")) {
        open_wayland();
    } else {
        open_display(EGL_PLATFORM_SURFACELESS_MESA, NULL, EGL_PBUFFER_BIT);
        surface = ROUTED(eglCreatePbufferSurface)(
            display, config,
            (EGLint[]){EGL_WIDTH, WINDOW_WIDTH, EGL_HEIGHT, WINDOW_HEIGHT, EGL_NONE});
    }
    CHECK(surface);
}

static void bind_api(void)
{
    CHECK(ROUTED(eglBindAPI)(window_profile.es ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
}

static void *create_context(void *shared_with)
{
    EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION,
        window_profile.major,
        EGL_CONTEXT_MINOR_VERSION,
        window_profile.minor,
        window_profile.no_error ? EGL_CONTEXT_OPENGL_NO_ERROR_KHR : EGL_CONTEXT_OPENGL_DEBUG,
        EGL_TRUE,
        window_profile.es ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK,
        window_profile.core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                            : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
        EGL_NONE,
    };
    bind_api();
    void *context = ROUTED(eglCreateContext)(display, config, shared_with, attributes);
    CHECK(context);
    return context;
}

static void make_current(void *context)
{
    EGLSurface target = context ? surface : EGL_NO_SURFACE;
    bind_api();
    CHECK(ROUTED(eglMakeCurrent)(display, target, target, context));
    /* A Wayland surface without a role is never shown, so it must not wait to be. */
    if (context)
        ROUTED(eglSwapInterval)(display, 0);
}

static void destroy_context(void *context)
{
    CHECK(ROUTED(eglDestroyContext)(display, context));
}

static void swap(const char *function)
{
    if (strstr(function, "Damage"))
        CHECK(
            ((PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC)route_find(function))(display, surface, NULL, 0));
    else
        CHECK(ROUTED(eglSwapBuffers)(display, surface));
}

static void close_egl(void)
{
    CHECK(ROUTED(eglTerminate)(display));
}

const struct window_system window_egl = {open_egl,        create_context, make_current,
                                         destroy_context, swap,           close_egl};
