/*
 * bench-gl WORKLOAD [NAME=NUMBER...]. What each workload measures in a round:
 *
 *     calls     draws of no vertices, so that the driver does not drown the figure
 *     passes    framebuffer binds, each with a clear
 *     presents  one swap
 *     frames    a whole frame of small draws, with its swap
 */
#include <SDL.h>
#include <glad/gl.h>
#include <stdio.h>

#include "tests/bench/workloads/workload.h"

static SDL_Window *window;
static GLuint vertex_buffers[2], framebuffers[2], *own_stamps;
static struct stopwatch watch;

static _Noreturn void fail(const char *problem)
{
    fprintf(stderr, "bench-gl: %s\n", problem);
    exit(1);
}

ALWAYS_INLINE void draw(uint32_t index, GLsizei vertices, enum reference_zone zone)
{
    TIMED(zone, glBindBuffer(GL_ARRAY_BUFFER, vertex_buffers[index & 1]));
    TIMED(zone, glUniform1f(0, index & 1));
    TIMED(zone, glDrawArrays(GL_TRIANGLES, 0, vertices));
}

ALWAYS_INLINE void draw_nothing(uint32_t count, enum reference_zone zone)
{
    for (uint32_t i = 0; i < count; i++)
        draw(i, 0, zone);
}

/* callgrind counts the instructions under this name. */
__attribute__((noinline)) static void measured_calls(void)
{
    WITH_CHOSEN_ZONE(draw_nothing, parameters.draws);
}

static void calls_round(void *unused)
{
    (void)unused;
    stopwatch_start(&watch);
    measured_calls();
    stopwatch_stop(&watch);
    SDL_GL_SwapWindow(window);
}

static void passes_round(void *unused)
{
    (void)unused;
    stopwatch_start(&watch);
    for (uint32_t i = 0; i < parameters.passes; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i & 1]);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    stopwatch_stop(&watch);
    SDL_GL_SwapWindow(window);
}

static void presents_round(void *unused)
{
    (void)unused;
    glClear(GL_COLOR_BUFFER_BIT);
    glFinish();
    stopwatch_start(&watch);
    SDL_GL_SwapWindow(window);
    stopwatch_stop(&watch);
}

static void frames_round(void *unused)
{
    (void)unused;
    stopwatch_start(&watch);
    for (uint32_t i = 0; i < parameters.draws; i++) {
        draw(i, 3, REFERENCE_NONE);
        if (own_stamps)
            glQueryCounter(own_stamps[i], GL_TIMESTAMP);
    }
    SDL_GL_SwapWindow(window);
    stopwatch_stop(&watch);
}

static void attach_shader(GLuint program, GLenum type, const char *text)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void create_objects(void)
{
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER,
                  "#version 330\n"
                  "void main() { gl_Position = vec4(gl_VertexID == 1, gl_VertexID == 2, 0, 20); }");
    attach_shader(program, GL_FRAGMENT_SHADER,
                  "#version 330\n"
                  "uniform float shade; out vec4 colour; void main() { colour = vec4(shade); }");
    glLinkProgram(program);
    glUseProgram(program);

    GLuint vertex_array, targets[2];
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenBuffers(2, vertex_buffers);
    glGenFramebuffers(2, framebuffers);
    glGenRenderbuffers(2, targets);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, targets[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 16, 16);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  targets[i]);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (parameters.own_stamps && (own_stamps = calloc(parameters.draws, sizeof *own_stamps)))
        glGenQueries(parameters.draws, own_stamps);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*round)(void *);
    } workloads[] = {
        {"calls", calls_round},
        {"passes", passes_round},
        {"presents", presents_round},
        {"frames", frames_round},
    };
    size_t chosen = 0;
    while (argc > 1 && chosen < COUNT_OF(workloads) && strcmp(argv[1], workloads[chosen].name) != 0)
        chosen++;
    if (argc < 2 || chosen == COUNT_OF(workloads))
        fail("usage: bench-gl calls|passes|presents|frames [NAME=NUMBER...]");
    parameters_read(argc - 2, argv + 2);

    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        fail(SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    window = SDL_CreateWindow("bench-gl", 0, 0, 64, 64, SDL_WINDOW_OPENGL);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    if (!context || !gladLoadGL((GLADloadfunc)SDL_GL_GetProcAddress))
        fail(SDL_GetError());
    SDL_GL_SetSwapInterval(0);
    create_objects();

    stopwatch_run(&watch, workloads[chosen].round, NULL);
    if (glGetError() != GL_NO_ERROR)
        fail("the workload caused a GL error");
    stopwatch_report(&watch);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return 0;
}
