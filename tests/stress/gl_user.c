#include <EGL/egl.h>
#include <drawprof.h>

#include "tests/gl_shim/check.h"
#include "tests/gl_shim/paint.h"
#include "tests/gl_shim/route.h"
#include "tests/stress/stress.h"

struct gl_user {
    void *context;
    GLuint program;
};

static pthread_mutex_t surface_lock = PTHREAD_MUTEX_INITIALIZER;

/* `window` looks its functions up at every call, which would take most of the time here. */
static struct {
    EGLDisplay display;
    EGLSurface surface;
    PFNEGLMAKECURRENTPROC make_current;
    PFNEGLSWAPBUFFERSPROC swap;
} egl;

static void *open_window(void)
{
    void *context = window_open("getproc", "surfaceless", "es3");
    egl.display = ROUTED(eglGetCurrentDisplay)();
    egl.surface = ROUTED(eglGetCurrentSurface)(EGL_DRAW);
    egl.make_current = ROUTED(eglMakeCurrent);
    egl.swap = ROUTED(eglSwapBuffers);
    return context;
}

static void release(void)
{
    CHECK(egl.make_current(egl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    pthread_mutex_unlock(&surface_lock);
}

static void make_current(const struct gl_user *user)
{
    pthread_mutex_lock(&surface_lock);
    CHECK(egl.make_current(egl.display, egl.surface, egl.surface, user->context));
}

struct gl_user *gl_open(void)
{
    struct gl_user *user = calloc(1, sizeof *user);
    CHECK(user);
    pthread_mutex_lock(&surface_lock);
    user->context = window ? window->create_context(NULL) : open_window();
    CHECK(egl.make_current(egl.display, egl.surface, egl.surface, user->context));
    paint_bind_square();
    user->program = paint_program(1);
    release();
    return user;
}

void gl_close(struct gl_user *user)
{
    make_current(user);
    window->destroy_context(user->context);
    release();
    free(user);
}

static void draw(GLuint program, const char *label)
{
    DRAWPROF_ZONE("gl");
    {
        DRAWPROF_GL_ZONE(label);
        paint_use(program);
        paint_square();
    }
    CHECK(egl.swap(egl.display, egl.surface));
}

void gl_frame(struct gl_user *user, const char *label)
{
    make_current(user);
    draw(user->program, label);
    release();
}

void gl_frame_with_new_program(struct gl_user *user)
{
    make_current(user);
    GLuint program = paint_program(2), shaders[2];
    GLsizei count = 0;
    draw(program, "new program");
    glGetAttachedShaders(program, 2, &count, shaders);
    while (count > 0)
        glDeleteShader(shaders[--count]);
    glDeleteProgram(program);
    release();
}
