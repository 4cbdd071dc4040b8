/* The panel at scale 1, in the colours of a palette. Nothing is ever drawn outside it. */
#pragma once

#include <stdint.h>

enum {
    PICTURE_WIDTH = 200,
    PICTURE_HEIGHT = 164,
    PICTURE_COMPACT_HEIGHT = 26, /* the rows below are then not shown */
};

enum ink {
    INK_BACKGROUND,
    INK_WELL,
    INK_SHARE,
    INK_OUTLINE, /* this and the following are never see-through */
    INK_LABEL,
    INK_TEXT,
    INK_FRAME,
    INK_HITCH,
    INK_CPU,
    INK_GPU,
    INK_COUNT,
};

struct box {
    int x, y, width, height;
};

struct picture {
    uint8_t inks[PICTURE_HEIGHT][PICTURE_WIDTH];
};

struct pen {
    int x, y; /* the top left of the next character */
    enum ink ink;
    int zoom;
};

void picture_fill(struct picture *picture, struct box box, enum ink ink);

/* Surrounds all in the first rows that is never see-through, so that it shows on any picture. */
void picture_outline(struct picture *picture, int height);

/*
 * Writes up to `limit` characters of any text, on one line, and returns the x after them. A UTF-8
 * sequence takes one place.
 */
int picture_write(struct picture *picture, struct pen pen, const char *text, int limit);
