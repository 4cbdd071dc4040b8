/* A surface and contexts on any window system, through any route. Failures end the program. */
#pragma once

#include <glad/gl.h>
#include <stdbool.h>

/* The panel's tests build the same programs with a window that it fits in. */
#ifndef WINDOW_WIDTH
#define WINDOW_WIDTH 96
#define WINDOW_HEIGHT 80
#endif

struct window_system {
    void (*open)(const char *platform);
    void *(*create_context)(void *shared_with);
    void (*make_current)(void *context);
    void (*destroy_context)(void *context);
    void (*swap)(const char *function);
    void (*close)(void);
};

struct window_profile {
    bool es, core, no_error;
    int major, minor;
};

extern const struct window_system window_glx, window_egl;
extern const struct window_system *window;
extern struct window_profile window_profile;

/*
 * `platform` is glx, x11, wayland or surfaceless, and `profile` core, compat, no-error, es1, es2
 * or es3. Returns a context that is current, with GL loaded.
 */
void *window_open(const char *route, const char *platform, const char *profile);

void window_swap(void);

/* A mapped X window of the usual size. `display` is a Display. */
unsigned long window_create_x11(void *display, unsigned long visual_id);
