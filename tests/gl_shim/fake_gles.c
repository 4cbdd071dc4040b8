#include "tests/gl_shim/fake_gles.h"

#define GL_GLEXT_PROTOTYPES
#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

#include "common/util/array.h"
#include "common/util/macros.h"
#include "tests/gl_shim/check.h"

/* The build exports every function. Most of them ignore most of their arguments. */
// NOLINTBEGIN(misc-unused-parameters)

struct query {
    bool exists;
    uint64_t work_ns; /* of the draws since the last flush, until this query is flushed too */
    uint64_t done_ns; /* 0 until then */
    uint64_t value;
};

static ARRAY(struct query) queries;
static ARRAY(GLuint) unflushed;
static uint64_t unflushed_work_ns, idle_at_ns, counter_offset;
static bool has_drawn, disjoint, stalled, lost, signal_in_swap;
static GLuint last_name;
static EGLContext current;

static const char *setting(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value ? value : fallback;
}

static int number(const char *name, const char *fallback)
{
    return (int)strtol(setting(name, fallback), NULL, 10);
}

static const char *extensions(void)
{
    return setting("FAKE_GLES_EXTENSIONS", "GL_EXT_disjoint_timer_query");
}

/* Drivers do change errno. This one does so in the calls that only a profiler makes. */
static void use_timers(void)
{
    CHECK(current && strstr(extensions(), "GL_EXT_disjoint_timer_query"));
    /* A forked child shares the parent's connection to the GPU, and must leave it alone. */
    static pid_t owner;
    owner = owner ? owner : getpid();
    CHECK(owner == getpid());
    errno = EIO;
}

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

static uint64_t counter_at(uint64_t ns)
{
    if (!has_drawn && getenv("FAKE_GLES_WRAP_MS"))
        counter_offset = -(ns + number("FAKE_GLES_WRAP_MS", "0") * NS_PER_MS);
    has_drawn = true;
    return (ns + counter_offset) & UINT64_MAX >> (64 - number("FAKE_GLES_BITS", "64"));
}

static struct query *query_named(GLuint name)
{
    CHECK(name < queries.count && queries.items[name].exists);
    return &queries.items[name];
}

static void flush(void)
{
    uint64_t start_ns = now_ns();
    start_ns = MAX(start_ns, idle_at_ns);
    ARRAY_FOR_EACH (name, &unflushed) {
        struct query *query = &queries.items[*name];
        query->done_ns = start_ns + query->work_ns;
        query->value = counter_at(query->done_ns);
    }
    idle_at_ns = start_ns + unflushed_work_ns;
    unflushed.count = unflushed_work_ns = 0;
}

void glFlush(void)
{
    flush();
}

void glFinish(void)
{
    flush();
    struct timespec until = {(time_t)(idle_at_ns / NS_PER_S), (long)(idle_at_ns % NS_PER_S)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
    unflushed_work_ns += count * NS_PER_US;
}

void glHint(GLenum target, GLenum mode)
{
    stalled = target == FAKE_GLES_STALL;
    lost |= target == FAKE_GLES_LOSE_CONTEXT;
    signal_in_swap = target == FAKE_GLES_SIGNAL_IN_SWAP;
    if (target == FAKE_GLES_DISJOINT) {
        disjoint = true;
        counter_offset += 7 * NS_PER_S;
    }
}

void glGenQueriesEXT(GLsizei n, GLuint *ids)
{
    use_timers();
    for (GLsizei i = 0; i < n && !lost; i++) {
        ids[i] = MAX(queries.count, 1);
        ARRAY_AT(&queries, ids[i])->exists = true;
    }
}

void glDeleteQueriesEXT(GLsizei n, const GLuint *ids)
{
    use_timers();
    for (GLsizei i = 0; i < n; i++)
        query_named(ids[i])->exists = false;
}

void glQueryCounterEXT(GLuint id, GLenum target)
{
    use_timers();
    CHECK(target == GL_TIMESTAMP_EXT && number("FAKE_GLES_BITS", "64") > 0);
    *query_named(id) = (struct query){.exists = true, .work_ns = unflushed_work_ns};
    CHECK(ARRAY_PUSH(&unflushed, id));
}

void glGetQueryivEXT(GLenum target, GLenum pname, GLint *params)
{
    use_timers();
    CHECK(target == GL_TIMESTAMP_EXT && pname == GL_QUERY_COUNTER_BITS_EXT);
    *params = number("FAKE_GLES_BITS", "64");
}

static bool is_available(GLuint id)
{
    const struct query *query = query_named(id);
    return lost || (!stalled && query->done_ns && query->done_ns <= now_ns());
}

void glGetQueryObjectuivEXT(GLuint id, GLenum pname, GLuint *params)
{
    use_timers();
    CHECK(pname == GL_QUERY_RESULT_AVAILABLE_EXT);
    if (!query_named(id)->done_ns)
        flush();
    *params = is_available(id);
}

void glGetQueryObjectui64vEXT(GLuint id, GLenum pname, GLuint64 *params)
{
    use_timers();
    CHECK(pname == GL_QUERY_RESULT_EXT && is_available(id));
    if (!lost)
        *params = query_named(id)->value;
}

void glGetInteger64v(GLenum pname, GLint64 *data)
{
    CHECK(number("FAKE_GLES_VERSION", "3") >= 3);
    if (pname == GL_TIMESTAMP_EXT) {
        use_timers();
        *data = (GLint64)counter_at(now_ns());
        return;
    }
    CHECK(pname == GL_GPU_DISJOINT_EXT && strstr(extensions(), "GL_EXT_disjoint_timer_query"));
    *data = disjoint;
    disjoint = false;
}

static void get_integer(GLenum pname, GLint *data)
{
    if (pname == GL_GPU_DISJOINT_EXT) {
        CHECK(strstr(extensions(), "GL_EXT_disjoint_timer_query"));
        *data = disjoint;
        disjoint = false;
    } else if (pname == GL_VIEWPORT) {
        memcpy(data, (GLint[]){0, 0, 640, 480}, 4 * sizeof *data);
    } else if (pname == GL_NUM_EXTENSIONS) {
        CHECK(number("FAKE_GLES_VERSION", "3") >= 3);
        *data = 1;
    } else {
        CHECK(pname == GL_TEXTURE_BINDING_2D ||
              (pname == GL_PIXEL_UNPACK_BUFFER_BINDING && number("FAKE_GLES_VERSION", "3") >= 3));
        *data = 0;
    }
}

void glGetIntegerv(GLenum pname, GLint *data)
{
    get_integer(pname, data);
}

void glGetBooleanv(GLenum pname, GLboolean *data)
{
    GLint value;
    get_integer(pname, &value);
    *data = value;
}

void glGetFloatv(GLenum pname, GLfloat *data)
{
    GLint value;
    get_integer(pname, &value);
    *data = value;
}

const GLubyte *glGetStringi(GLenum name, GLuint index)
{
    return (const GLubyte *)extensions();
}

const GLubyte *glGetString(GLenum name)
{
    const char *version = number("FAKE_GLES_VERSION", "3") >= 3 ? "OpenGL ES 3.0" : "OpenGL ES 2.0";
    const char *renderer = setting("FAKE_GLES_RENDERER", "Fake GPU");
    return (const GLubyte *)(name == GL_VERSION    ? version
                             : name == GL_RENDERER ? renderer
                                                   : extensions());
}

GLuint glCreateProgram(void)
{
    return ++last_name;
}

GLuint glCreateShader(GLenum type)
{
    return ++last_name;
}

void glGetProgramiv(GLuint program, GLenum pname, GLint *params)
{
    *params = GL_TRUE;
}

GLboolean glIsProgram(GLuint program)
{
    CHECK(!"this waits for a link");
    return GL_TRUE;
}

void glGetShaderiv(GLuint shader, GLenum pname, GLint *params)
{
    CHECK(!"this waits for a compile");
    *params = 0;
}

GLenum glGetError(void)
{
    return GL_NO_ERROR;
}

EGLBoolean eglChooseConfig(EGLDisplay dpy, const EGLint *attrib_list, EGLConfig *configs,
                           EGLint config_size, EGLint *num_config)
{
    return *num_config = 1;
}

EGLBoolean eglMakeCurrent(EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx)
{
    flush();
    current = ctx;
    return EGL_TRUE;
}

EGLContext eglGetCurrentContext(void)
{
    return current;
}

EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface surface)
{
    if (signal_in_swap) {
        signal_in_swap = false;
        return raise(SIGUSR1) == 0;
    }
    flush();
    return EGL_TRUE;
}

/* The rarer swaps show only if their last argument arrives as FAKE_GLES_SHOWN. */
EGLBoolean eglSwapBuffersRegionNOK(EGLDisplay dpy, EGLSurface surface, EGLint numRects,
                                   const EGLint *rects)
{
    flush();
    return rects[3] == FAKE_GLES_SHOWN;
}

EGLBoolean eglSwapBuffersRegion2NOK(EGLDisplay dpy, EGLSurface surface, EGLint numRects,
                                    const EGLint *rects)
{
    flush();
    return rects[3] == FAKE_GLES_SHOWN;
}

EGLBoolean eglPostSubBufferNV(EGLDisplay dpy, EGLSurface surface, EGLint x, EGLint y, EGLint width,
                              EGLint height)
{
    flush();
    return height == FAKE_GLES_SHOWN;
}

/* Returns the number of the swap, which starts at 0. */
int64_t glXSwapBuffersMscOML(void *display, unsigned long drawable, int64_t target_msc,
                             int64_t divisor, int64_t remainder)
{
    static int64_t swaps;
    flush();
    return remainder == FAKE_GLES_SHOWN ? swaps++ : -1;
}

/* Draws and presents through exported names, which a preloaded library interposes. */
EGLBoolean eglSwapBuffersWithDamageKHR(EGLDisplay dpy, EGLSurface surface, const EGLint *rects,
                                       EGLint n_rects)
{
    glDrawArrays(GL_POINTS, 0, 0);
    return eglSwapBuffers(dpy, surface);
}

/* Stands for every other function: it gives success, or a handle. */
static intptr_t succeed(void)
{
    return 1;
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname)
{
    /* One that it lacks. */
    if (is(procname, "glDrawArraysIndirect"))
        return NULL;
    static void *self;
    self = self ? self : dlopen(getenv("FAKE_GLES"), RTLD_LAZY | RTLD_NOLOAD);
    void *function = dlsym(self, procname);
    return function ? (void (*)(void))function : (void (*)(void))succeed;
}

// NOLINTEND(misc-unused-parameters)
