/* Lays the figures out on the panel. */
#pragma once

#include "runtime/hud/figures.h"
#include "runtime/hud/picture.h"

/* `notice` is NULL, or a line of any text that covers the graph, or else the hitch. */
void layout_draw(struct picture *picture, const struct figures *figures, const char *notice);
void layout_draw_compact(struct picture *picture, const struct figures *figures,
                         const char *notice);
