/* Lays the figures out on the panel. */
#pragma once

#include "hud/figures.h"
#include "hud/picture.h"

void layout_draw(struct picture *picture, const struct figures *figures);
