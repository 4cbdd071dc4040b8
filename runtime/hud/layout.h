/* Lays the figures out on the panel. */
#pragma once

#include "runtime/hud/figures.h"
#include "runtime/hud/picture.h"

void layout_draw(struct picture *picture, const struct figures *figures);
