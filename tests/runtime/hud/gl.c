/*
 * hud-gl [NAME=NUMBER...] shows a magenta window. Besides the options of show.h:
 *
 *     width, height, samples, srgb
 *     core, es=VERSION  the context; else it is a compatibility one
 *     resize=N          before frame N the window takes new_width and new_height
 *     disturb           swaps with awkward state, and checks that all of it stays
 *     query             an occlusion query is active across each swap, and must count nothing
 *     deleted           the program in use is deleted, and must live on
 *     vanish            the X window is destroyed, and swapped once more after a while; prints X
 * errors
 */
#include <SDL.h>
#include <SDL_syswm.h>
#include <glad/gl.h>

#include "tests/gl_shim/check.h"
#include "tests/runtime/hud/gl_state.h"
#include "tests/runtime/hud/show.h"

static SDL_Window *window;
static SDL_SysWMinfo native;

static void swap(void)
{
    SDL_GL_SwapWindow(window);
}

static void swap_inside_query(void)
{
    GLuint query, passed;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    swap();
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    CHECK(!passed);
}

static void delete_program_in_use(void)
{
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glDeleteProgram(program);
}

/* Each glUseProgram would choose a subroutine anew. */
static void swap_with_subroutine(void)
{
    const char *source = "#version 400\n"
                         "subroutine vec4 place();\n"
                         "subroutine(place) vec4 near() { return vec4(0); }\n"
                         "subroutine(place) vec4 far() { return vec4(1); }\n"
                         "subroutine uniform place chosen;\n"
                         "void main() { gl_Position = chosen(); }\n";
    glUseProgram(glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &source));
    GLuint before, after;
    glGetUniformSubroutineuiv(GL_VERTEX_SHADER, 0, &before);
    before = !before;
    glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, &before);
    swap();
    glGetUniformSubroutineuiv(GL_VERTEX_SHADER, 0, &after);
    CHECK(after == before);
}

static void frame(int index)
{
    if (index == option("resize", -1)) {
        int width = option("new_width", 0), height = option("new_height", 0);
        XResizeWindow(native.info.x11.display, native.info.x11.window, width, height);
        XSync(native.info.x11.display, False);
        glViewport(0, 0, width, height);
    }
    if (option("disturb", 0))
        state_allow_clear();
    glClearColor(1, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);

    if (option("disturb", 0)) {
        state_disturb(option("es", 0), !option("core", 0));
        if (option("deleted", 0))
            delete_program_in_use();
        state_check_across(swap);
    } else if (option("subroutine", 0)) {
        swap_with_subroutine();
    } else if (option("query", 0)) {
        swap_inside_query();
    } else {
        swap();
    }
}

static int print_x_error(Display *display, XErrorEvent *error)
{
    (void)display;
    printf("= x_error %d.%d\n", error->request_code, error->minor_code);
    return 0;
}

static SDL_GLContext create_window(bool through_egl)
{
    int es = option("es", 0), core = option("core", 0);
    SDL_SetHint(SDL_HINT_VIDEO_X11_FORCE_EGL, through_egl ? "1" : "0");
    CHECK(SDL_VideoInit("x11") == 0);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, es     ? SDL_GL_CONTEXT_PROFILE_ES
                                                     : core ? SDL_GL_CONTEXT_PROFILE_CORE
                                                            : SDL_GL_CONTEXT_PROFILE_COMPATIBILITY);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, es ? es : 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, core ? 3 : 0);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, option("bits", 8));
    SDL_GL_SetAttribute(SDL_GL_STENCIL_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, option("samples", 0) > 0);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, option("samples", 0));
    SDL_GL_SetAttribute(SDL_GL_FRAMEBUFFER_SRGB_CAPABLE, option("srgb", 0));
    window = SDL_CreateWindow("hud-gl", 0, 0, option("width", 640), option("height", 480),
                              SDL_WINDOW_OPENGL | SDL_WINDOW_BORDERLESS);
    return window ? SDL_GL_CreateContext(window) : NULL;
}

/* Debian 13's Xvfb has no GLX visual with samples or sRGB. */
static SDL_GLContext open_window(void)
{
    bool es = option("es", 0);
    SDL_GLContext context = create_window(es);
    if (!context && (option("samples", 0) || option("srgb", 0)))
        context = create_window(true);
    CHECK(context && (es ? gladLoadGLES2 : gladLoadGL)((GLADloadfunc)SDL_GL_GetProcAddress));
    SDL_GL_SetSwapInterval(0);
    SDL_VERSION(&native.version);
    CHECK(SDL_GetWindowWMInfo(window, &native));
    return context;
}

int main(int argc, char **argv)
{
    (void)argc;
    options_read(argv);
    SDL_GLContext context = open_window();
    GLint samples;
    glGetIntegerv(GL_SAMPLES, &samples);
    CHECK(samples == option("samples", 0));
    printf("= es3 %d\n", GLAD_GL_ES_VERSION_3_0);

    show_frames(frame);
    glFinish();
    CHECK(glGetError() == GL_NO_ERROR);
    if (option("vanish", 0)) {
        XSetErrorHandler(print_x_error);
        XDestroyWindow(native.info.x11.display, native.info.x11.window);
        XSync(native.info.x11.display, False);
        SDL_Delay(250);
        swap();
        return 0;
    }
    show_snapshot(native.info.x11.display, native.info.x11.window, "window");
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return 0;
}
