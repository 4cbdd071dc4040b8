/* Lays the figures out on the panel. */
#pragma once

#include "runtime/hud/figures.h"
#include "runtime/hud/picture.h"

void layout_draw(struct picture *picture, const struct figures *figures);

/* Puts a line of any text over the graph. */
void layout_draw_notice(struct picture *picture, const char *text);
