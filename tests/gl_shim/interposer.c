/* Another preloaded library, such as an overlay. It prints a line for each swap that it sees. */
#include <dlfcn.h>
#include <unistd.h>

#include "common/util/macros.h"
#include "tests/gl_shim/check.h"

typedef unsigned swap_function(void *display, void *surface);
EXPORT swap_function eglSwapBuffers;

static swap_function *swap_below;

EXPORT pid_t getppid(void)
{
    pid_t (*next)(void) = (pid_t(*)(void))dlsym(RTLD_NEXT, "getppid");
    Dl_info info;
    CHECK(dladdr((void *)next, &info) && strstr(info.dli_fname, "libc.so"));
    return -1;
}

__attribute__((constructor)) static void find_driver(void)
{
    void *handle = getenv("INTERPOSER_OPENS_EGL") ? dlopen("libEGL.so.1", RTLD_LAZY) : RTLD_NEXT;
    swap_below = (swap_function *)dlsym(handle, "eglSwapBuffers");
}

unsigned eglSwapBuffers(void *display, void *surface)
{
    puts("overlay");
    return swap_below(display, surface);
}
