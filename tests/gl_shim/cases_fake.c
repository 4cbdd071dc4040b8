/* For the fake driver of fake_gles.h, where a vertex takes a microsecond. */
#include <errno.h>
#include <setjmp.h>
#include <signal.h>

#include "tests/gl_shim/cases.h"
#include "tests/gl_shim/fake_gles.h"
#include "tests/gl_shim/route.h"

static void pass(GLuint framebuffer, GLsizei microseconds)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDrawArrays(GL_POINTS, 0, microseconds);
}

static void frames(int count)
{
    for (int i = 0; i < count; i++) {
        pass(1, 1000);
        pass(2, 3000);
        window_swap();
    }
    glFinish();
}

static void scripted_frames(void)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    for (int i = 0; i < 5; i++)
        frames(2);
}

static void counted_frames(void)
{
    for (int i = 0; i < 24; i++)
        frames(2);
}

static void error_across_passes(void)
{
    glEnable(0);
    frames(2);
    CHECK(glGetError() == GL_INVALID_ENUM);
    frames(2);
}

/* Its own begins while a pass is open, and with another set than drawprof's. */
static void own_counters(void)
{
    bool is_intel = strstr((const char *)glGetString(GL_EXTENSIONS), "INTEL");
    GLuint name;
    frames(2);
    pass(1, 1000);
    if (is_intel)
        ((void (*)(GLuint, GLuint *))route_find("glCreatePerfQueryINTEL"))(1, &name);
    else
        ((void (*)(GLsizei, GLuint *))route_find("glGenPerfMonitorsAMD"))(1, &name);
    ((void (*)(GLuint))route_find(is_intel ? "glBeginPerfQueryINTEL" : "glBeginPerfMonitorAMD"))(
        name);
    frames(2);
}

static void keeps_errno(void)
{
    void (*swap)(void *, void *) = (void (*)(void *, void *))route_find("eglSwapBuffers");
    errno = EDOM;
    for (int i = 0; i < 3; i++) {
        pass(1, 10);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "RGBA");
        pass(2, 10);
        glFinish();
        pass(0, 10);
        swap(NULL, &errno);
    }
    CHECK(errno == EDOM);
}

static int read_disjoint(int getter)
{
    GLint integer = 0;
    GLint64 wide = 0;
    GLboolean boolean = 0;
    GLfloat real = 0;
    if (getter == 0)
        glGetIntegerv(GL_GPU_DISJOINT_EXT, &integer);
    else if (getter == 1)
        glGetInteger64v(GL_GPU_DISJOINT_EXT, &wide);
    else if (getter == 2)
        glGetBooleanv(GL_GPU_DISJOINT_EXT, &boolean);
    else
        glGetFloatv(GL_GPU_DISJOINT_EXT, &real);
    return integer || wide || boolean || real;
}

/* Four events, each of which spoils a pass, and each of which the program reads exactly once. */
static void disjoint_events(bool program_reads_first)
{
    for (int getter = 0; getter < 4; getter++) {
        frames(2);
        glHint(FAKE_GLES_STALL, 0);
        pass(3, 1000);
        glFlush();
        glHint(FAKE_GLES_DISJOINT, 0);
        if (!program_reads_first)
            glFinish();
        CHECK(read_disjoint(getter));
        glFinish();
        CHECK(!read_disjoint(getter));
    }
    frames(2);
}

static void disjoint_read_by_profiler_first(void)
{
    disjoint_events(false);
}

static void disjoint_read_by_program_first(void)
{
    disjoint_events(true);
}

static void results_never_come(void)
{
    glHint(FAKE_GLES_STALL, 0);
    for (int i = 0; i < 10000; i++)
        pass(1 + i % 2, 1);
    glFinish();
    glHint(FAKE_GLES_RESUME, 0);
    glFinish();
    pass(3, 1000);
    glFinish();
}

static void context_lost(void)
{
    frames(2);
    glHint(FAKE_GLES_LOSE_CONTEXT, 0);
    frames(20);
}

static void multiview(void)
{
    void (*attach)(GLenum, GLenum, GLuint, GLint, GLint, GLsizei) =
        (__typeof__(attach))route_find("glFramebufferTextureMultiviewOVR");
    glBindFramebuffer(GL_FRAMEBUFFER, 2);
    attach(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 1, 0, 0, 2);
    frames(3);
}

static void nested_swaps(void)
{
    for (int i = 0; i < 3; i++) {
        pass(1, 10);
        window->swap("eglSwapBuffersWithDamageKHR");
    }
    glFinish();
}

/* Each kind shows three frames, and fails once. */
static void rare_swaps(void)
{
    typedef unsigned region_swap(void *, void *, GLint, const GLint *);
    region_swap *region = (region_swap *)route_find("eglSwapBuffersRegionNOK");
    region_swap *region2 = (region_swap *)route_find("eglSwapBuffersRegion2NOK");
    unsigned (*post)(void *, void *, GLint, GLint, GLint, GLint) =
        (__typeof__(post))route_find("eglPostSubBufferNV");
    __typeof__(&glXSwapBuffersMscOML) timed = (__typeof__(timed))route_find("glXSwapBuffersMscOML");

    static char surface;
    for (int i = 0; i < 4; i++) {
        bool shown = i < 3;
        GLint box[] = {0, 0, 1, shown ? FAKE_GLES_SHOWN : 0};
        pass(1, 10);
        CHECK(region(NULL, &surface, 1, box) == shown);
        pass(1, 10);
        CHECK(region2(NULL, &surface, 1, box) == shown);
        pass(1, 10);
        CHECK(post(NULL, &surface, 0, 0, 1, box[3]) == shown);
        pass(1, 10);
        CHECK(timed(NULL, (uintptr_t)&surface, 0, 0, box[3]) == (shown ? i : -1));
    }
    glFinish();
}

static sigjmp_buf escape;

static void jump_away(int number)
{
    siglongjmp(escape, number);
}

static void jump_out_of_swap(void)
{
    void (*swap)(void *, void *) = (void (*)(void *, void *))route_find("eglSwapBuffers");
    signal(SIGUSR1, jump_away);
    frames(2);
    glHint(FAKE_GLES_SIGNAL_IN_SWAP, 0);
    if (!sigsetjmp(escape, true))
        swap(NULL, (void *)1);
    swap(NULL, (void *)1);
    frames(3);
}

static void missing_function(void)
{
    CHECK(!route_find("glDrawArraysIndirect"));
    frames(1);
}

static void scripted_draws(void)
{
    GLuint programs[] = {paint_program(1), paint_program(2)};
    for (int frame = 0; frame < 3; frame++) {
        for (int i = 0; i < 10; i++) {
            glUseProgram(programs[i % 2]);
            pass(1, i % 2 ? 700 : 100);
        }
        window_swap();
    }
    glFinish();
}

static void draws_never_finish(void)
{
    glHint(FAKE_GLES_STALL, 0);
    for (int frame = 0; frame < 4; frame++) {
        for (int i = 0; i < 50000; i++)
            pass(1, i % 100 == 0);
        window_swap();
    }
    glHint(FAKE_GLES_RESUME, 0);
    glFinish();
}

static void exit_with_work_in_flight(void)
{
    frames(1);
    glHint(FAKE_GLES_STALL, 0);
    frames(2);
}

const struct test_case fake_cases[] = {
    {"context_lost", context_lost},
    {"disjoint_read_by_profiler_first", disjoint_read_by_profiler_first},
    {"disjoint_read_by_program_first", disjoint_read_by_program_first},
    {"draws_never_finish", draws_never_finish},
    {"counted_frames", counted_frames},
    {"error_across_passes", error_across_passes},
    {"own_counters", own_counters},
    {"exit_with_work_in_flight", exit_with_work_in_flight},
    {"jump_out_of_swap", jump_out_of_swap},
    {"keeps_errno", keeps_errno},
    {"missing_function", missing_function},
    {"multiview", multiview},
    {"nested_swaps", nested_swaps},
    {"rare_swaps", rare_swaps},
    {"results_never_come", results_never_come},
    {"scripted_draws", scripted_draws},
    {"scripted_frames", scripted_frames},
    {NULL, NULL},
};
