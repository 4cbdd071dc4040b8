/* Where the panel lies in a surface's image, and its pixels there. */
#pragma once

#include "common/settings/settings.h"
#include "runtime/hud/palette.h"

/* How the image holds what the user sees: mirrored left to right first, then turned clockwise. */
struct orientation {
    bool mirrored;
    int quarter_turns;
};

struct placement {
    struct box box; /* in the image, whose first row is y = 0 */
    int scale;
    struct orientation orientation;
};

struct panel_shape {
    int height; /* the rows of the picture that are shown */
    enum hud_corner corner;
    double scale; /* 0 follows the surface's size */
};

/* A panel that is too large is drawn smaller. False if it does not fit even at scale 1. */
bool placement_find(struct placement *placement, int width, int height,
                    struct orientation orientation, struct panel_shape shape);

/* The same at scale 1 and at the origin, for a GPU to enlarge. */
struct placement placement_unscaled(const struct placement *placement);

size_t placement_bytes(const struct placement *placement, const struct palette *palette);

/*
 * Writes the rows of the box without gaps. It never reads `pixels`, which may be uncached.
 * One call at a time: its buffers are static, to spare the stack of a hook.
 */
void placement_paint(const struct placement *placement, const struct picture *picture,
                     const struct palette *palette, void *pixels);
