#include "tests/gl_shim/fake_gles.h"

#define GL_GLEXT_PROTOTYPES
#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>

#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <unistd.h>

#include "common/util/array.h"
#include "common/util/macros.h"
#include "tests/gl_shim/check.h"
#include "tests/gl_shim/fake_gles_queue.h"

/* The build exports every function. Most of them ignore most of their arguments. */
// NOLINTBEGIN(misc-unused-parameters)

struct query {
    bool exists;
    uint64_t marker;
    uint64_t jumps_ns; /* of the counter, before the query was made */
};

static ARRAY(struct query) queries;
static uint64_t wrap_offset, jumps_ns;
static unsigned stamps, forced_flushes, blocked_polls;
static int swap_interval = 1;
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

__attribute__((destructor)) static void print_counts(void)
{
    if (getenv("FAKE_GLES_COUNTS"))
        printf("stamps %u forced_flushes %u blocked_polls %u\n", stamps, forced_flushes,
               blocked_polls);
}

static uint64_t counter_at(uint64_t ns)
{
    return (ns + wrap_offset) & UINT64_MAX >> (64 - number("FAKE_GLES_BITS", "64"));
}

static struct query *query_named(GLuint name)
{
    CHECK(name < queries.count && queries.items[name].exists);
    return &queries.items[name];
}

void glFlush(void)
{
    fake_queue_flush();
}

void glFinish(void)
{
    fake_sleep_until(fake_queue_submit());
}

void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  void *pixels)
{
    fake_sleep_until(fake_queue_submit());
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
    if (!has_drawn && getenv("FAKE_GLES_WRAP_MS"))
        wrap_offset = -(fake_now_ns() + number("FAKE_GLES_WRAP_MS", "0") * NS_PER_MS);
    has_drawn = true;
    fake_counters_add_work(count);
    fake_queue_draw(count * NS_PER_US);
}

void glClear(GLbitfield mask)
{
    fake_queue_clear();
}

void glMemoryBarrier(GLbitfield barriers)
{
    fake_queue_barrier(barriers * NS_PER_US);
}

GLsync glFenceSync(GLenum condition, GLbitfield flags)
{
    uintptr_t marker = (uintptr_t)fake_queue_mark();
    if (fake_profile()->fences_flush)
        fake_queue_flush();
    fake_queue_sync();
    return (GLsync)marker;
}

GLenum glClientWaitSync(GLsync sync, GLbitfield flags, GLuint64 timeout)
{
    if (!fake_queue_reached_ns((uintptr_t)sync))
        fake_queue_flush();
    uint64_t reached_ns = fake_queue_reached_ns((uintptr_t)sync), now_ns = fake_now_ns();
    if (reached_ns <= now_ns)
        return GL_ALREADY_SIGNALED;
    fake_sleep_until(now_ns + MIN(reached_ns - now_ns, timeout));
    return reached_ns - now_ns <= timeout ? GL_CONDITION_SATISFIED : GL_TIMEOUT_EXPIRED;
}

/* The GPU waits for `timeout` nanoseconds. */
void glWaitSync(GLsync sync, GLbitfield flags, GLuint64 timeout)
{
    fake_queue_barrier(timeout == GL_TIMEOUT_IGNORED ? 0 : timeout);
}

void glHint(GLenum target, GLenum mode)
{
    stalled = target == FAKE_GLES_STALL;
    lost |= target == FAKE_GLES_LOSE_CONTEXT;
    signal_in_swap = target == FAKE_GLES_SIGNAL_IN_SWAP;
    if (target == FAKE_GLES_DISJOINT) {
        disjoint = true;
        jumps_ns += 7 * NS_PER_S;
    }
    if (target == FAKE_GLES_SUSPEND)
        jumps_ns = -fake_now_ns();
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
    *query_named(id) = (struct query){true, fake_queue_mark(), jumps_ns};
    stamps++;
}

void glGetQueryivEXT(GLenum target, GLenum pname, GLint *params)
{
    use_timers();
    CHECK(target == GL_TIMESTAMP_EXT && pname == GL_QUERY_COUNTER_BITS_EXT);
    *params = number("FAKE_GLES_BITS", "64");
}

static bool is_available(GLuint id)
{
    uint64_t reached_ns = fake_queue_reached_ns(query_named(id)->marker);
    return lost || (!stalled && reached_ns && reached_ns <= fake_now_ns());
}

void glGetQueryObjectuivEXT(GLuint id, GLenum pname, GLuint *params)
{
    use_timers();
    CHECK(pname == GL_QUERY_RESULT_AVAILABLE_EXT);
    uint64_t marker = query_named(id)->marker;
    if (!fake_queue_reached_ns(marker)) {
        forced_flushes++;
        fake_queue_flush();
    }
    if (fake_profile()->polls_block && !is_available(id)) {
        blocked_polls++;
        fake_sleep_until(fake_queue_reached_ns(marker));
    }
    *params = is_available(id);
}

void glGetQueryObjectui64vEXT(GLuint id, GLenum pname, GLuint64 *params)
{
    use_timers();
    CHECK(pname == GL_QUERY_RESULT_EXT && is_available(id));
    const struct query *query = query_named(id);
    if (!lost)
        *params = counter_at(fake_queue_reached_ns(query->marker) + query->jumps_ns);
}

void glGetInteger64v(GLenum pname, GLint64 *data)
{
    CHECK(number("FAKE_GLES_VERSION", "3") >= 3);
    fake_queue_sync();
    if (pname == GL_TIMESTAMP_EXT) {
        use_timers();
        *data = (GLint64)counter_at(fake_now_ns() + jumps_ns);
        return;
    }
    CHECK(pname == GL_GPU_DISJOINT_EXT && strstr(extensions(), "GL_EXT_disjoint_timer_query"));
    *data = disjoint;
    disjoint = false;
}

static void get_integer(GLenum pname, GLint *data)
{
    fake_queue_sync();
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
              ((pname == GL_PIXEL_UNPACK_BUFFER_BINDING || pname == GL_PIXEL_PACK_BUFFER_BINDING) &&
               number("FAKE_GLES_VERSION", "3") >= 3));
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
    const char *renderer = setting("FAKE_GLES_RENDERER", fake_profile()->renderer);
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

void glLinkProgram(GLuint program)
{
    uint64_t cpu_ns = (uint64_t)(fake_setting("FAKE_GLES_LINK_CPU_US", 0) * NS_PER_US);
    if (cpu_ns) {
        fake_queue_link(cpu_ns);
        fake_queue_sync();
    }
}

void glTexSubImage2D(GLenum target, GLint level, GLint xoffset, GLint yoffset, GLsizei width,
                     GLsizei height, GLenum format, GLenum type, const void *pixels)
{
    fake_work((uint64_t)(fake_setting("FAKE_GLES_UPLOAD_CPU_US", 0) * NS_PER_US));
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

EGLBoolean eglChooseConfig(EGLDisplay dpy, const EGLint *attrib_list, EGLConfig *configs,
                           EGLint config_size, EGLint *num_config)
{
    return *num_config = 1;
}

EGLBoolean eglMakeCurrent(EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx)
{
    fake_queue_submit();
    current = ctx;
    return EGL_TRUE;
}

EGLContext eglGetCurrentContext(void)
{
    return current;
}

EGLBoolean eglSwapInterval(EGLDisplay dpy, EGLint interval)
{
    swap_interval = MAX(interval, 0);
    return EGL_TRUE;
}

EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface surface)
{
    if (signal_in_swap) {
        signal_in_swap = false;
        return raise(SIGUSR1) == 0;
    }
    fake_queue_swap(swap_interval);
    return EGL_TRUE;
}

/* The rarer swaps show only if their last argument arrives as FAKE_GLES_SHOWN. */
EGLBoolean eglSwapBuffersRegionNOK(EGLDisplay dpy, EGLSurface surface, EGLint numRects,
                                   const EGLint *rects)
{
    fake_queue_swap(swap_interval);
    return rects[3] == FAKE_GLES_SHOWN;
}

EGLBoolean eglSwapBuffersRegion2NOK(EGLDisplay dpy, EGLSurface surface, EGLint numRects,
                                    const EGLint *rects)
{
    fake_queue_swap(swap_interval);
    return rects[3] == FAKE_GLES_SHOWN;
}

EGLBoolean eglPostSubBufferNV(EGLDisplay dpy, EGLSurface surface, EGLint x, EGLint y, EGLint width,
                              EGLint height)
{
    fake_queue_swap(swap_interval);
    return height == FAKE_GLES_SHOWN;
}

/* Returns the number of the swap, which starts at 0. */
int64_t glXSwapBuffersMscOML(void *display, unsigned long drawable, int64_t target_msc,
                             int64_t divisor, int64_t remainder)
{
    static int64_t swaps;
    fake_queue_swap(swap_interval);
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
