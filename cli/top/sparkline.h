/* The small plot of frame times in top's header. */
#pragma once

#include "cli/top/canvas.h"
#include "cli/top/tail_period.h"

/* Appends two lines: of frames, or of seconds where the frames are not all there. */
void sparkline_draw(const struct tail_period *shown, struct canvas *canvas);
