#include <glad/gl.h>
#include <stddef.h>

#include "cli/doctor/probe/gl_route.h"
#include "cli/doctor/probe/probe.h"

enum {
    FRAMES = 3
};

bool probe_gl(const char *route_name)
{
    struct gl_route route;
    if (!gl_route_open(&route, route_name))
        return false;
    PFNGLGETSTRINGPROC get_string = route.look_up("glGetString");
    const GLubyte *renderer = get_string ? get_string(GL_RENDERER) : NULL;
    if (!renderer)
        give_up("the driver does not answer");
    say("renderer", "%s", renderer);

    for (int frame = 0; frame < FRAMES; frame++) {
        ((PFNGLCLEARPROC)route.look_up("glClear"))(GL_COLOR_BUFFER_BIT);
        ((PFNGLFINISHPROC)route.look_up("glFinish"))();
        route.swap();
    }
    route.close();
    return true;
}
