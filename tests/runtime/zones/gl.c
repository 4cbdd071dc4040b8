/* Marks zones around GL work, and frames without ever swapping. */
#include <drawprof.h>
#include <inttypes.h>
#include <stdio.h>

#include "tests/gl_shim/paint.h"

static void draw_scene(void)
{
    DRAWPROF_GL_ZONE("scene");
    paint_square();
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "group");
    paint_square();
    glPopDebugGroup();
    DRAWPROF_GL_ZONE("sky");
    paint_square();
}

int main(void)
{
    DRAWPROF_GL_ZONE("before any context");
    window_open("dlsym", "surfaceless", "compat");
    paint_set_up();
    for (int frame = 0; frame < 3; frame++) {
        DRAWPROF_ZONE("frame");
        draw_scene();
        DRAWPROF_GL_ZONE("two frames");
        paint_square();
        drawprof_frame_mark();
        paint_square();
        drawprof_frame_mark();
    }

    /* A stamp here would be an error. */
    glBegin(GL_POINTS);
    drawprof_gl_zone_end(drawprof_gl_zone_begin("sealed"));
    drawprof_frame_mark();
    glEnd();
    glFinish();
    printf("= error %u\n= pixels %" PRIx64 "\n", glGetError(), paint_checksum());
    return 0;
}
