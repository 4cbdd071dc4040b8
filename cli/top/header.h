/* The lines at the top of top. Each function appends its own. */
#pragma once

#include "cli/top/canvas.h"
#include "cli/top/tail_period.h"

enum {
    HEADER_LINES_ABOVE_VERDICT = 5
};

/* The program and its state. `period` is NULL while there is nothing to show. */
void header_draw_title(const struct capture_tail *tail, const struct period *period, bool paused,
                       struct canvas *canvas);

/* Frame rate, frame times, CPU beside GPU, and the verdict in up to `verdict_lines`. */
void header_draw_figures(const struct tail_period *shown, int verdict_lines, struct canvas *canvas);

/* If not, the figures take one line. A gap may have held frames. */
static inline bool header_has_frames(const struct profile *profile)
{
    return profile->frames.all.count > 0 || profile->outline.gaps.all.count > 0;
}
