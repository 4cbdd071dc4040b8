/*
 * What the fake driver of tests/gl_shim gains here: commands whose arguments fill every register
 * and spill onto the stack. Each ends the process unless its Nth argument is N.
 */
#pragma once

#include <EGL/egl.h>
#include <GLES3/gl3.h>

void glOrtho(double left, double right, double bottom, double top, double near, double far);
void glDrawTextureNV(GLuint texture, GLuint sampler, GLfloat x0, GLfloat y0, GLfloat x1, GLfloat y1,
                     GLfloat z, GLfloat s0, GLfloat t0, GLfloat s1, GLfloat t1);

/* Arguments and results of 64 bits have their number in both halves. */
#define IN_BOTH_HALVES(number) ((GLuint64)(number) << 32 | (number))
GLuint64 glGetTextureHandleNV(GLuint texture);
void glProgramUniformHandleui64NV(GLuint program, GLint location, GLuint64 value);
