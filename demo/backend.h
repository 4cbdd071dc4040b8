/* What the emulator needs of a graphics API. Failure ends the program. */
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "demo/demo.h"
#include "demo/display_list.h"

/* The shaders' constants. The whole target reaches from 0 to 1. */
struct sprite {
    float x, y, width, height;
    float tint[4];
};

struct backend {
    const char *name;

    /* On the main thread; all the others on the GPU thread. May return NULL when headless. */
    SDL_Window *(*open_window)(bool headless);

    void (*init)(SDL_Window *window);
    void (*finish)(void);

    void (*begin_frame)(void);
    void (*compute_sky)(float seconds);
    void (*begin_scene)(void);
    void (*end_frame)(void); /* ends the scene, scans it out and presents */

    /* Within the scene. A texture is uploaded at most once a frame, before its first use. */
    void (*compile_pipeline)(uint32_t slot, int32_t combiner);
    void (*upload_texture)(enum texture texture, const uint32_t *texels);
    void (*bind_pipeline)(uint32_t slot);
    void (*bind_texture)(enum texture texture);
    void (*draw)(const struct sprite *sprite);
};

extern const struct backend vulkan_backend, gl_backend;

/* Starts SDL's video and opens the window, with these flags of SDL_CreateWindow. */
SDL_Window *window_open(uint32_t flags, bool offscreen);
