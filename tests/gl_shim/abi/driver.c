#include "tests/gl_shim/abi/driver.h"

#include "common/util/macros.h"
#include "tests/gl_shim/check.h"

#define CHECK_COUNT_UP(...) \
    check_count_up((double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static void check_count_up(const double *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++)
        CHECK(arguments[i] == (double)(i + 1));
}

void glOrtho(double left, double right, double bottom, double top, double near, double far)
{
    CHECK_COUNT_UP(left, right, bottom, top, near, far);
}

void glDrawTextureNV(GLuint texture, GLuint sampler, GLfloat x0, GLfloat y0, GLfloat x1, GLfloat y1,
                     GLfloat z, GLfloat s0, GLfloat t0, GLfloat s1, GLfloat t1)
{
    CHECK_COUNT_UP(texture, sampler, x0, y0, x1, y1, z, s0, t0, s1, t1);
}

void glBlitFramebuffer(GLint srcX0, GLint srcY0, GLint srcX1, GLint srcY1, GLint dstX0, GLint dstY0,
                       GLint dstX1, GLint dstY1, GLbitfield mask, GLenum filter)
{
    CHECK_COUNT_UP(srcX0, srcY0, srcX1, srcY1, dstX0, dstY0, dstX1, dstY1, mask, filter);
}

GLuint64 glGetTextureHandleNV(GLuint texture)
{
    CHECK_COUNT_UP(texture);
    return IN_BOTH_HALVES(2);
}

void glProgramUniformHandleui64NV(GLuint program, GLint location, GLuint64 value)
{
    CHECK_COUNT_UP(program, location);
    CHECK(value == IN_BOTH_HALVES(3));
}

void glBindFramebuffer(GLenum target, GLuint framebuffer)
{
    CHECK(target == GL_FRAMEBUFFER && framebuffer);
}
