#include "tests/analysis/planted/renderer.h"
#include "tests/gl_shim/check.h"
#include "tests/gl_shim/paint.h"

enum {
    TARGET_SIZE = 128,
    ROUNDS_OF_HEAVY_PROGRAM = 50
};

static void *context;
static GLuint target, large_target, light, heavy;
static uint8_t pixels[RENDERER_IMAGE_BYTES];

static void draw(GLuint program, unsigned count)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    paint_use(program);
    while (count-- > 0)
        paint_square();
}

void renderer_open(void)
{
    context = window_open("getproc", "glx", "core");
    paint_bind_square();
    target = paint_bind_target(TARGET_SIZE);
    large_target = paint_bind_target(RENDERER_IMAGE_SIZE);
    glViewport(0, 0, TARGET_SIZE, TARGET_SIZE);
    /* Blending keeps a driver from leaving out the draws that later ones cover. */
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    light = paint_program(1);
    heavy = paint_program(ROUNDS_OF_HEAVY_PROGRAM);
    draw(heavy, 1);
    draw(light, 1);
    renderer_occupy_driver();
}

void renderer_close(void)
{
    CHECK(glGetError() == GL_NO_ERROR);
    window->make_current(NULL);
    window->destroy_context(context);
    window->close();
}

static void renderer_finish_work(void)
{
    glFinish();
}

void renderer_next_frame(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    renderer_finish_work();
    window_swap();
}

void renderer_shade(unsigned rounds)
{
    if (rounds < ROUNDS_OF_HEAVY_PROGRAM)
        draw(light, rounds);
    else
        draw(heavy, rounds / ROUNDS_OF_HEAVY_PROGRAM);
}

/* A software driver transforms vertices on the calling thread, and these cover no pixel. */
void renderer_occupy_driver(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glUseProgram(light);
    glUniform4f(0, 2, 2, 3, 3);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 1000);
}

void renderer_compile(void)
{
    static int steps = 1;
    draw(paint_program(++steps), 1);
}

void renderer_upload(void)
{
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, RENDERER_IMAGE_SIZE, RENDERER_IMAGE_SIZE, GL_RGBA,
                    GL_UNSIGNED_BYTE, pixels);
}

void renderer_read_back(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, large_target);
    glReadPixels(0, 0, RENDERER_IMAGE_SIZE, RENDERER_IMAGE_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}
