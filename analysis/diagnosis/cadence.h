/* What the ends of frames say of a clock behind them: a display, an audio device or a limiter. */
#pragma once

#include "analysis/model/model.h"

struct cadence {
    bool is_clocked;     /* they hold the display's rate or a common one, or their errors cancel */
    bool is_doubtful;    /* they seem to, but are so few that very even work might too */
    bool is_even;        /* most are as long as the next, to a hundredth */
    bool is_steady;      /* most are about as long */
    bool misses_refresh; /* the presents are FIFO, and come more slowly than the display allows */
    struct display display;
};

/* By the frames within a second of the window. */
struct cadence cadence_of(const struct model *model, struct time_span window);
