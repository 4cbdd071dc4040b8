/* One frame's commands for the graphics chip of the imaginary console. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum texture {
    TEXTURE_WATER,
    TEXTURE_SAND,
    TEXTURE_GRASS,
    TEXTURE_FOREST,
    TEXTURE_ROCK,
    TEXTURE_LAVA,
    TEXTURE_MOON,
    TEXTURE_SKY, /* computed on the GPU, and never written by the guest */
    TEXTURE_COUNT,
};

enum {
    BLOCK_TEXTURE_SIZE = 32,
    SKY_TEXTURE_SIZE = 128,
    MOON_TEXTURE_SIZE = 1024,
    COMBINER_COUNT = 256,
    DISPLAY_LIST_WORDS = 1 << 19,
};

/* Textures are square. */
static inline uint32_t texture_size(enum texture texture)
{
    if (texture == TEXTURE_SKY)
        return SKY_TEXTURE_SIZE;
    return texture == TEXTURE_MOON ? MOON_TEXTURE_SIZE : BLOCK_TEXTURE_SIZE;
}

/* A command is a word with its opcode in the low byte and a value above, then its operands. */
enum opcode {
    OP_END,
    OP_SKY,           /* value: the guest's frame number */
    OP_WRITE_TEXTURE, /* value: the texture. A colour, then a byte of brightness a texel; 0 is clear
                       */
    OP_SET_TEXTURE,
    OP_SET_COMBINER,
    OP_SPRITE, /* value: brightness. Then x and y, then width and height, as pairs of int16_t */
};

struct display_list {
    size_t count;
    uint32_t words[DISPLAY_LIST_WORDS];
};
