/* Compiled once for each set of libraries. The types do not matter for taking addresses. */
#include <string.h>

#include "tests/gl_shim/route.h"

// clang-format off
#define GL_NAMES(X) \
    X(glAttachShader) X(glBindBuffer) X(glBindFramebuffer) X(glBindTexture) X(glBufferData) \
    X(glClear) X(glCompileShader) X(glCreateProgram) X(glCreateShader) X(glDrawArrays) \
    X(glDrawElements) X(glFramebufferTexture2D) X(glLinkProgram) X(glReadPixels) \
    X(glShaderSource) X(glTexImage2D) X(glTexSubImage2D) X(glUniform4f) X(glUseProgram) \
    X(glViewport)
#define GLX_NAMES(X) \
    X(glXChooseFBConfig) X(glXDestroyContext) X(glXGetProcAddress) X(glXMakeContextCurrent) \
    X(glXSwapBuffers)
#define EGL_NAMES(X) \
    X(eglCreateContext) X(eglDestroyContext) X(eglGetProcAddress) X(eglInitialize) \
    X(eglMakeCurrent) X(eglSwapBuffers) X(eglTerminate)
#define NO_NAMES(X)
// clang-format on

#define DECLARE(name) void name(void);
#define ENTRY(name) {#name, name},

LINKED_GL(DECLARE)
LINKED_WINDOW_SYSTEM(DECLARE)

route_function route_linked(const char *name)
{
    static const struct linked {
        const char *name;
        route_function function;
    } functions[] = {LINKED_GL(ENTRY) LINKED_WINDOW_SYSTEM(ENTRY){NULL, NULL}};

    const struct linked *each = functions;
    while (each->name && strcmp(each->name, name) != 0)
        each++;
    return each->function;
}
