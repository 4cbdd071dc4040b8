/* Work whose GPU time, names or sizes are known. */
#include <unistd.h>

#include "tests/gl_shim/cases.h"

static void push_group(const char *name)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

/* Milliseconds for one square, by the program's own timer. A tiler needs the flushes. */
static double time_square(const GLuint queries[2])
{
    GLuint64 start, end;
    glQueryCounter(queries[0], GL_TIMESTAMP);
    glFlush();
    paint_square();
    glQueryCounter(queries[1], GL_TIMESTAMP);
    glFlush();
    glGetQueryObjectui64v(queries[0], GL_QUERY_RESULT, &start);
    glGetQueryObjectui64v(queries[1], GL_QUERY_RESULT, &end);
    return (double)(end - start) / 1e6;
}

/* Prints the program's own totals for a light and a heavy pass. */
static void two_passes(void)
{
    const char *names[] = {"light", "heavy"};
    GLuint programs[] = {paint_program(60), paint_program(240)}, framebuffers[2], queries[2];
    double total_ms[2] = {0};
    glGenQueries(2, queries);
    for (int i = 0; i < 2; i++) {
        framebuffers[i] = paint_bind_target(384);
        glObjectLabel(GL_FRAMEBUFFER, framebuffers[i], -1, names[i]);
    }
    for (int frame = 0; frame < 8; frame++) {
        for (int i = 0; i < 2; i++) {
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
            paint_use(programs[i]);
            total_ms[i] += time_square(queries);
        }
        window_swap();
    }
    glFinish();
    printf("%f %f\n", total_ms[0], total_ms[1]);
}

/* Two passes on one framebuffer, and no flush of the program's own to tell them apart. */
static void two_groups(void)
{
    GLuint light = paint_program(1), heavy = paint_program(200);
    paint_bind_target(384);
    for (int frame = 0; frame < 5; frame++) {
        for (int i = 0; i < 2; i++) {
            push_group(frame == 0 ? "warm-up" : i ? "light" : "heavy");
            paint_use(i ? light : heavy);
            paint_square();
            glPopDebugGroup();
        }
        glFinish();
    }
}

static void sleep_inside_pass(void)
{
    draw_frames(1);
    push_group("sleepy");
    paint_square();
    usleep(500000);
    draw_frames(1);
}

static void every_task(void)
{
    static char bytes[1 << 17];
    GLuint buffers[2], depth;
    GLuint framebuffer = paint_bind_target(32);
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, 32, 32);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);

    /* Neither binding it again nor a small update ends the pass. */
    glCreateBuffers(2, buffers);
    glNamedBufferData(buffers[0], sizeof bytes, bytes, GL_STATIC_DRAW);
    glNamedBufferData(buffers[1], sizeof bytes, NULL, GL_STATIC_DRAW);
    paint_square();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glNamedBufferSubData(buffers[1], 0, 100, bytes);
    paint_square();

    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffers[0]);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 10, 10, GL_RGB, GL_FLOAT, NULL);
    glCopyNamedBufferSubData(buffers[0], buffers[1], 0, 0, 4000);
    glGenerateMipmap(GL_TEXTURE_2D);
    glBlitNamedFramebuffer(framebuffer, 0, 0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glClearNamedFramebufferfv(0, GL_COLOR, 0, (GLfloat[4]){0});

    glObjectLabel(GL_RENDERBUFFER, depth, 6, "shadow map");
    paint_square();
    push_group("scene");
    push_group("sky");
    paint_square();
    glPopDebugGroup();
    paint_square();
    glPopDebugGroup();
    paint_dispatch(NULL);
    paint_dispatch("particles");
    glFinish();
}

const struct test_case timing_cases[] = {
    {"every_task", every_task},
    {"sleep_inside_pass", sleep_inside_pass},
    {"two_groups", two_groups},
    {"two_passes", two_passes},
    {NULL, NULL},
};
