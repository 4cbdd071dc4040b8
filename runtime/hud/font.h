/* The panel's pixel font. */
#pragma once

enum {
    FONT_WIDTH = 5,
    FONT_HEIGHT = 9, /* the last two rows are below the baseline */
    FONT_ADVANCE = FONT_WIDTH + 1,
};

/* FONT_WIDTH characters, with '#' for ink. What is not printable ASCII looks like '?'. */
const char *font_row(char character, int y);
