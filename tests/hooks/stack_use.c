/*
 * stack_use vulkan|gl: draws, and prints how far below its caller each step has written to the
 * stack. That includes the loader, the dynamic linker and the driver.
 */
#include <EGL/egl.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/gl_shim/paint.h"
#include "tests/gl_shim/route.h"
#include "tests/layer/support/facts.h"
#include "tests/layer/support/gpu.h"
#include "tests/stress/stress.h"

#define STEP(name, statement) (begin_step(name), (void)(statement), begin_step(NULL))

enum {
    PAINTED_SIZE = 32 << 10,
    OWN_SIZE = 256, /* for the painter's variables */
    PAINT = 0x5a,
    FRAMES = 80,
};

static struct step {
    const char *name;
    size_t most_bytes;
} steps[128], *open_step;
static volatile unsigned char *top;

/* Only drawprof exports it, and finds the driver's outside the global scope: its longest way. */
void linked_clear(GLbitfield mask) __asm__("glClear") __attribute__((weak));

static struct step *step_named(const char *name)
{
    struct step *step = steps;
    while (step->name && strcmp(step->name, name) != 0)
        REQUIRE(++step < steps + COUNT_OF(steps) - 1);
    step->name = name;
    return step;
}

/* Also ends the step before, which is all that it does for NULL. Every VK() calls it. */
void begin_step(const char *name) __asm__("__wrap_facts_count_call");
__attribute__((noinline)) void begin_step(const char *name)
{
    if (open_step) {
        size_t bytes = PAINTED_SIZE;
        while (*(top - bytes) == PAINT)
            bytes--;
        open_step->most_bytes = MAX(open_step->most_bytes, bytes);
    }
    open_step = name ? step_named(name) : NULL;
    top = __builtin_frame_address(0);
    for (size_t bytes = OWN_SIZE; open_step && bytes <= PAINTED_SIZE; bytes++)
        *(top - bytes) = PAINT;
}

/* Bursts, which leave results to the hooks, and hitches, after which the panel is drawn anew. */
static void pace(int frame)
{
    begin_step(NULL);
    if (frame % 35 == 34)
        sleep_ms(110);
}

static void *draw_with_vulkan(void *user)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < 4; i++)
            vulkan_draw(user, "scene");
        vulkan_draw_with_new_pipeline(user);
        pace(frame);
    }
    return NULL;
}

/* So that there is a thread's first call too. */
static void run_on_new_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    begin_step(NULL);
    REQUIRE(pthread_create(&thread, NULL, run, argument) == 0 && pthread_join(thread, NULL) == 0);
}

static void use_vulkan(void)
{
    /* This leaves volk with the loader's entry points. */
    VkInstance instance = instance_create((struct gpu_options){.windows = true});
    vkDestroyInstance(instance, NULL);
    struct vulkan_user *user = vulkan_open(true);
    run_on_new_thread(draw_with_vulkan, user);
    vulkan_replace_swapchain(user);
    vulkan_close(user);
}

static GLuint make_program(void)
{
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &(const char *){"void main() {}"}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);
    return program;
}

static void *draw_with_gl(void *context)
{
    PFNEGLSWAPBUFFERSPROC swap = ROUTED(eglSwapBuffers);
    PFNEGLMAKECURRENTPROC make_current = ROUTED(eglMakeCurrent);
    void *display = ROUTED(eglGetCurrentDisplay)(),
         *surface = ROUTED(eglGetCurrentSurface)(EGL_DRAW);
    STEP("make_current", make_current(display, surface, surface, context));
    for (int frame = 0; frame < FRAMES; frame++) {
        GLuint program;
        STEP("new_program", program = make_program());
        STEP("new_target", paint_bind_target(16 + frame));
        STEP("draw", (paint_use(program), paint_square()));
        STEP("draw", (glBindFramebuffer(GL_FRAMEBUFFER, 0), paint_square()));
        STEP("flush", frame % 2 ? glFlush() : glFinish());
        STEP("swap", swap(display, surface));
        pace(frame);
    }
    STEP("make_current", make_current(display, NULL, NULL, NULL));
    return NULL;
}

static void use_gl(void)
{
    void *driver = dlopen(getenv("FAKE_GLES"), RTLD_NOW);
    PFNEGLGETPROCADDRESSPROC get_address;
    STEP("look_up", get_address = dlsym(driver, "eglGetProcAddress"));
    STEP("look_up", dlsym(driver, "glDrawArrays"));
    STEP("look_up", get_address("glFlush"));
    if (linked_clear)
        STEP("first_linked_call", linked_clear(0));
    void *context = window_open("getproc", "surfaceless", "es3");
    run_on_new_thread(draw_with_gl, context);
    PFNEGLDESTROYCONTEXTPROC destroy = ROUTED(eglDestroyContext);
    void *display = ROUTED(eglGetCurrentDisplay)();
    STEP("destroy_context", destroy(display, context));
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    if (strcmp(argv[1], "gl") == 0)
        use_gl();
    else
        use_vulkan();
    begin_step(NULL);
    for (const struct step *step = steps; step->name; step++)
        printf("%s %zu\n", step->name, step->most_bytes);
    return 0;
}
