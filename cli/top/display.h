/* The whole terminal, as a grid of characters with a keyboard. Each system has a back end. */
#pragma once

#include "cli/top/canvas.h"

/* Beside the characters that are keys. */
enum {
    PRESS_LEFT = -16,
    PRESS_RIGHT,
    PRESS_UP,
    PRESS_DOWN,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_BACK_TAB,
    PRESS_ENTER,
    PRESS_BACKSPACE,
    PRESS_OTHER, /* also a change of size */
    PRESS_NONE,
};

struct display_size {
    int width, height;
};

/* False if the terminal cannot do it. Closing brings back what it showed before. */
bool display_open(bool may_use_colours);
void display_close(void);

struct display_size display_size(void);
void display_show(const struct canvas *canvas);
int display_next_key(int timeout_ms);
