#include "tests/gl_shim/paint.h"

#include "common/util/hash.h"
#include "tests/gl_shim/check.h"

GLuint paint_compile(GLenum type, const char *version, const char *body)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 2, (const char *[]){version, body}, NULL);
    glCompileShader(shader);
    return shader;
}

GLuint paint_program(int steps)
{
    static const char vertex[] =
        "attribute vec2 corner; uniform vec4 rectangle;\n"
        "void main() { gl_Position = vec4(mix(rectangle.xy, rectangle.zw, corner), 0, 1); }\n";
    char fragment[512];
    snprintf(fragment, sizeof fragment,
             "precision highp float;\n"
             "void main() {\n"
             "    vec2 v = gl_FragCoord.xy / 64.0;\n"
             "    for (int i = 0; i < %d; i++) v = sin(v.yx * 1.7) + v * 0.5;\n"
             "    gl_FragColor = vec4(fract(v), 0.5, 1);\n"
             "}\n",
             steps);

    GLuint program = glCreateProgram();
    glAttachShader(program, paint_compile(GL_VERTEX_SHADER, "#version 100\n", vertex));
    glAttachShader(program, paint_compile(GL_FRAGMENT_SHADER, "#version 100\n", fragment));
    glBindAttribLocation(program, 0, "corner");
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    CHECK(linked);
    return program;
}

void paint_bind_square(void)
{
    static const GLfloat corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
    static const GLushort indices[] = {0, 1, 2, 2, 1, 3};
    GLuint array, buffers[2];
    if (window_profile.core) {
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
    }
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

GLuint paint_bind_target(GLsizei size)
{
    GLuint texture, framebuffer;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glViewport(0, 0, size, size);
    return framebuffer;
}

void paint_use(GLuint program)
{
    glUseProgram(program);
    glUniform4f(0, -1, -1, 1, 1);
}

void paint_set_up(void)
{
    paint_bind_square();
    paint_use(paint_program(1));
}

void paint_square(void)
{
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

uint64_t paint_checksum(void)
{
    uint32_t pixels[WINDOW_HEIGHT][WINDOW_WIDTH] = {0};
    glReadPixels(0, 0, WINDOW_WIDTH, WINDOW_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return hash_bytes(HASH_SEED, pixels, sizeof pixels);
}

void paint_dispatch(const char *label)
{
    GLuint program = glCreateProgram();
    glAttachShader(program, paint_compile(GL_COMPUTE_SHADER, "#version 430\n",
                                          "layout(local_size_x = 8) in; void main() {}"));
    glLinkProgram(program);
    if (label)
        glObjectLabel(GL_PROGRAM, program, -1, label);
    glUseProgram(program);
    glDispatchCompute(4, 1, 1);
}
