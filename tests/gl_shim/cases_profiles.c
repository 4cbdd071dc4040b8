/* For the profiles of the fake driver of fake_gles.h, where a vertex takes a microsecond. */
#include <unistd.h>

#include "tests/gl_shim/cases.h"
#include "tests/gl_shim/fake_gles.h"
#include "tests/gl_shim/route.h"

enum {
    FRAMES = 20
};

static void pass(GLuint framebuffer, GLsizei microseconds)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDrawArrays(GL_POINTS, 0, microseconds);
}

static void barrier(GLbitfield microseconds)
{
    ((PFNGLMEMORYBARRIERPROC)route_find("glMemoryBarrier"))(microseconds);
}

static GLsync fence(void)
{
    return glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

static void upload(void)
{
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "RGBA");
}

static void push_group(const char *name)
{
    ((void (*)(GLsizei, const GLchar *))route_find("glPushGroupMarkerEXT"))(0, name);
}

static void pop_group(void)
{
    route_find("glPopGroupMarkerEXT")();
}

static void swap_frames(void (*draw)(void))
{
    for (int i = 0; i < FRAMES; i++) {
        draw();
        window_swap();
    }
}

/* The GPU is the limit, and the program fences its stream buffers. */
static void draw_fenced(void)
{
    for (int i = 0; i < 4; i++) {
        pass(1 + i, 3000);
        fence();
        usleep(2200);
    }
}

static void fenced_frames(void)
{
    swap_frames(draw_fenced);
}

/* None of these three ever swaps, or ends its context. */
static void only_flushes(void)
{
    for (int i = 0; i < FRAMES; i++) {
        pass(1, 1000);
        glFlush();
    }
    usleep(200000);
    glFlush();
}

static void only_fences(void)
{
    for (int i = 0; i < FRAMES; i++) {
        pass(1, 1000);
        glClientWaitSync(fence(), GL_SYNC_FLUSH_COMMANDS_BIT, UINT32_MAX);
    }
}

static void only_reads(void)
{
    for (int i = 0; i < FRAMES; i++) {
        pass(1, 1000);
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (char[4]){0});
    }
}

static void never_flushes(void)
{
    for (int i = 0; i < 20000; i++) {
        pass(1 + i % 2, 1);
        if (i % 500 == 0)
            usleep(5000);
    }
    glFinish();
}

static void draw_with_breaks(void)
{
    upload();
    upload();
    push_group("sky");
    pass(1, 100);
    pop_group();
    upload();
    fence();
    push_group("ground");
    pass(1, 200);
    pop_group();
    push_group("glow");
    pass(2, 400);
    pop_group();
}

static void broken_passes(void)
{
    window_swap();
    swap_frames(draw_with_breaks);
    glFinish();
}

/* Of the time between passes only the first 700 microseconds are work. */
static void draw_with_gaps(void)
{
    pass(1, 1000);
    glBindFramebuffer(GL_FRAMEBUFFER, 2);
    barrier(700);
    pass(2, 1000);
    glWaitSync(NULL, 0, 900000);
    pass(2, 1000);
    glFlush();
    usleep(6000);
    pass(1, 1000);
    /* As a driver waits for the back buffer on the GPU. */
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    barrier(500);
    pass(0, 1000);
}

static void gaps(void)
{
    swap_frames(draw_with_gaps);
    glFinish();
}

static void draw_window(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    pass(0, 2000);
}

static void vsync(void)
{
    ((unsigned (*)(void *, int))route_find("eglSwapInterval"))(NULL, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    swap_frames(draw_window);
    glFinish();
}

static void draw_with_pause(void)
{
    pass(1, 500);
    pass(1, 500);
    usleep(10000);
    pass(1, 500);
}

static void pause_in_pass(void)
{
    swap_frames(draw_with_pause);
    glFinish();
}

/* A pass starts 5 ms after its first call, which only a calibrated clock can tell. */
static void draw_early(void)
{
    pass(1, 1000);
    glBindFramebuffer(GL_FRAMEBUFFER, 2);
    barrier(700);
    pass(2, 1000);
    usleep(5000);
}

static void suspend(void)
{
    swap_frames(draw_early);
    glHint(FAKE_GLES_SUSPEND, 0);
    for (int i = 0; i < 12; i++)
        swap_frames(draw_early);
    glFinish();
}

const struct test_case profile_cases[] = {
    {"broken_passes", broken_passes},
    {"fenced_frames", fenced_frames},
    {"gaps", gaps},
    {"never_flushes", never_flushes},
    {"only_fences", only_fences},
    {"only_flushes", only_flushes},
    {"only_reads", only_reads},
    {"pause_in_pass", pause_in_pass},
    {"suspend", suspend},
    {"vsync", vsync},
    {NULL, NULL},
};
