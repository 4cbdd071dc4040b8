#include "tests/gl_shim/route.h"

#include <dlfcn.h>

#include "tests/gl_shim/check.h"

static const char *route;
static const char *get_proc_name;
static void *window_library, *gl_library;

void route_choose(const char *name, bool egl, bool es)
{
    route = name;
    get_proc_name = egl                       ? "eglGetProcAddress"
                    : is(name, "getproc-arb") ? "glXGetProcAddressARB"
                                              : "glXGetProcAddress";
    if (is(route, "linked"))
        return;

    const char *fake = getenv("FAKE_GLES");
    int flags = RTLD_LAZY | (is(route, "default") ? RTLD_GLOBAL : RTLD_LOCAL);
    window_library = dlopen(fake ? fake : egl ? "libEGL.so.1" : "libGL.so.1", flags);
    gl_library = dlopen(fake  ? fake
                        : es  ? "libGLESv2.so.2"
                        : egl ? "libOpenGL.so.0"
                              : "libGL.so.1",
                        flags);
    CHECK(window_library && gl_library);
}

void route_close(void)
{
    CHECK(dlclose(gl_library) == 0 && dlclose(window_library) == 0);
}

static route_function find_exported(const char *name)
{
    if (is(route, "linked"))
        return route_linked(name);
    bool of_window_system = strncmp(name, "egl", 3) == 0 || strncmp(name, "glX", 3) == 0;
    void *library = of_window_system ? window_library : gl_library;
    return (route_function)dlsym(is(route, "default") ? RTLD_DEFAULT : library, name);
}

route_function route_find_extension(const char *name)
{
    return ((route_function(*)(const char *))find_exported(get_proc_name))(name);
}

route_function route_find(const char *name)
{
    route_function function = strstr(route, "getproc") ? NULL : find_exported(name);
    return function ? function : route_find_extension(name);
}
