/*
 * exit_in_hook vulkan|gl NUMBER: draws until it reaches that one of the places where a signal hurts
 * most, counted in the order of their first use: just after drawprof has taken a mutex, and in the
 * driver's submit. A signal handler then exits. Each place has three NUMBERs: without an exit
 * handler, with one that draws once more and destroys everything, and with one that only destroys
 * the device or the context.
 */
#include <EGL/egl.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/gl_shim/paint.h"
#include "tests/gl_shim/route.h"
#include "tests/layer/support/facts.h"
#include "tests/layer/support/gpu.h"
#include "tests/stress/stress.h"

#define INTERPOSED __attribute__((visibility("default")))
#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static _Thread_local bool is_armed;
static bool is_submitting;
static size_t chosen, seen_count;
static const void *seen[64];
static struct vulkan_user *vulkan;
static void *gl_context;

void note_call(const char *command) __asm__("__wrap_facts_count_call");
void note_call(const char *command)
{
    is_submitting = strcmp(command, "vkQueueSubmit") == 0;
}

/* NOLINTBEGIN(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c): the point */
static void leave(int number)
{
    (void)number;
    is_armed = false;
    sleep_ms(250); /* drawprof's threads run into the lock, while they hold others */
    exit(0);
}
/* NOLINTEND(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c) */

static bool is_called_by(const char *library, const void *caller)
{
    Dl_info info;
    return is_armed && dladdr(caller, &info) && strstr(info.dli_fname, library);
}

static void reach(const void *place)
{
    for (size_t i = 0; i < seen_count; i++) {
        if (seen[i] == place)
            return;
    }
    if (seen_count == chosen)
        raise(SIGALRM);
    seen[seen_count++] = place;
}

INTERPOSED int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    static int (*_Atomic next)(pthread_mutex_t *);
    if (!next)
        next = NEXT(pthread_mutex_lock);
    if (is_called_by("fake_driver", __builtin_return_address(0)) && is_submitting)
        reach(&is_submitting);
    int result = next(mutex);
    if (is_called_by("libdrawprof", __builtin_return_address(0)))
        reach(mutex);
    return result;
}

INTERPOSED int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *abstime)
{
    int result = NEXT(pthread_mutex_timedlock)(mutex, abstime);
    if (is_called_by("libdrawprof", __builtin_return_address(0)))
        reach(mutex);
    return result;
}

static void draw(void)
{
    if (vulkan) {
        vulkan_draw(vulkan, "scene");
        return;
    }
    /* The hooks of frequent calls come first: they do not look for abandoned locks. */
    static GLuint program;
    paint_use(program);
    paint_square();
    program = paint_program(1);
    window_swap();
}

static void tidy_up(void)
{
    draw();
    if (vulkan)
        vulkan_close(vulkan);
    else
        window->destroy_context(gl_context);
}

static void destroy_at_once(void)
{
    if (vulkan)
        vkDestroyDevice(volkGetLoadedDevice(), NULL);
    else
        window->destroy_context(gl_context);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 3);
    size_t number = strtoul(argv[2], NULL, 10);
    chosen = number / 3 % COUNT_OF(seen);
    signal(SIGALRM, leave);
    if (strcmp(argv[1], "gl") == 0) {
        gl_context = window_open("getproc", "surfaceless", "es3");
    } else {
        /* This leaves volk with the loader's entry points. */
        VkInstance instance = instance_create((struct gpu_options){.windows = true});
        vkDestroyInstance(instance, NULL);
        vulkan = vulkan_open(false);
    }
    for (int frame = 0; frame < 12; frame++) {
        is_armed = frame > 1;
        /* Registered last, it runs before drawprof's. */
        REQUIRE(frame != 1 || number % 3 == 0 ||
                atexit(number % 3 == 1 ? tidy_up : destroy_at_once) == 0);
        draw();
    }
    is_armed = false;
    puts("no such place");
    return 0;
}
