/* Canonical Huffman codes of limited length, as deflate has them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    HUFFMAN_MAX_SYMBOLS = 286,
    HUFFMAN_MAX_LENGTH = 15,
};

struct huffman_code {
    uint8_t lengths[HUFFMAN_MAX_SYMBOLS]; /* 0 for a symbol without a code */
    uint16_t bits[HUFFMAN_MAX_SYMBOLS];   /* the first to be sent is the lowest */
};

/* The code is complete, as decoders demand, so at least two symbols get one even if unused. */
void huffman_build(struct huffman_code *code, const uint32_t *counts, size_t symbols,
                   unsigned max_length);
