/* For the driver of tests/gl_shim/fake_gles.h, where a vertex takes a microsecond of the GPU. */
#include <EGL/egl.h>
#include <GLES3/gl31.h>
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/capture/records_cpu.h"
#include "tests/accuracy/game/renderer.h"
#include "tests/accuracy/game/scenario.h"

#define FUNCTIONS(FUNCTION)     \
    FUNCTION(eglMakeCurrent)    \
    FUNCTION(eglSwapInterval)   \
    FUNCTION(eglSwapBuffers)    \
    FUNCTION(glBindFramebuffer) \
    FUNCTION(glClear)           \
    FUNCTION(glDrawArrays)      \
    FUNCTION(glMemoryBarrier)   \
    FUNCTION(glCreateProgram)   \
    FUNCTION(glLinkProgram)     \
    FUNCTION(glUseProgram)      \
    FUNCTION(glTexSubImage2D)   \
    FUNCTION(glFinish)

static struct {
#define DECLARE(name) __typeof__(name) *(name);
    FUNCTIONS(DECLARE)
} gl;

static char display, surface, context; /* the driver takes any handles */
static uint64_t gpu_us;

void renderer_open(void)
{
    const char *path = getenv("FAKE_GLES");
    void *library = path ? dlopen(path, RTLD_LAZY) : NULL;
    if (!library)
        errx(1, "FAKE_GLES names no driver");
    PFNEGLGETPROCADDRESSPROC find = (PFNEGLGETPROCADDRESSPROC)dlsym(library, "eglGetProcAddress");
#define FIND(name) gl.name = (__typeof__(gl.name))find(#name);
    FUNCTIONS(FIND)
    gl.eglMakeCurrent(&display, &surface, &surface, &context);
    gl.eglSwapInterval(&display, scenario.present_mode == PRESENT_MODE_FIFO);
}

void renderer_close(void)
{
    gl.glFinish();
    gl.eglMakeCurrent(&display, NULL, NULL, NULL);
    printf("= gpu_work_ms %f\n", (double)gpu_us / 1000);
}

void renderer_wait(unsigned slot)
{
    (void)slot;
    if (scenario.in_flight == 1)
        gl.glFinish();
}

void renderer_compile(void)
{
    GLuint program = gl.glCreateProgram();
    gl.glLinkProgram(program);
    gl.glUseProgram(program);
}

void renderer_upload(void)
{
    static uint32_t texels[RENDERER_TEXTURE_SIDE * RENDERER_TEXTURE_SIDE];
    gl.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, RENDERER_TEXTURE_SIDE, RENDERER_TEXTURE_SIDE,
                       GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

void renderer_record(unsigned slot, struct frame_costs costs)
{
    (void)slot;
    uint64_t barrier_us = scenario.barrier_ns / NS_PER_US;
    uint64_t pass_us = costs.gpu_ns / scenario.passes / NS_PER_US;
    for (uint64_t pass = 0; pass < scenario.passes; pass++) {
        gl.glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)(scenario.passes - 1 - pass));
        gl.glClear(GL_COLOR_BUFFER_BIT);
        for (uint64_t draw = pass; draw < costs.draws; draw += scenario.passes)
            gl.glDrawArrays(GL_POINTS, 0, draw == pass ? (GLsizei)(pass_us - barrier_us) : 0);
        if (barrier_us)
            gl.glMemoryBarrier((GLbitfield)barrier_us);
        gpu_us += pass_us;
    }
}

void renderer_show(unsigned slot)
{
    (void)slot;
    gl.eglSwapBuffers(&display, &surface);
}
