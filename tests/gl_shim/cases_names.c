/* Passes whose names the shim has cached, and all that can change those names. */
#include <dlfcn.h>

#include "tests/gl_shim/cases.h"

static void *other_context;

/* The second takes its name from the cache. */
static void two_passes(void)
{
    for (int i = 0; i < 2; i++) {
        paint_square();
        glFlush();
    }
}

/* Where there is a second context, it makes the changes to shared objects. */
static void begin_change(void)
{
    if (other_context)
        window->make_current(other_context);
}

static void end_change(void)
{
    glFinish();
    window->make_current(first_context);
}

#define CHANGE(call) (begin_change(), (call), end_change())

static void define_texture(GLuint texture, GLint format, GLsizei size)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

static void clear_twice(GLuint framebuffer)
{
    for (int i = 0; i < 2; i++)
        glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, (GLfloat[4]){0});
    /* It may be incomplete. */
    glGetError();
    debug_errors = 0;
}

static void change_images(void)
{
    GLuint texture, depth, framebuffer;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glCreateRenderbuffers(1, &depth);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    clear_twice(framebuffer);
    CHANGE(define_texture(texture, GL_RGBA8, 8));
    clear_twice(framebuffer);
    CHANGE(define_texture(texture, GL_RGBA8, 16));
    clear_twice(framebuffer);
    CHANGE(define_texture(texture, GL_RGB8, 16));
    clear_twice(framebuffer);
    CHANGE(glNamedRenderbufferStorage(depth, GL_DEPTH_COMPONENT16, 16, 16));
    glNamedFramebufferRenderbuffer(framebuffer, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    clear_twice(framebuffer);
    CHANGE(glNamedRenderbufferStorage(depth, GL_DEPTH_COMPONENT24, 16, 16));
    clear_twice(framebuffer);
    CHANGE(glObjectLabel(GL_RENDERBUFFER, depth, -1, "depth"));
    clear_twice(framebuffer);
    CHANGE(glObjectLabel(GL_TEXTURE, texture, -1, "colour"));
    clear_twice(framebuffer);
    CHANGE(glObjectLabel(GL_TEXTURE, texture, -1, "renamed"));
    clear_twice(framebuffer);
    CHANGE(glDeleteTextures(1, &texture));
    clear_twice(framebuffer);
    CHANGE(glObjectLabel(GL_RENDERBUFFER, depth, 0, NULL));
    clear_twice(framebuffer);
    CHANGE(glDeleteRenderbuffers(1, &depth));
    clear_twice(framebuffer);
}

static void change_programs(void)
{
    GLint program;
    paint_dispatch(NULL);
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    CHANGE(glObjectLabel(GL_PROGRAM, program, -1, "blur"));
    glDispatchCompute(1, 1, 1);
    paint_dispatch("sharpen");
    glUseProgram(program);
    glDispatchCompute(1, 1, 1);
    CHANGE(glDeleteProgram(program));
    glDispatchCompute(1, 1, 1);
}

static void shared_objects_change(void)
{
    change_images();
    change_programs();
    glFinish();
}

static void shared_objects_change_elsewhere(void)
{
    other_context = window->create_context(first_context);
    shared_objects_change();
}

/* In a compatibility context, which lets a deleted framebuffer's name be used again. */
static void own_objects_change(void)
{
    GLuint texture;
    two_passes();
    glViewport(0, 0, 200, 100);
    window_swap();
    two_passes();

    GLuint framebuffer = paint_bind_target(32);
    two_passes();
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 2, GL_RG8, 16, 16);
    for (int level = 0; level < 2; level++) {
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, level);
        two_passes();
    }
    for (int i = 0; i < 2; i++) {
        glObjectLabel(GL_FRAMEBUFFER, framebuffer, -1, i ? "second label" : "first label");
        two_passes();
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, i ? "second group" : "first group");
        two_passes();
        glPopDebugGroup();
    }
    glDeleteFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 1);
    two_passes();
    glFinish();
}

/* With counted_locks.c preloaded. Prints the locks of passes that the shim has seen before. */
static void usual_passes(void)
{
    unsigned (*count_locks)(void) = (unsigned (*)(void))dlsym(RTLD_DEFAULT, "count_drawprof_locks");
    GLuint framebuffers[] = {0, paint_bind_target(8), paint_bind_target(16)}, streamed;
    glObjectLabel(GL_FRAMEBUFFER, framebuffers[2], -1, "labelled");
    for (int frame = 0; frame < 4; frame++) {
        glGenTextures(1, &streamed);
        define_texture(streamed, GL_RGBA8, 4 + frame);
        glDeleteTextures(1, &streamed);

        unsigned before = count_locks();
        for (int i = 0; i < 6; i++) {
            if (i == 3)
                glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "group");
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i % 3]);
            paint_square();
        }
        glPopDebugGroup();
        printf("%u\n", count_locks() - before);
        glFinish();
    }
}

const struct test_case name_cases[] = {
    {"own_objects_change", own_objects_change},
    {"shared_objects_change", shared_objects_change},
    {"shared_objects_change_elsewhere", shared_objects_change_elsewhere},
    {"usual_passes", usual_passes},
    {NULL, NULL},
};
