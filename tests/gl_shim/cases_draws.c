/* Scenes for per-draw times and counters. */
#include "tests/gl_shim/cases.h"

static GLuint labelled_program(int steps, const char *label)
{
    GLuint program = paint_program(steps);
    glObjectLabel(GL_PROGRAM, program, -1, label);
    return program;
}

static void alternate_on(GLsizei size, int pairs)
{
    GLuint light = labelled_program(1, "light"), heavy = labelled_program(1000, "heavy");
    paint_bind_target(size);
    for (int frame = 0; frame < 4; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        for (int i = 0; i < 2 * pairs; i++) {
            paint_use(i % 2 ? heavy : light);
            paint_square();
        }
        window_swap();
        glFinish();
    }
}

static void alternating_on_one_tile(void)
{
    alternate_on(64, 10);
}

static void alternating_on_many_tiles(void)
{
    alternate_on(192, 3);
}

static void thousands_of_draws(void)
{
    glUniform4f(0, 0, 0, 0.05f, 0.05f);
    for (int i = 0; i < 2500; i++)
        paint_square();
    glFinish();
}

/* The same shaders in another order, after names have shifted and the shaders were deleted. */
static void programs_reordered(void)
{
    static const char *const sources[] = {"void main() { gl_Position = vec4(0); }",
                                          "void main() { gl_FragColor = vec4(1); }"};
    int first = getenv("REORDER") != NULL;
    if (first)
        paint_program(3);
    GLuint program = glCreateProgram();
    glObjectLabel(GL_PROGRAM, program, -1, "plain");
    for (int i = 0; i < 2; i++) {
        int which = i ^ first;
        GLuint shader = paint_compile(which ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER,
                                      "#version 100\n", sources[which]);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glDeleteProgram(program);
    draw_frames(1);
    paint_use(labelled_program(2, "pattern"));
    draw_frames(1);
}

/* Each way of putting the same source together, under names that come back. */
static void one_source_many_ways(void)
{
    static const char vertex[] = "#version 100\nvoid main() { gl_Position = vec4(0); }";
    static const char fragment[] = "#version 100\nvoid main() { gl_FragColor = vec4(1); } junk";
    for (int way = 0; way < 4; way++) {
        GLuint program = glCreateProgram(), shader = glCreateShader(GL_FRAGMENT_SHADER);
        GLuint detached = paint_compile(GL_VERTEX_SHADER, vertex, " ");
        glAttachShader(program, shader);
        glAttachShader(program, paint_compile(GL_VERTEX_SHADER, vertex, ""));
        if (way % 2) {
            glAttachShader(program, detached);
            glDetachShader(program, detached);
        }
        GLint lengths[] = {way, (GLint)strlen(fragment) - 4 - way};
        glShaderSource(shader, 2, (const char *[]){fragment, fragment + way}, lengths);
        glCompileShader(shader);
        glDeleteShader(shader);
        glDeleteShader(detached);
        glLinkProgram(program);
        glUseProgram(program);
        draw_frames(1);
        glUseProgram(0);
        glDeleteProgram(program);
    }
}

static GLuint stage_program(GLenum type, const char *body)
{
    return glCreateShaderProgramv(type, 2, (const char *[]){"#version 450\n", body});
}

static void separate_stages(void)
{
    GLuint vertex = stage_program(GL_VERTEX_SHADER, "out gl_PerVertex { vec4 gl_Position; };"
                                                    "void main() { gl_Position = vec4(0); }");
    GLuint fragments[] = {
        stage_program(GL_FRAGMENT_SHADER, "out vec4 c; void main() { c = vec4(0); }"),
        stage_program(GL_FRAGMENT_SHADER, "out vec4 c; void main() { c = vec4(1); }"),
    };
    GLuint pipeline;
    glUseProgram(0);
    glCreateProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
    for (int i = 0; i < 5; i++) {
        glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragments[i % 2]);
        paint_square();
    }
    glFinish();
}

/* Three triangles a frame: two that each cover the window, and one outside it. */
static void known_geometry(void)
{
    /* No edge may cross the window, where a rasteriser would shade some pixels twice. */
    glViewport(-4, -4, 4 * WINDOW_WIDTH, 4 * WINDOW_HEIGHT);
    for (int frame = 0; frame < 3; frame++) {
        glUniform4f(0, -1, -1, 1, 1);
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 2);
        glUniform4f(0, 2, 2, 3, 3);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        window_swap();
    }
    paint_dispatch("compute");
    glFinish();
}

static void own_statistics(void)
{
    GLuint query, vertices = 0;
    GLint active = -1;
    glGenQueries(1, &query);
    paint_square();
    glGetQueryiv(GL_VERTICES_SUBMITTED, GL_CURRENT_QUERY, &active);
    CHECK(active == 0);
    paint_square();
    glBeginQuery(GL_VERTICES_SUBMITTED, query);
    draw_frames(3);
    glEndQuery(GL_VERTICES_SUBMITTED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &vertices);
    CHECK(vertices == 12);
}

/* One program is only bound, and one is used once, late in a pass that no longer watches draws. */
static void late_first_use(void)
{
    GLuint idle = paint_program(2), late = paint_program(3);
    GLint usual;
    glGetIntegerv(GL_CURRENT_PROGRAM, &usual);
    glUseProgram(idle);
    glUseProgram(usual);
    for (int i = 0; i < 1000; i++) {
        glUseProgram(i == 900 ? late : (GLuint)usual);
        glDrawArrays(GL_TRIANGLES, 0, 0);
    }
    draw_frames(1);
}

const struct test_case draw_cases[] = {
    {"alternating_on_many_tiles", alternating_on_many_tiles},
    {"alternating_on_one_tile", alternating_on_one_tile},
    {"known_geometry", known_geometry},
    {"late_first_use", late_first_use},
    {"one_source_many_ways", one_source_many_ways},
    {"own_statistics", own_statistics},
    {"programs_reordered", programs_reordered},
    {"separate_stages", separate_stages},
    {"thousands_of_draws", thousands_of_draws},
    {NULL, NULL},
};
