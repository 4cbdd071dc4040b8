#include "tests/runtime/hud/gl_state.h"

#include <glad/gl.h>

#include "common/util/macros.h"
#include "tests/gl_shim/check.h"

enum {
    ENUM_LIMIT = 0x9590, /* Mesa crashes when asked for the identifiers of a device above it */
    NAME_LIMIT = 256,
    VALUES = 4,
};

#define HAS_3_0 (GLAD_GL_VERSION_3_0 || GLAD_GL_ES_VERSION_3_0)

static GLuint new_name(PFNGLGENTEXTURESPROC generate, bool choose)
{
    static GLuint chosen;
    GLuint name = choose ? ++chosen : 0;
    if (!choose)
        generate(1, &name);
    return name;
}

static void use_program(void)
{
    static const char *const sources[] = {"#version 100\nvoid main() { gl_Position = vec4(0); }",
                                          "#version 100\nvoid main() { gl_FragColor = vec4(0); }"};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
}

static void bind_objects(bool choose)
{
    glActiveTexture(GL_TEXTURE3);
    GLuint texture = new_name(glGenTextures, choose);
    CHECK(!glIsTexture(texture));
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindFramebuffer(GL_FRAMEBUFFER, new_name(glGenFramebuffers, choose));
    if (HAS_3_0) {
        GLuint sampler = new_name(glGenSamplers, false);
        glBindSampler(3, sampler);
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, new_name(glGenFramebuffers, choose));
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, new_name(glGenBuffers, choose));
        glBindVertexArray(new_name(glGenVertexArrays, false));
    }
    glBindBuffer(GL_ARRAY_BUFFER, new_name(glGenBuffers, choose));
    glBufferData(GL_ARRAY_BUFFER, 256, NULL, GL_STATIC_DRAW);
    for (GLuint i = 0; i < 8; i++)
        glVertexAttribPointer(i, 3, GL_SHORT, GL_TRUE, 12, (const void *)4);
    glBindBuffer(GL_ARRAY_BUFFER, new_name(glGenBuffers, choose));
    use_program();
}

void state_disturb(bool es, bool may_choose_names)
{
    static const GLenum capabilities[] = {GL_BLEND,        GL_CULL_FACE,       GL_DEPTH_TEST,
                                          GL_SCISSOR_TEST, GL_SAMPLE_COVERAGE, GL_STENCIL_TEST};
    bind_objects(may_choose_names);
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        glEnable(capabilities[i]);
    glBlendFuncSeparate(GL_ZERO, GL_ONE, GL_DST_ALPHA, GL_SRC_COLOR);
    glBlendEquationSeparate(GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT);
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glCullFace(GL_FRONT_AND_BACK);
    glDepthFunc(GL_NEVER);
    glStencilFunc(GL_NEVER, 0, 0);
    glSampleCoverage(0, GL_FALSE);
    glScissor(1, 2, 3, 4);
    glViewport(5, 6, 7, 8);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    if (HAS_3_0) {
        glEnable(GL_RASTERIZER_DISCARD);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 4096);
        glPixelStorei(GL_UNPACK_SKIP_ROWS, 4096);
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, 7);
    }
    if (!es || GLAD_GL_ES_VERSION_3_2) {
        glDisablei(GL_BLEND, 1);
        if (es || GLAD_GL_VERSION_4_0)
            glBlendFunci(1, GL_ONE, GL_ONE);
        glDisablei(GL_SCISSOR_TEST, 1);
        glColorMaski(1, GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    }
    if (!es) {
        glViewportIndexedf(1, 9, 10, 11, 12);
        glEnable(GL_FRAMEBUFFER_SRGB);
        glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
        glEnable(GL_COLOR_LOGIC_OP);
        glLogicOp(GL_NOOP);
        glEnable(GL_CLIP_DISTANCE0);
    }
    if (!es && GLAD_GL_VERSION_4_5)
        glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    if (!es && may_choose_names) {
        glPolygonMode(GL_BACK, GL_LINE);
        glEnable(GL_ALPHA_TEST);
        glAlphaFunc(GL_NEVER, 0);
    }
    CHECK(glGetError() == GL_NO_ERROR);
}

void state_allow_clear(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    if (HAS_3_0)
        glDisable(GL_RASTERIZER_DISCARD);
}

struct state {
    GLint values[ENUM_LIMIT][VALUES];
    GLint second[ENUM_LIMIT][VALUES]; /* at index 1 */
    GLint attribute[ENUM_LIMIT];      /* of vertex attribute 7 */
    void *pointer;
    GLboolean names[NAME_LIMIT][4];
};

/* The time, and the free memory of GL_ATI_meminfo and GL_NVX_gpu_memory_info. */
static bool changes_by_itself(GLenum name)
{
    return name == GL_TIMESTAMP || (name >= 0x87FB && name <= 0x87FD) ||
           (name >= 0x9047 && name <= 0x904B);
}

/* Asks for every enum there could be, so no list can miss what the panel changes. */
static void read_state(struct state *state)
{
    for (GLenum name = 0; name < ENUM_LIMIT; name++) {
        static GLint answer[1024];
        if (changes_by_itself(name))
            continue;
        memset(answer, 0, sizeof state->values[0]);
        glGetIntegerv(name, answer);
        memcpy(state->values[name], answer, sizeof state->values[0]);
        if (HAS_3_0)
            glGetIntegeri_v(name, 1, answer);
        memcpy(state->second[name], answer, sizeof state->second[0]);
        glGetVertexAttribiv(7, name, answer);
        state->attribute[name] = answer[0];
    }
    glGetVertexAttribPointerv(7, GL_VERTEX_ATTRIB_ARRAY_POINTER, &state->pointer);
    while (glGetError() != GL_NO_ERROR)
        continue;
    for (GLuint name = 0; name < NAME_LIMIT; name++) {
        GLboolean exists[] = {glIsTexture(name), glIsFramebuffer(name), glIsBuffer(name),
                              HAS_3_0 && glIsVertexArray(name)};
        memcpy(state->names[name], exists, sizeof exists);
    }
}

void state_check_across(void (*swap)(void))
{
    static struct state before, after;
    read_state(&before);
    swap();
    CHECK(glGetError() == GL_NO_ERROR);
    read_state(&after);
    for (GLenum name = 0; name < ENUM_LIMIT; name++) {
        if (memcmp(before.values[name], after.values[name], sizeof before.values[0]) != 0 ||
            memcmp(before.second[name], after.second[name], sizeof before.second[0]) != 0 ||
            before.attribute[name] != after.attribute[name]) {
            fprintf(stderr, "the swap changed %#x\n", name);
            exit(1);
        }
    }
    CHECK(before.pointer == after.pointer);
    CHECK(memcmp(before.names, after.names, sizeof before.names) == 0);
}
