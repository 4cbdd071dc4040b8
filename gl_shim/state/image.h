/* Hooks that note the size and format of textures and renderbuffers, to describe passes by. */
#pragma once

#include <glad/gl.h>

/* They need a current context. `kind` is GL_TEXTURE or GL_RENDERBUFFER. */
void gl_image_define(GLenum kind, GLuint name, GLsizei width, GLsizei height, GLenum format);
void gl_image_define_bound(GLenum target, GLsizei width, GLsizei height, GLenum format);
void gl_images_delete(GLenum kind, GLsizei count, const GLuint *names);
