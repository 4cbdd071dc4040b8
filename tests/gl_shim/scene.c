/*
 * usage: gl_scene ROUTE PLATFORM PROFILE [SWAP_FUNCTION]
 *
 * Draws five frames of an upload and two passes, and prints checksums of their pixels.
 */
#include <inttypes.h>

#include "common/util/macros.h"
#include "tests/gl_shim/check.h"
#include "tests/gl_shim/paint.h"

static void draw_frame(int frame, GLuint framebuffer)
{
    uint32_t texels[8][8];
    memset(texels, 40 * frame, sizeof texels);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, 64, 64);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    for (int i = 0; i < 3; i++) {
        glUniform4f(0, -0.5f + 0.1f * frame, -0.5f + 0.4f * i, 0.9f, -0.2f + 0.4f * i);
        paint_square();
    }
    uint64_t texture_checksum = paint_checksum();

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, WINDOW_WIDTH, WINDOW_HEIGHT);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < 4; i++) {
        glUniform4f(0, -1 + 0.5f * i, -0.2f * frame, -0.6f + 0.5f * i, 0.8f);
        glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL);
    }
    printf("%016" PRIx64 " %016" PRIx64 "\n", texture_checksum, paint_checksum());
}

/* Exported, for the build of this file as a plug-in. */
EXPORT int main(int argc, char **argv)
{
    CHECK(argc >= 4);
    void *context = window_open(argv[1], argv[2], argv[3]);
    paint_set_up();
    GLuint framebuffer = paint_bind_target(64);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int frame = 0; frame < 5; frame++) {
        draw_frame(frame, framebuffer);
        if (argc > 4)
            window->swap(argv[4]);
        else
            window_swap();
    }
    CHECK(glGetError() == GL_NO_ERROR);
    window->make_current(NULL);
    window->destroy_context(context);
    window->close();
    return 0;
}
