/* usage: gl_frames CASE. Programs whose frames are not simply the swaps of one GLX window. */
#define GL_GLEXT_PROTOTYPES
#include <GL/glx.h>
#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

#include "common/util/macros.h"
#include "tests/gl_shim/check.h"

enum {
    FRAMES = 30,
    DRAWS = 20
};

struct view {
    Display *display;
    XVisualInfo *visual;
    GLXContext context;
    Window window;
};

static Window create_window(const struct view *view, unsigned width, unsigned height)
{
    Window root = DefaultRootWindow(view->display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(view->display, root, view->visual->visual, AllocNone)};
    Window window =
        XCreateWindow(view->display, root, 0, 0, width, height, 0, view->visual->depth, InputOutput,
                      view->visual->visual, CWColormap | CWBorderPixel, &attributes);
    XMapWindow(view->display, window);
    return window;
}

static void turn_to(struct view *view, Window window)
{
    view->window = window;
    CHECK(glXMakeCurrent(view->display, window, view->context));
}

static struct view open_view(unsigned width, unsigned height, bool has_back_buffer)
{
    struct view view = {XOpenDisplay(NULL)};
    CHECK(view.display);
    view.visual =
        glXChooseVisual(view.display, DefaultScreen(view.display),
                        (int[]){GLX_RGBA, has_back_buffer ? GLX_DOUBLEBUFFER : None, None});
    CHECK(view.visual);
    view.context = glXCreateContext(view.display, view.visual, NULL, True);
    turn_to(&view, create_window(&view, width, height));
    return view;
}

static void draw(int count)
{
    for (int i = 0; i < count; i++)
        glRectf(0, 0, 0.1f, 0.1f);
}

static void show(const struct view *view, int frames, int draws)
{
    for (int i = 0; i < frames; i++) {
        draw(draws);
        glXSwapBuffers(view->display, view->window);
    }
}

static void *show_toolbar(void *toolbar)
{
    struct view *view = toolbar;
    turn_to(view, view->window);
    show(view, 5, 1);
    glXMakeCurrent(view->display, None, NULL);
    return NULL;
}

/* After each of the game's last 20 frames it stands still, while a toolbar shows 5. */
static void toolbar(void)
{
    struct view bar = open_view(48, 16, true), game = open_view(160, 120, true);
    show(&game, FRAMES - 20, DRAWS);
    for (int i = 0; i < 20; i++) {
        show(&game, 1, DRAWS);
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, show_toolbar, &bar) == 0);
        pthread_join(thread, NULL);
    }
}

/* One context draws the game, then draws and swaps a larger and emptier window, and swaps the game.
 */
static void one_context(void)
{
    struct view view = open_view(160, 120, true);
    Window game = view.window, other = create_window(&view, 200, 150);
    for (int i = 0; i < FRAMES; i++) {
        draw(DRAWS);
        turn_to(&view, other);
        show(&view, i > 0 ? 2 : 0, 1);
        turn_to(&view, game);
        show(&view, 1, 0);
    }
}

/* Nothing tells GLX that the first window goes. The pause stands for the wait for a new one. */
static void made_again(void)
{
    struct view view = open_view(160, 120, true);
    show(&view, FRAMES / 2, DRAWS);
    Window old = view.window;
    turn_to(&view, create_window(&view, 64, 48));
    XDestroyWindow(view.display, old);
    usleep(100000);
    show(&view, FRAMES / 2, DRAWS);
}

static void resized(void)
{
    struct view view = open_view(160, 120, true);
    show(&view, FRAMES / 2, DRAWS);
    XResizeWindow(view.display, view.window, 200, 100);
    XSync(view.display, False);
    glViewport(50, 0, 100, 100);
    show(&view, FRAMES / 2 - 1, DRAWS);

    unsigned long before = NextRequest(view.display);
    show(&view, 1, DRAWS);
    printf("%lu requests\n", NextRequest(view.display) - before);
}

static void flush_frames(int draws)
{
    for (int i = 0; i < FRAMES; i++) {
        draw(draws);
        glFlush();
        glFinish();
    }
}

static void single_buffer(void)
{
    open_view(160, 120, false);
    flush_frames(DRAWS);
}

static void front_buffer(void)
{
    open_view(160, 120, true);
    glDrawBuffer(GL_FRONT);
    flush_frames(DRAWS);
}

static void back_buffer(void)
{
    open_view(160, 120, true);
    flush_frames(DRAWS);
}

/* Each frame has two flushes of the front buffer before its swap. */
static void flushes_and_swaps(void)
{
    struct view view = open_view(160, 120, true);
    show(&view, 1, DRAWS);
    glDrawBuffer(GL_FRONT_AND_BACK);
    for (int i = 1; i < FRAMES; i++) {
        for (int part = 0; part < 2; part++) {
            draw(DRAWS / 2);
            glFlush();
        }
        show(&view, 1, 0);
    }
}

static void read_back(void)
{
    open_view(160, 120, true);
    for (int i = 0; i < FRAMES; i++) {
        draw(DRAWS);
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (char[4]){0});
    }
}

/* Each frame has 5 + 3 + 4 draws, and one call whose count is in a buffer. */
static void multi_draws(void)
{
    struct view view = open_view(160, 120, true);
    static const GLuint nothing[64];
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer);
    glBindBuffer(GL_PARAMETER_BUFFER, buffer);
    glBufferData(GL_DRAW_INDIRECT_BUFFER, sizeof nothing, nothing, GL_STATIC_DRAW);
    PFNGLMULTIDRAWARRAYSINDIRECTCOUNTPROC draw_counted =
        (PFNGLMULTIDRAWARRAYSINDIRECTCOUNTPROC)glXGetProcAddress(
            (const GLubyte *)"glMultiDrawArraysIndirectCountARB");
    for (int i = 0; i < FRAMES; i++) {
        glMultiDrawArrays(GL_POINTS, (GLint[5]){0}, (GLsizei[5]){0}, 5);
        glMultiDrawElements(GL_POINTS, (GLsizei[3]){0}, GL_UNSIGNED_INT,
                            (const void *[]){nothing, nothing, nothing}, 3);
        glMultiDrawArraysIndirect(GL_POINTS, NULL, 4, 0);
        draw_counted(GL_POINTS, NULL, 128, 7, 0);
        show(&view, 1, 0);
    }
}

/* Three allocations; 100 bytes from memory, and 64 from the start of a buffer. */
static void allocations(void)
{
    open_view(160, 120, true);
    GLuint buffers[2];
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, 1 << 20, NULL, GL_STREAM_DRAW);
    glBufferStorage(GL_ARRAY_BUFFER, 1 << 20, NULL, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 256, 256, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffers[1]);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, 100, (char[100]){0}, GL_STREAM_DRAW);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glFinish();
}

static void no_draws(void)
{
    struct view view = open_view(160, 120, true);
    show(&view, FRAMES, 0);
}

static void blits(void)
{
    struct view view = open_view(160, 120, true);
    for (int i = 0; i < FRAMES; i++) {
        glBlitFramebuffer(0, 0, 8, 8, 8, 8, 16, 16, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        show(&view, 1, 0);
    }
}

/* Exported, for the build of this file as a plug-in. */
EXPORT int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"toolbar", toolbar},
        {"one_context", one_context},
        {"made_again", made_again},
        {"resized", resized},
        {"single_buffer", single_buffer},
        {"front_buffer", front_buffer},
        {"back_buffer", back_buffer},
        {"flushes_and_swaps", flushes_and_swaps},
        {"read_back", read_back},
        {"multi_draws", multi_draws},
        {"allocations", allocations},
        {"no_draws", no_draws},
        {"blits", blits},
    };
    CHECK(argc == 2 && XInitThreads());
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (is(argv[1], cases[i].name)) {
            cases[i].run();
            return glGetError() != GL_NO_ERROR;
        }
    }
    return 2;
}
