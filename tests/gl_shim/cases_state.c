/* What a program could notice of a profiler's calls in its context. */
#include <inttypes.h>
#include <sys/mman.h>

#include "tests/gl_shim/cases.h"

enum {
    PIXEL_COUNT = WINDOW_WIDTH * WINDOW_HEIGHT
};

static void print_pixels(void)
{
    printf("%016" PRIx64 "\n", paint_checksum());
}

static void pending_error(void)
{
    GLuint texture;
    glEnable(0xdead);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    for (int frame = 0; frame < 3; frame++) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glClear(GL_COLOR_BUFFER_BIT);
        window_swap();
    }
    glFinish();
    CHECK(glGetError() == GL_INVALID_ENUM);
    debug_errors -= GLAD_GL_KHR_debug;
}

static void plain_frames(void)
{
    draw_frames(3);
    print_pixels();
}

static GLuint result_of(GLuint query)
{
    GLuint result = 0;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    return result;
}

static void own_queries(void)
{
    GLuint queries[2];
    glGenQueries(2, queries);
    for (int frame = 0; frame < 3; frame++) {
        glBeginQuery(GL_TIME_ELAPSED, queries[0]);
        glBeginQuery(GL_SAMPLES_PASSED, queries[1]);
        draw_frames(2);
        glEndQuery(GL_SAMPLES_PASSED);
        glEndQuery(GL_TIME_ELAPSED);
        result_of(queries[0]);
        CHECK(result_of(queries[1]) == 2 * PIXEL_COUNT);
    }
}

static void use_names(GLuint first, GLuint last)
{
    for (GLuint name = first; name <= last; name++) {
        glBeginQuery(GL_SAMPLES_PASSED, name);
        paint_square();
        glEndQuery(GL_SAMPLES_PASSED);
    }
    draw_frames(3);
    for (GLuint name = first; name <= last; name++)
        CHECK(result_of(name) == PIXEL_COUNT);
}

static void chosen_names_first(void)
{
    use_names(1, 64);
    use_names(1, 64);
}

static void chosen_names_later(void)
{
    draw_frames(3);
    use_names(1, 64);
}

static void unused_names_are_no_queries(void)
{
    draw_frames(3);
    for (GLuint name = 1; name <= 64; name++)
        CHECK(!glIsQuery(name));
    draw_frames(3);
}

static void deleting_unused_names(void)
{
    draw_frames(3);
    paint_square();
    for (GLuint name = 1; name <= 64; name++)
        glDeleteQueries(1, &name);
    draw_frames(3);
}

static void query_buffer(void)
{
    GLuint buffer, words[4] = {1, 2, 3, 4}, after[4];
    GLint bound = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_QUERY_BUFFER, buffer);
    glBufferData(GL_QUERY_BUFFER, sizeof words, words, GL_DYNAMIC_READ);
    draw_frames(3);
    glGetIntegerv(GL_QUERY_BUFFER_BINDING, &bound);
    glGetBufferSubData(GL_QUERY_BUFFER, 0, sizeof after, after);
    CHECK((GLuint)bound == buffer && memcmp(words, after, sizeof words) == 0);
}

static void give_vertices(void)
{
    glVertex2f(0, 0);
    glVertex2f(1, 0);
    glVertex2f(0, 1);
}

static void immediate_triangle(void)
{
    glBegin(GL_TRIANGLES);
    give_vertices();
    glEnd();
}

/* A stamp that had slipped into a list would be replayed into a name that is the program's now. */
static void display_lists(void)
{
    glNewList(1, GL_COMPILE);
    glClear(GL_COLOR_BUFFER_BIT);
    immediate_triangle();
    glFlush();
    glEndList();
    glNewList(2, GL_COMPILE_AND_EXECUTE);
    paint_square();
    glFlush();
    glEndList();
    use_names(1, 64);
    glCallList(2);
    glCallList(1);
    print_pixels();
}

static void begin_end(void)
{
    glNewList(1, GL_COMPILE);
    give_vertices();
    glEndList();
    for (int frame = 0; frame < 3; frame++) {
        immediate_triangle();
        glBegin(GL_TRIANGLES);
        glCallList(1);
        glEnd();
        window_swap();
    }
    print_pixels();
}

/* The program's one mistake must stay the only one. */
static void mistake_inside_begin(void)
{
    glBegin(GL_TRIANGLES);
    glFlush();
    glEnd();
    CHECK(glGetError() == GL_INVALID_OPERATION && debug_errors-- == 1);
    draw_frames(1);
}

static void list_with_half_a_primitive(void)
{
    glNewList(1, GL_COMPILE);
    give_vertices();
    glEndList();
    glNewList(2, GL_COMPILE);
    glBegin(GL_TRIANGLES);
    glEndList();
    draw_frames(2);
    glCallList(2);
    glFlush();
    glCallList(1);
    glEnd();
    CHECK(glGetError() == GL_INVALID_OPERATION && debug_errors-- == 1);
    draw_frames(2);
}

/* As Dolphin ends: its uniforms lie in its own memory, which it frees after a glFinish. */
static void pinned_memory(void)
{
    enum {
        PINNED_TARGET = 0x9160,
        SIZE = 4096
    };
    const char *source = "#version 140\nuniform Block { vec4 colour; };\n"
                         "void main() { gl_FragColor = colour; }";
    GLuint buffer, program = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &source);
    void *memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    glGenBuffers(1, &buffer);
    glBindBuffer(PINNED_TARGET, buffer);
    glBufferData(PINNED_TARGET, SIZE, memory, GL_STREAM_COPY);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glUseProgram(program);
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(-1, -1, 1, 1);
    glFinish();
    munmap(memory, SIZE);
    glDeleteBuffers(1, &buffer);
    glFlush();
    CHECK(glGetError() == GL_NO_ERROR);
}

static void list_with_query(void)
{
    glNewList(1, GL_COMPILE);
    for (GLuint name = 1; name <= 16; name++) {
        glBeginQuery(GL_SAMPLES_PASSED, name);
        paint_square();
        glEndQuery(GL_SAMPLES_PASSED);
    }
    glEndList();
    draw_frames(2);
    glCallList(1);
    draw_frames(2);
    CHECK(result_of(16) == PIXEL_COUNT);
}

static void invalid_calls(void)
{
    char bytes[64] = {0};
    paint_bind_target(16);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, -2, -2, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1 << 17, 1 << 17, 0, GL_RGBA, GL_FLOAT, bytes);
    glTexImage2D(0xdead, -1, 0, 1, 1, 0, 0xdead, 0xdead, bytes);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 4, 4, 0, -8, bytes);
    glBufferData(GL_ARRAY_BUFFER, -1, bytes, GL_STATIC_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 8, NULL);
    glReadPixels(0, 0, -4, 4, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    glDrawElements(GL_TRIANGLES, -1, GL_UNSIGNED_SHORT, NULL);
    glDeleteQueries(-1, NULL);
    glDeleteTextures(-1, NULL);
    glDeleteTextures(1, NULL);
    glDeleteFramebuffers(-1, NULL);
    glShaderSource(glCreateShader(GL_VERTEX_SHADER), 1, NULL, NULL);
    glShaderSource(glCreateShader(GL_VERTEX_SHADER), 1, (const char *[]){NULL}, NULL);
    glObjectLabel(GL_FRAMEBUFFER, 999, 4, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, 0xdead, GL_TEXTURE_2D, 999, -1);
    glPopDebugGroup();
    glPushDebugGroup(0xdead, 0, -1, "refused");
    glUseProgram(999);
    glNewList(0, GL_COMPILE);
    glBegin(0xdead);
    glEnd();
    CHECK(glGetError() == GL_INVALID_VALUE);
    debug_errors = 0;

    window->make_current(NULL);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    glDeleteQueries(4, NULL);
    glBegin(GL_TRIANGLES);
    glFinish();
    window->make_current(first_context);
    draw_frames(2);
}

const struct test_case state_cases[] = {
    {"begin_end", begin_end},
    {"chosen_names_first", chosen_names_first},
    {"chosen_names_later", chosen_names_later},
    {"deleting_unused_names", deleting_unused_names},
    {"display_lists", display_lists},
    {"invalid_calls", invalid_calls},
    {"list_with_half_a_primitive", list_with_half_a_primitive},
    {"list_with_query", list_with_query},
    {"mistake_inside_begin", mistake_inside_begin},
    {"own_queries", own_queries},
    {"pending_error", pending_error},
    {"pinned_memory", pinned_memory},
    {"plain_frames", plain_frames},
    {"query_buffer", query_buffer},
    {"unused_names_are_no_queries", unused_names_are_no_queries},
    {NULL, NULL},
};
