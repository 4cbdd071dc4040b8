/*
 * usage: abi-gl linked|dlsym|getproc [work]
 * Draws ten frames on the fake driver, each with a pass of 1 ms and one of 3 ms, and finds every
 * function by the named route. With "work" it then spins and sleeps, for the sampler.
 * If WINDOWS_PATH is set, it writes that over argv[0], as Wine does.
 */
#include <dlfcn.h>
#include <time.h>

#include "common/util/macros.h"
#include "tests/gl_shim/abi/driver.h"
#include "tests/gl_shim/check.h"

#define ROUTED(name) ((__typeof__(name) *)find(#name, (void *)(name)))

static const char *route;

static void *find(const char *name, void *linked)
{
    void *function = is(route, "dlsym")     ? dlsym(dlopen(getenv("FAKE_GLES"), RTLD_LAZY), name)
                     : is(route, "getproc") ? (void *)eglGetProcAddress(name)
                                            : linked;
    CHECK(function);
    return function;
}

static void draw_frame(void)
{
    for (GLuint pass = 1; pass <= 2; pass++) {
        ROUTED(glBindFramebuffer)(GL_FRAMEBUFFER, pass);
        ROUTED(glDrawArrays)(GL_POINTS, 0, pass == 1 ? 1000 : 3000);
    }
    ROUTED(glOrtho)(1, 2, 3, 4, 5, 6);
    ROUTED(glDrawTextureNV)(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    ROUTED(glBlitFramebuffer)(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    ROUTED(glProgramUniformHandleui64NV)(1, 2, IN_BOTH_HALVES(3));
    CHECK(ROUTED(glGetTextureHandleNV)(1) == IN_BOTH_HALVES(2));
    CHECK(ROUTED(eglSwapBuffers)(NULL, &route));
    ROUTED(glFinish)();
}

static __attribute__((noinline)) void spin(void)
{
    for (volatile int i = 0; i < 1000000; i++)
        ;
}

static __attribute__((noinline)) void doze(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 5 * NS_PER_MS}, NULL);
}

static __attribute__((noinline)) void work(void)
{
    for (int i = 0; i < 50; i++) {
        for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 100;)
            spin();
        doze();
        glFlush();
    }
}

int main(int argc, char **argv)
{
    CHECK(argc > 1);
    route = argv[1];
    const char *windows_path = getenv("WINDOWS_PATH");
    if (windows_path)
        snprintf(argv[0], strlen(argv[0]) + 1, "%s", windows_path);
    void *context = ((PFNEGLCREATECONTEXTPROC)eglGetProcAddress("eglCreateContext"))(
        NULL, NULL, NULL, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    CHECK(ROUTED(eglMakeCurrent)(NULL, &route, &route, context));
    for (int i = 0; i < 10; i++)
        draw_frame();
    if (argc > 2)
        work();
    return 0;
}
