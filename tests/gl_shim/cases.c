/* usage: gl_cases CASE PROFILE [PLATFORM]. Fails if the case sees anything that it did not do. */
#include "tests/gl_shim/cases.h"

#include "common/util/macros.h"
#include "tests/gl_shim/route.h"

void *first_context;
_Atomic int debug_errors;

static void on_debug_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                             const GLchar *message, const void *user)
{
    (void)source, (void)id, (void)severity, (void)length, (void)user;
    if (type == GL_DEBUG_TYPE_ERROR) {
        printf("debug message: %s\n", message);
        debug_errors++;
    }
}

void count_debug_errors(void)
{
    if (!GLAD_GL_KHR_debug)
        return;
    const char *name = window_profile.es ? "glDebugMessageCallbackKHR" : "glDebugMessageCallback";
    ((PFNGLDEBUGMESSAGECALLBACKPROC)route_find(name))(on_debug_message, NULL);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
}

void draw_frames(int count)
{
    for (int i = 0; i < count; i++) {
        paint_square();
        window_swap();
    }
    glFinish();
}

static const struct test_case *find_case(const char *name)
{
    const struct test_case *lists[] = {context_cases, process_cases, state_cases, timing_cases,
                                       draw_cases,    fake_cases,    name_cases,  profile_cases};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct test_case *each = lists[i]; each->name; each++) {
            if (is(each->name, name))
                return each;
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    CHECK(argc >= 3 && find_case(argv[1]));
    first_context = window_open("getproc", argc > 3 ? argv[3] : "surfaceless", argv[2]);
    count_debug_errors();
    if (!is(argv[2], "es1") && !is(argv[1], "no_drawing"))
        paint_set_up();
    find_case(argv[1])->run();
    CHECK(glGetError() == GL_NO_ERROR && debug_errors == 0);
    return 0;
}
