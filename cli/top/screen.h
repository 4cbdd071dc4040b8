/* What top shows, and what its keys do. Nothing here touches a terminal. */
#pragma once

#include "cli/top/capture_tail.h"
#include "cli/top/display.h"
#include "cli/top/function_cursor.h"
#include "cli/top/views.h"

enum period_choice {
    PERIOD_LATEST, /* the last window, or the whole run once that has ended */
    PERIOD_WINDOW,
    PERIOD_WHOLE,
};

/* All zero is how top starts. */
struct screen {
    enum view view;
    enum period_choice choice;
    uint64_t time_ns; /* in the row of PERIOD_WINDOW, whose index may change in a second reading */
    bool in_fixed_order, in_columns;
    int scroll;
    struct function_cursor cursor;
    unsigned captures_seen;
};

void screen_press(struct screen *screen, const struct capture_tail *tail, int key, int height);

/* Fills an empty canvas to exactly `height` lines. */
void screen_draw(struct screen *screen, struct capture_tail *tail, int height,
                 struct canvas *canvas);

/* The header and every view, one below the other. */
void screen_draw_all(struct capture_tail *tail, struct canvas *canvas);
