/* Several contexts, and their lives. */
#include <pthread.h>
#include <setjmp.h>

#include "tests/gl_shim/cases.h"
#include "tests/gl_shim/route.h"

static void *start_context(void *shared_with)
{
    void *context = window->create_context(shared_with);
    window->make_current(context);
    count_debug_errors();
    paint_set_up();
    return context;
}

/* Leaves results in the first names of the context, which are ours in the others. */
static void fill_queries(GLuint *queries, int count)
{
    glGenQueries(count, queries);
    for (int i = 0; i < count; i++) {
        glBeginQuery(GL_SAMPLES_PASSED, queries[i]);
        paint_square();
        glEndQuery(GL_SAMPLES_PASSED);
    }
}

static void check_queries(const GLuint *queries, int count)
{
    for (int i = 0; i < count; i++) {
        GLuint result = 0;
        glGetQueryObjectuiv(queries[i], GL_QUERY_RESULT, &result);
        CHECK(result == WINDOW_WIDTH * WINDOW_HEIGHT);
    }
}

/* Each switch leaves a pass open. */
static void several_contexts(void)
{
    GLuint shared_queries[32], unshared_queries[32];
    draw_frames(1);
    void *shared = start_context(first_context);
    fill_queries(shared_queries, 32);
    void *unshared = start_context(NULL);
    fill_queries(unshared_queries, 32);

    void *contexts[] = {first_context, shared, unshared};
    for (int i = 0; i < 9; i++) {
        window->make_current(contexts[i % 3]);
        paint_square();
    }
    window->make_current(first_context);
    glFinish();
    window->make_current(unshared);
    window->destroy_context(first_context);
    check_queries(unshared_queries, 32);
    glFinish();
    window->make_current(shared);
    check_queries(shared_queries, 32);
    glFinish();
}

static void shared_texture(void)
{
    GLuint texture, framebuffer;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA16F, 64, 32);
    start_context(first_context);
    window->destroy_context(first_context);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 1);
    draw_frames(1);
}

static void *draw_and_release(void *context)
{
    window->make_current(context);
    draw_frames(2);
    paint_square();
    window->make_current(NULL);
    /* Without a context this is ignored, and must not touch the one that was released. */
    paint_square();
    glFlush();
    return NULL;
}

static void moving_between_threads(void)
{
    window->make_current(NULL);
    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, draw_and_release, first_context) == 0);
        pthread_join(thread, NULL);
    }
    window->make_current(first_context);
    glFinish();
}

static void destroyed_while_current(void)
{
    for (int i = 0; i < 4; i++) {
        void *context = start_context(NULL);
        draw_frames(1);
        paint_square();
        window->destroy_context(context);
        paint_square();
        glFinish();
    }
}

/* The last pass is neither flushed nor finished when its context goes. */
static void destroyed_with_work_in_flight(void)
{
    paint_bind_target(256);
    paint_use(paint_program(8));
    paint_square();
    window->destroy_context(first_context);
}

static void display_reopened(void)
{
    const char *platform = window == &window_glx ? "glx" : "surfaceless";
    for (int i = 0; i < 3; i++) {
        draw_frames(2);
        window->make_current(NULL);
        window->close();
        route_close();
        window_open("getproc", platform, "core");
        count_debug_errors();
        paint_set_up();
    }
}

static jmp_buf escape;

static void jump_away(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                      const GLchar *message, const void *user)
{
    (void)source, (void)id, (void)severity, (void)length, (void)message, (void)user;
    if (type == GL_DEBUG_TYPE_ERROR)
        longjmp(escape, 1);
}

static void jump_out_of(void (*command)(GLuint))
{
    glDebugMessageCallback(jump_away, NULL);
    if (!setjmp(escape)) {
        command(0xdead);
        CHECK(!"the callback has jumped");
    }
    count_debug_errors();
}

/* Out of a first call, a later one and a slow one, each time just before a change of context. */
static void jump_out_of_calls(void)
{
    void (*commands[])(GLuint) = {glDepthFunc, glDepthFunc, glLinkProgram};
    void *contexts[] = {first_context, start_context(NULL)};
    for (int i = 0; i < 3; i++) {
        paint_square();
        jump_out_of(commands[i]);
        window->make_current(contexts[i % 2]);
        draw_frames(2);
    }
    window->make_current(contexts[1]);
    glFinish();
    start_context(NULL); /* one without errors */
}

const struct test_case context_cases[] = {
    {"destroyed_while_current", destroyed_while_current},
    {"destroyed_with_work_in_flight", destroyed_with_work_in_flight},
    {"display_reopened", display_reopened},
    {"jump_out_of_calls", jump_out_of_calls},
    {"moving_between_threads", moving_between_threads},
    {"several_contexts", several_contexts},
    {"shared_texture", shared_texture},
    {NULL, NULL},
};
