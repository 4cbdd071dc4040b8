/*
 * A small program that works like an emulator, to have something to profile. The main thread runs
 * the guest and hands its display lists to the GPU thread.
 */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "demo/guest.h"
#include "demo/video.h"

enum {
    LIST_COUNT = 2
};

static const char usage[] = "usage: drawprof-demo [OPTIONS]\n"
                            "  --api vulkan|gl  the back end (default: vulkan)\n"
                            "  --frames N       stop after N frames\n"
                            "  --seconds S      stop after S seconds\n"
                            "  --fps N          the frame limit (default: 60); 0 for none\n"
                            "  --headless       open no window\n";

struct options {
    const struct backend *backend;
    double frames, seconds, fps;
    bool headless;
};

struct emulator {
    struct options options;
    SDL_Window *window;
    struct display_list lists[LIST_COUNT]; /* an empty one ends the GPU thread */
    SDL_sem *free_lists, *full_lists;
};

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "drawprof-demo: ");
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\n");
    va_end(arguments);
    exit(1);
}

SDL_Window *window_open(uint32_t flags, bool offscreen)
{
    if (offscreen)
        SDL_setenv("SDL_VIDEODRIVER", "offscreen", true);
    /* Without a display, SDL falls back on drawing where nobody sees it. */
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0 ||
        (!offscreen && strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0))
        fail(offscreen ? "this SDL cannot draw offscreen" : "there is no display; try --headless");

    SDL_Window *window =
        SDL_CreateWindow("drawprof demo", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         WINDOW_WIDTH, WINDOW_HEIGHT, flags);
    if (!window)
        fail("cannot open a window: %s", SDL_GetError());
    return window;
}

static _Noreturn void reject_value(const char *option, const char *valid)
{
    fprintf(stderr, "drawprof-demo: %s takes %s, not '%s'\n", option, valid, optarg);
    exit(2);
}

static double number_value(const char *option)
{
    char *end;
    double value = strtod(optarg, &end);
    if (end == optarg || *end || !(value >= 0))
        reject_value(option, "a number of 0 or more");
    return value;
}

static const struct backend *backend_value(void)
{
    static const struct backend *const backends[] = {&vulkan_backend, &gl_backend};
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        if (strcmp(optarg, backends[i]->name) == 0)
            return backends[i];
    }
    reject_value("--api", "vulkan or gl");
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"api", required_argument, NULL, 'a'},
        {"frames", required_argument, NULL, 'n'},
        {"seconds", required_argument, NULL, 's'},
        {"fps", required_argument, NULL, 'f'},
        {"headless", no_argument, NULL, 'H'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct options options = {&vulkan_backend, INFINITY, INFINITY, 60};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (option) {
        case 'a':
            options.backend = backend_value();
            break;
        case 'n':
            options.frames = number_value("--frames");
            break;
        case 's':
            options.seconds = number_value("--seconds");
            break;
        case 'f':
            options.fps = number_value("--fps");
            break;
        case 'H':
            options.headless = true;
            break;
        default:
            fputs(usage, option == 'h' ? stdout : stderr);
            exit(option == 'h' ? 0 : 2);
        }
    }
    if (optind < argc) {
        fprintf(stderr, "drawprof-demo: unexpected argument '%s'\n%s", argv[optind], usage);
        exit(2);
    }
    return options;
}

static double seconds_now(void)
{
    return (double)SDL_GetPerformanceCounter() / SDL_GetPerformanceFrequency();
}

STAGE static void limit_frame_rate(double *due, double fps)
{
    DRAWPROF_ZONE("idle");
    double now = seconds_now();
    if (now < *due)
        SDL_Delay(1000 * (*due - now));
    *due = MAX(*due, now) + 1 / fps;
}

STAGE static void wait_for_guest(struct emulator *emulator)
{
    DRAWPROF_ZONE("idle");
    SDL_SemWait(emulator->full_lists);
}

STAGE static void wait_for_gpu_thread(struct emulator *emulator)
{
    DRAWPROF_ZONE("idle");
    SDL_SemWait(emulator->free_lists);
}

static int run_gpu_thread(void *argument)
{
    struct emulator *emulator = argument;
    video_init(emulator->options.backend, emulator->window);
    double due = 0;
    for (uint32_t frame = 0;; frame++) {
        const struct display_list *list = &emulator->lists[frame % LIST_COUNT];
        wait_for_guest(emulator);
        if (list->count == 0)
            break;
        video_run_frame(list);
        SDL_SemPost(emulator->free_lists);
        if (emulator->options.fps > 0)
            limit_frame_rate(&due, emulator->options.fps);
    }
    emulator->options.backend->finish();
    return 0;
}

static bool user_wants_to_quit(void)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT ||
            (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
            return true;
    }
    return false;
}

static void run_guest(struct emulator *emulator)
{
    double end = seconds_now() + emulator->options.seconds;
    bool running = true;
    for (uint32_t frame = 0; running; frame++) {
        struct display_list *list = &emulator->lists[frame % LIST_COUNT];
        wait_for_gpu_thread(emulator);
        running = frame < emulator->options.frames && seconds_now() < end && !user_wants_to_quit();
        if (running)
            guest_run_frame(list, frame);
        else
            list->count = 0;
        SDL_SemPost(emulator->full_lists);
    }
}

int main(int argc, char **argv)
{
    static struct emulator emulator;
    emulator.options = parse_options(argc, argv);
    if (SDL_Init(SDL_INIT_EVENTS) != 0)
        fail("cannot start SDL: %s", SDL_GetError());
    emulator.window = emulator.options.backend->open_window(emulator.options.headless);

    emulator.free_lists = SDL_CreateSemaphore(LIST_COUNT);
    emulator.full_lists = SDL_CreateSemaphore(0);
    SDL_Thread *gpu_thread = NULL;
    if (emulator.free_lists && emulator.full_lists)
        gpu_thread = SDL_CreateThread(run_gpu_thread, "GPU thread", &emulator);
    if (!gpu_thread)
        fail("cannot start the GPU thread: %s", SDL_GetError());
    run_guest(&emulator);
    SDL_WaitThread(gpu_thread, NULL);

    SDL_DestroySemaphore(emulator.free_lists);
    SDL_DestroySemaphore(emulator.full_lists);
    SDL_Quit();
    return 0;
}
