#include <drawprof.h>
#include <glad/gl.h>
#include <stddef.h>

#include "cli/doctor/probe/gl_route.h"
#include "cli/doctor/probe/probe.h"
#include "cli/doctor/probe/renderer.h"

/* spirv.c has the same two for Vulkan. */
static const char vertex_shader[] = "void main() {\n"
                                    "    gl_Position = vec4((gl_VertexID & 1) * 2 - 1, "
                                    "float(gl_VertexID >> 1) / 8.0 - 1.0, 0, 1);\n"
                                    "}\n";
static const char fragment_shader[] =
    "uniform int rounds;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    uint hash = uint(gl_FragCoord.y) * 1664525u + uint(gl_FragCoord.x);\n"
    "    for (int i = 0; i < rounds; i++)\n"
    "        hash = (hash ^ (hash >> 15)) * 1664525u + uint(i);\n"
    "    color = vec4(float(hash & 255u) / 255.0);\n"
    "}\n";

static struct gl_route route;
static GladGLContext gl;
static GLint rounds_location;
static GLsync fences[PASSES_IN_FLIGHT];

static bool has_timestamps(void)
{
    GLint bits = 0;
    if (gl.EXT_disjoint_timer_query)
        gl.GetQueryivEXT(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    else if (gl.VERSION_3_3 || gl.ARB_timer_query)
        gl.GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    return bits > 0;
}

static void attach_shader(GLuint program, GLenum type, const char *text)
{
    const char *version = route.is_es
                              ? "#version 300 es\nprecision highp float;\nprecision highp int;\n"
                              : "#version 130\n";
    GLuint shader = gl.CreateShader(type);
    gl.ShaderSource(shader, 2, (const char *[]){version, text}, NULL);
    gl.CompileShader(shader);
    gl.AttachShader(program, shader);
}

static void use_program(void)
{
    GLuint program = gl.CreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_shader);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
    gl.LinkProgram(program);
    GLint linked = GL_FALSE;
    gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked)
        give_up("the driver does not compile the shaders");
    gl.UseProgram(program);
    rounds_location = gl.GetUniformLocation(program, "rounds");
}

static void bind_target(void)
{
    GLuint picture, framebuffer;
    gl.GenRenderbuffers(1, &picture);
    gl.BindRenderbuffer(GL_RENDERBUFFER, picture);
    gl.RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, PICTURE_SIZE, PICTURE_SIZE);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, picture);
    if (gl.CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        give_up("the driver cannot draw to RGBA8");
    gl.Viewport(0, 0, PICTURE_SIZE, PICTURE_SIZE);
}

static void open_renderer(const char *route_name)
{
    if (!gl_route_open(&route, route_name))
        give_up("this system has no such route");
    GLADloadfunc load = (GLADloadfunc)route.look_up;
    if (!(route.is_es ? gladLoadGLES2Context(&gl, load) : gladLoadGLContext(&gl, load)))
        give_up("the driver does not answer");
    say("device", "%s", gl.GetString(GL_RENDERER));
    say("driver", "%s", gl.GetString(GL_VERSION));
    if (!gl.VERSION_3_2 && !gl.ES_VERSION_3_0)
        give_up("the scenes need GL 3.2 or ES 3.0");
    if (has_timestamps())
        say("timestamps", "yes");

    use_program();
    bind_target();
    GLuint vertex_array;
    gl.GenVertexArrays(1, &vertex_array);
    gl.BindVertexArray(vertex_array);
}

static void submit(unsigned slot, const char *label, uint32_t rounds)
{
    drawprof_zone zone = drawprof_gl_zone_begin(label);
    gl.Uniform1i(rounds_location, (GLint)rounds);
    for (int i = 0; i < DRAWS_IN_PASS; i++)
        gl.DrawArrays(GL_TRIANGLE_STRIP, 2 * i, 4);
    fences[slot] = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.Flush();
    drawprof_gl_zone_end(zone);
}

static void wait_for(unsigned slot)
{
    if (!fences[slot])
        return;
    GLenum status;
    do {
        status = gl.ClientWaitSync(fences[slot], GL_SYNC_FLUSH_COMMANDS_BIT, NS_PER_S);
    } while (status == GL_TIMEOUT_EXPIRED);
    if (status == GL_WAIT_FAILED)
        give_up("glClientWaitSync failed");
    gl.DeleteSync(fences[slot]);
    fences[slot] = NULL;
}

static void read_picture(uint8_t pixels[PICTURE_BYTES])
{
    gl.ReadPixels(0, 0, PICTURE_SIZE, PICTURE_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void close_renderer(void)
{
    GLenum error = gl.GetError();
    if (error != GL_NO_ERROR)
        give_up("glGetError returned %#x", error);
    gl.Finish();
    route.close();
}

const struct renderer gl_renderer = {open_renderer, submit, wait_for, read_picture, close_renderer};
