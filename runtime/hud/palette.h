/* The panel's colours as the pixels of a surface. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "runtime/hud/picture.h"

/* How a surface's values are turned into light. */
enum transfer {
    TRANSFER_SRGB,
    TRANSFER_LINEAR,
    TRANSFER_PQ, /* HDR10, with the primaries of BT.2020 */
};

/* A little-endian word with red, green, blue and alpha at these places. */
struct pixel_format {
    uint8_t bytes; /* 2, 4 or 8 */
    uint8_t bits[4];
    uint8_t shifts[4];
    bool is_half_float;
};

struct palette {
    size_t pixel_bytes;
    uint64_t pixels[INK_COUNT];
};

/* `opacity`, from 0 to 1, is the alpha of the background. No colour is multiplied by it. */
void palette_init(struct palette *palette, const struct pixel_format *format,
                  enum transfer transfer, double opacity);
