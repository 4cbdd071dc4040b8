/* The back end for OpenGL 4.3. */
#include <glad/gl.h>
#include <stdio.h>

#include "demo/backend.h"
#include "demo/shader_text.h"

static SDL_Window *the_window;
static SDL_GLContext context;
static GLuint textures[TEXTURE_COUNT];
static GLuint guest_picture, guest_framebuffer;
static GLuint sprite_programs[COMBINER_COUNT], scanout_program, sky_program;

static SDL_Window *gl_open_window(bool headless)
{
    return window_open(SDL_WINDOW_OPENGL, headless);
}

static void begin_label(const char *label)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, label);
}

/* `definitions` go in after the text's first line, which gives its version. */
static void attach_shader(GLuint program, GLenum type, const char *text, const char *definitions)
{
    const char *rest = strchr(text, '\n') + 1;
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 3, (const char *[]){text, definitions, rest},
                   (GLint[]){rest - text, -1, -1});
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint create_program(const char *name, GLenum type, const char *text,
                             const char *definitions)
{
    GLuint program = glCreateProgram();
    glObjectLabel(GL_PROGRAM, program, -1, name);
    if (type == GL_FRAGMENT_SHADER)
        attach_shader(program, GL_VERTEX_SHADER, sprite_vert, "");
    attach_shader(program, type, text, definitions);
    glLinkProgram(program);

    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1024];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fail("cannot link the program '%s': %s", name, log);
    }
    return program;
}

static GLuint create_texture(GLsizei width, GLsizei height)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

static void gl_init(SDL_Window *window)
{
    the_window = window;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    context = SDL_GL_CreateContext(window);
    if (!context || !gladLoadGL((GLADloadfunc)SDL_GL_GetProcAddress))
        fail("cannot create an OpenGL 4.3 context: %s", SDL_GetError());

    for (enum texture texture = 0; texture < TEXTURE_COUNT; texture++)
        textures[texture] = create_texture(texture_size(texture), texture_size(texture));
    guest_picture = create_texture(GUEST_WIDTH, GUEST_HEIGHT);
    glGenFramebuffers(1, &guest_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, guest_framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, guest_picture, 0);

    GLuint no_vertices;
    glGenVertexArrays(1, &no_vertices);
    glBindVertexArray(no_vertices);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    scanout_program = create_program("scanout", GL_FRAGMENT_SHADER, scanout_frag, "");
    sky_program = create_program("sky", GL_COMPUTE_SHADER, sky_comp, "");
}

static void gl_finish(void)
{
    glFinish();
    SDL_GL_DeleteContext(context);
}

static void gl_begin_frame(void)
{
    glEnable(GL_BLEND);
}

static void gl_compute_sky(float seconds)
{
    DRAWPROF_GL_ZONE("sky");
    glUseProgram(sky_program);
    glUniform1f(0, seconds);
    glBindImageTexture(1, textures[TEXTURE_SKY], 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    glDispatchCompute(SKY_TEXTURE_SIZE / 8, SKY_TEXTURE_SIZE / 8, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
}

static void gl_begin_scene(void)
{
    begin_label("scene");
    glBindFramebuffer(GL_FRAMEBUFFER, guest_framebuffer);
    glViewport(0, 0, GUEST_WIDTH, GUEST_HEIGHT);
}

static void gl_compile_pipeline(uint32_t slot, int32_t combiner)
{
    char name[32], definitions[32];
    snprintf(name, sizeof name, "sprite, combiner %d", combiner);
    snprintf(definitions, sizeof definitions, "#define COMBINER %d\n", combiner);
    sprite_programs[slot] = create_program(name, GL_FRAGMENT_SHADER, sprite_frag, definitions);
}

static void gl_bind_pipeline(uint32_t slot)
{
    glUseProgram(sprite_programs[slot]);
}

static void gl_bind_texture(enum texture texture)
{
    glBindTexture(GL_TEXTURE_2D, textures[texture]);
}

static void gl_upload_texture(enum texture texture, const uint32_t *texels)
{
    GLsizei size = texture_size(texture);
    gl_bind_texture(texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size, size, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

static void gl_draw(const struct sprite *sprite)
{
    glUniform4fv(0, 2, (const GLfloat *)sprite);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void gl_end_frame(void)
{
    static const struct sprite upside_down = {0, 1, 1, -1, {1, 1, 1, 1}};
    int width, height;
    SDL_GL_GetDrawableSize(the_window, &width, &height);
    glPopDebugGroup();

    begin_label("scanout");
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, width, height);
    glDisable(GL_BLEND);
    glUseProgram(scanout_program);
    glBindTexture(GL_TEXTURE_2D, guest_picture);
    gl_draw(&upside_down);
    glPopDebugGroup();
    SDL_GL_SwapWindow(the_window);
}

const struct backend gl_backend = {
    .name = "gl",
    .open_window = gl_open_window,
    .init = gl_init,
    .finish = gl_finish,
    .begin_frame = gl_begin_frame,
    .compute_sky = gl_compute_sky,
    .begin_scene = gl_begin_scene,
    .end_frame = gl_end_frame,
    .compile_pipeline = gl_compile_pipeline,
    .upload_texture = gl_upload_texture,
    .bind_pipeline = gl_bind_pipeline,
    .bind_texture = gl_bind_texture,
    .draw = gl_draw,
};
