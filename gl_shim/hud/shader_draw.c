#include "gl_shim/hud/shader_draw.h"

#include "gl_shim/hud/blend_state.h"
#include "gl_shim/hud/draw_hazards.h"

enum {
    /* The last that every ES has, and so the least likely to have a divisor. */
    ES_ATTRIBUTE = 7,
    CLIP_DISTANCES = 8, /* that every GL has */
};

/* GL has this language too, since 4.1. */
static const char vertex_source[] = "#version 100\n"
                                    "attribute vec4 corner;\n"
                                    "varying vec2 uv;\n"
                                    "void main() {\n"
                                    "    uv = corner.zw;\n"
                                    "    gl_Position = vec4(corner.xy, 0.0, 1.0);\n"
                                    "}\n";

static const char fragment_source[] = "#version 100\n"
                                      "precision mediump float;\n"
                                      "uniform sampler2D panel;\n"
                                      "varying vec2 uv;\n"
                                      "void main() { gl_FragColor = texture2D(panel, uv); }\n";

/* A compatibility context may draw nothing without the first. */
static GLuint attribute_of(const struct gl_driver *driver)
{
    return driver->es ? ES_ATTRIBUTE : 0;
}

static void attach_shader(const GladGLContext *gl, GLuint program, GLenum type, const char *source)
{
    GLuint shader = gl->CreateShader(type);
    if (!shader)
        return;
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

static GLint program_integer(const GladGLContext *gl, GLuint program, GLenum name)
{
    GLint value = 0;
    gl->GetProgramiv(program, name, &value);
    return value;
}

static GLuint make_program(const struct gl_driver *driver)
{
    const GladGLContext *gl = &driver->calls;
    GLuint program = gl_driver_integer(driver, GL_SHADER_COMPILER) ? gl->CreateProgram() : 0;
    if (!program)
        return 0;
    attach_shader(gl, program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(gl, program, GL_FRAGMENT_SHADER, fragment_source);
    gl->BindAttribLocation(program, attribute_of(driver), "corner");
    gl->LinkProgram(program);
    if (program_integer(gl, program, GL_LINK_STATUS))
        return program;
    gl->DeleteProgram(program);
    return 0;
}

/* What the draw changes beyond gl_saved_state. */
struct draw_state {
    GLuint program, array_buffer, vertex_array, sampler, unit;
    GLfloat viewport[4];
    GLboolean mask[4];
    struct attribute { /* of ES 2, which has no vertex array to set aside */
        GLint enabled, size, type, normalized, stride, buffer;
        void *pointer;
    } attribute;
};

static struct attribute read_attribute(const GladGLContext *gl)
{
    struct attribute saved = {0};
    gl->GetVertexAttribiv(ES_ATTRIBUTE, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &saved.enabled);
    gl->GetVertexAttribiv(ES_ATTRIBUTE, GL_VERTEX_ATTRIB_ARRAY_SIZE, &saved.size);
    gl->GetVertexAttribiv(ES_ATTRIBUTE, GL_VERTEX_ATTRIB_ARRAY_TYPE, &saved.type);
    gl->GetVertexAttribiv(ES_ATTRIBUTE, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, &saved.normalized);
    gl->GetVertexAttribiv(ES_ATTRIBUTE, GL_VERTEX_ATTRIB_ARRAY_STRIDE, &saved.stride);
    gl->GetVertexAttribiv(ES_ATTRIBUTE, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &saved.buffer);
    gl->GetVertexAttribPointerv(ES_ATTRIBUTE, GL_VERTEX_ATTRIB_ARRAY_POINTER, &saved.pointer);
    return saved;
}

static void restore_attribute(const GladGLContext *gl, const struct attribute *saved)
{
    gl->BindBuffer(GL_ARRAY_BUFFER, saved->buffer);
    gl->VertexAttribPointer(ES_ATTRIBUTE, saved->size, saved->type, saved->normalized,
                            saved->stride, saved->pointer);
    if (!saved->enabled)
        gl->DisableVertexAttribArray(ES_ATTRIBUTE);
}

static struct draw_state read_state(const struct gl_driver *driver)
{
    struct draw_state saved = {
        .program = gl_driver_integer(driver, GL_CURRENT_PROGRAM),
        .array_buffer = gl_driver_integer(driver, GL_ARRAY_BUFFER_BINDING),
        .unit = gl_driver_integer(driver, GL_ACTIVE_TEXTURE) - GL_TEXTURE0,
    };
    driver->calls.GetFloatv(GL_VIEWPORT, saved.viewport);
    driver->calls.GetBooleanv(GL_COLOR_WRITEMASK, saved.mask);
    if (driver->version >= 30) {
        saved.vertex_array = gl_driver_integer(driver, GL_VERTEX_ARRAY_BINDING);
        saved.sampler = gl_driver_integer(driver, GL_SAMPLER_BINDING);
    } else {
        saved.attribute = read_attribute(&driver->calls);
    }
    return saved;
}

/* A program stays in use after it is deleted or fails to link anew, but cannot be chosen again. */
static bool can_restore(const GladGLContext *gl, const struct draw_state *saved)
{
    return (!saved->program || (!program_integer(gl, saved->program, GL_DELETE_STATUS) &&
                                program_integer(gl, saved->program, GL_LINK_STATUS))) &&
           (!saved->array_buffer || gl->IsBuffer(saved->array_buffer)) &&
           (!saved->attribute.buffer || gl->IsBuffer(saved->attribute.buffer)) &&
           (!saved->sampler || gl->IsSampler(saved->sampler));
}

/* Of the first viewport and draw buffer alone, where there are several. */
static void set_output(const struct gl_driver *driver, const GLfloat view[4],
                       const GLboolean mask[4])
{
    const GladGLContext *gl = &driver->calls;
    if (!driver->es)
        gl->ViewportIndexedfv(0, view);
    else if (gl->OES_viewport_array)
        gl->ViewportIndexedfvOES(0, view);
    else
        gl->Viewport((GLint)view[0], (GLint)view[1], (GLsizei)view[2], (GLsizei)view[3]);
    if (driver->version >= 32)
        gl->ColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
    else if (gl->OES_draw_buffers_indexed)
        gl->ColorMaskiOES(0, mask[0], mask[1], mask[2], mask[3]);
    else
        gl->ColorMask(mask[0], mask[1], mask[2], mask[3]);
}

static void draw_square(const struct gl_driver *driver, const struct draw_state *saved)
{
    const GladGLContext *gl = &driver->calls;
    bool has_clip_control =
        driver->es ? gl->EXT_clip_control : driver->version >= 45 || gl->ARB_clip_control;
    GLfloat up =
        has_clip_control && gl_driver_integer(driver, GL_CLIP_ORIGIN) == GL_UPPER_LEFT ? -1 : 1;
    const GLfloat corners[][4] = {{-1, -up, 0, 1}, {1, -up, 1, 1}, {-1, up, 0, 0}, {1, up, 1, 0}};
    GLuint vertex_array = 0, buffer = 0;
    if (driver->version >= 30) {
        gl->GenVertexArrays(1, &vertex_array);
        gl->BindVertexArray(vertex_array);
    }
    gl->GenBuffers(1, &buffer);
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl->BufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STREAM_DRAW);
    gl->VertexAttribPointer(attribute_of(driver), 4, GL_FLOAT, GL_FALSE, 0, NULL);
    gl->EnableVertexAttribArray(attribute_of(driver));
    gl->DrawArrays(GL_TRIANGLE_STRIP, 0, 4);

    if (driver->version >= 30) {
        gl->BindVertexArray(saved->vertex_array);
        gl->DeleteVertexArrays(1, &vertex_array);
    } else {
        restore_attribute(gl, &saved->attribute);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, saved->array_buffer);
    gl->DeleteBuffers(1, &buffer);
}

const char *gl_hud_shader_refusal(struct gl_hud *hud, const struct gl_driver *driver)
{
    if (!driver->es && driver->version < 43)
        return "its context is older than GL 4.3";
    if (!hud->program && !hud->program_failed)
        hud->program = make_program(driver);
    hud->program_failed = !hud->program;
    if (hud->program_failed)
        return "its context does not compile the panel's shader";
    if (gl_hud_draw_would_be_counted(driver))
        return "a query or transform feedback of the program's is active across the swap";
    struct draw_state saved = read_state(driver);
    if (!can_restore(&driver->calls, &saved))
        return GL_HUD_DELETED_OBJECT;
    if (gl_hud_draw_would_reset_subroutines(driver))
        return "a shader with subroutines is in use across the swap";
    return NULL;
}

static void disable_all(struct gl_saved_state *state)
{
    static const GLenum in_all[] = {GL_BLEND,       GL_CULL_FACE,       GL_DEPTH_TEST,
                                    GL_DITHER,      GL_SAMPLE_COVERAGE, GL_SAMPLE_ALPHA_TO_COVERAGE,
                                    GL_STENCIL_TEST};
    static const GLenum in_gl[] = {GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_SAMPLE_ALPHA_TO_ONE};
    const struct gl_driver *driver = state->driver;
    for (size_t i = 0; i < COUNT_OF(in_all); i++)
        gl_saved_state_disable(state, in_all[i]);
    if (driver->version >= 31)
        gl_saved_state_disable(state, GL_SAMPLE_MASK);
    if (driver->es)
        return;
    for (size_t i = 0; i < COUNT_OF(in_gl); i++)
        gl_saved_state_disable(state, in_gl[i]);
    for (GLenum i = 0; i < CLIP_DISTANCES; i++)
        gl_saved_state_disable(state, GL_CLIP_DISTANCE0 + i);
    if (driver->has_legacy_calls) {
        gl_saved_state_disable(state, GL_ALPHA_TEST);
        gl_saved_state_disable(state, GL_POLYGON_STIPPLE);
    }
}

/* A core context has one mode for both faces, and may tell only that one. */
static void draw_filled_square(const struct gl_driver *driver, const struct draw_state *saved)
{
    const GladGLContext *gl = &driver->calls;
    GLint modes[2] = {GL_FILL, GL_FILL};
    if (!driver->es)
        gl->GetIntegerv(GL_POLYGON_MODE, modes);
    bool is_filled = modes[0] == GL_FILL && modes[1] == GL_FILL;
    if (!is_filled)
        gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    draw_square(driver, saved);
    if (!is_filled)
        gl->PolygonMode(GL_FRONT_AND_BACK, modes[0]);
    if (driver->has_legacy_calls && modes[1] != modes[0])
        gl->PolygonMode(GL_BACK, modes[1]);
}

void gl_hud_shader_draw(const struct gl_hud *hud, struct gl_saved_state *state, struct box box,
                        bool blends)
{
    const struct gl_driver *driver = state->driver;
    const GladGLContext *gl = &driver->calls;
    struct draw_state saved = read_state(driver);
    disable_all(state);
    set_output(driver, (GLfloat[]){box.x, box.y, box.width, box.height}, (GLboolean[]){1, 1, 1, 1});
    if (saved.sampler)
        gl->BindSampler(saved.unit, 0);
    gl->UseProgram(hud->program);
    gl->Uniform1i(gl->GetUniformLocation(hud->program, "panel"), (GLint)saved.unit);
    struct gl_blend_state blend =
        blends ? gl_blend_state_begin(driver) : (struct gl_blend_state){0};

    draw_filled_square(driver, &saved);

    if (blends)
        gl_blend_state_end(driver, &blend);
    gl->UseProgram(saved.program);
    if (saved.sampler)
        gl->BindSampler(saved.unit, saved.sampler);
    set_output(driver, saved.viewport, saved.mask);
}
