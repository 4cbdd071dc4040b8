/* Collects the pieces that a file of pages gained between two commits, in their order. */
#pragma once

#include "common/capture/pages/layout.h"
#include "common/util/array.h"

struct listed_piece {
    uint64_t serial;
    size_t start; /* in the list's bytes */
    uint32_t size;
    bool continues;
    struct page_header page;
};

struct listed_page {
    struct page_header header;
    uint32_t number;
    bool is_full;
};

/* All zero is empty. */
struct piece_list {
    ARRAY(struct listed_piece) pieces;
    ARRAY(uint8_t) bytes;
    ARRAY(struct listed_page) pages;
};

/*
 * Only pieces of dropped streams are missing, and where the file is damaged or cut off, the ends of
 * streams. False if reading fails or memory runs out.
 */
bool piece_list_read(struct piece_list *list, int input, const struct commit *from,
                     const struct commit *to);
void piece_list_finish(struct piece_list *list);
