/*
 * One pass of adjustable cost, off the screen, in each API. It draws the picture in strips, and
 * hashes each pixel's position `rounds` times. No pixel covers another, so a tiler can skip none.
 * The functions give up where they fail.
 */
#pragma once

#include <stdint.h>

enum {
    PICTURE_SIZE = 256,
    PICTURE_BYTES = PICTURE_SIZE * PICTURE_SIZE * 4,
    DRAWS_IN_PASS = 16, /* the vertex shaders know this too */
    PASSES_IN_FLIGHT = 3,
};

struct renderer {
    /* Takes a device's index or a route to GL. Says `device`, `driver` and any `timestamps`. */
    void (*open)(const char *which);

    /* Hands a pass to the GPU. `slot` is below PASSES_IN_FLIGHT, and has been waited for. */
    void (*submit)(unsigned slot, const char *label, uint32_t rounds);

    /* Waits for the fence of the slot's pass, if it has one. */
    void (*wait)(unsigned slot);

    /* These two need every slot to have been waited for. */
    void (*read_picture)(uint8_t pixels[PICTURE_BYTES]);
    void (*close)(void);
};

extern const struct renderer vulkan_renderer, gl_renderer;
