#include "runtime/hud/placement.h"

#include <string.h>

enum {
    MARGIN = 4, /* at scale 1 */
    MAX_SCALE = 8,
};

_Static_assert(PICTURE_WIDTH >= PICTURE_HEIGHT, "a row of the turned picture fits as well");

/* 1 for 480 lines, 2 for 720 to 1080, 3 for 1440 and 4 for 2160. */
static int scale_for(int width, int height)
{
    return (MIN(width, height) + 360) / 540;
}

/* From a space of the given size, as the user sees it, into the image. */
static struct box orient(struct box box, int width, int height, struct orientation orientation)
{
    if (orientation.mirrored)
        box.x = width - box.x - box.width;
    for (int turn = 0; turn < orientation.quarter_turns; turn++)
        box = (struct box){(turn % 2 ? width : height) - box.y - box.height, box.x, box.height,
                           box.width};
    return box;
}

bool placement_find(struct placement *placement, int width, int height,
                    struct orientation orientation, struct panel_shape shape)
{
    int seen_width = orientation.quarter_turns % 2 ? height : width;
    int seen_height = orientation.quarter_turns % 2 ? width : height;
    int largest = MIN(seen_width / PICTURE_WIDTH, seen_height / shape.height);
    if (largest < 1)
        return false;
    int wanted = shape.scale > 0 ? ((int)(shape.scale * 2) + 1) / 2 : scale_for(width, height);
    int chosen = MIN(MAX(wanted, 1), MIN(largest, MAX_SCALE));

    struct box box = {.width = PICTURE_WIDTH * chosen, .height = shape.height * chosen};
    box.x = MIN(MARGIN * chosen, seen_width - box.width);
    box.y = MIN(MARGIN * chosen, seen_height - box.height);
    if (shape.corner == HUD_TOP_RIGHT || shape.corner == HUD_BOTTOM_RIGHT)
        box.x = seen_width - box.width - box.x;
    if (shape.corner == HUD_BOTTOM_LEFT || shape.corner == HUD_BOTTOM_RIGHT)
        box.y = seen_height - box.height - box.y;
    *placement =
        (struct placement){orient(box, seen_width, seen_height, orientation), chosen, orientation};
    return true;
}

struct placement placement_unscaled(const struct placement *placement)
{
    struct box box = {0, 0, placement->box.width / placement->scale,
                      placement->box.height / placement->scale};
    return (struct placement){box, 1, placement->orientation};
}

size_t placement_bytes(const struct placement *placement, const struct palette *palette)
{
    return (size_t)placement->box.width * placement->box.height * palette->pixel_bytes;
}

/* How to walk the picture in the order of the image: offsets from its first ink. */
struct walk {
    int start, across, down;
};

static struct walk walk_for(const struct placement *placement)
{
    struct orientation orientation = placement->orientation;
    struct box box = placement_unscaled(placement).box;
    int height = orientation.quarter_turns % 2 ? box.width : box.height;
    struct walk walk = {0, 1, PICTURE_WIDTH};
    if (orientation.mirrored)
        walk = (struct walk){PICTURE_WIDTH - 1, -1, PICTURE_WIDTH};
    for (int turn = 0; turn < orientation.quarter_turns; turn++) {
        int rows = turn % 2 ? PICTURE_WIDTH : height;
        walk = (struct walk){walk.start + (rows - 1) * walk.down, -walk.down, walk.across};
    }
    return walk;
}

/* An ink's pixel, `scale` times over. A copy of fixed size is fast, and the next overwrites the
 * rest.
 */
struct run {
    char bytes[MAX_SCALE * sizeof(uint64_t)];
};

ALWAYS_INLINE void paint_row(char *row, const struct run *runs, const uint8_t *inks, int across,
                             int count, size_t run_bytes, size_t copied_bytes)
{
    for (int x = 0; x < count; x++)
        memcpy(row + x * run_bytes, &runs[inks[x * across]], copied_bytes);
}

void placement_paint(const struct placement *placement, const struct picture *picture,
                     const struct palette *palette, void *pixels)
{
    int scale = placement->scale;
    static struct run runs[INK_COUNT];
    for (int ink = 0; ink < INK_COUNT; ink++) {
        for (int i = 0; i < scale; i++)
            memcpy(runs[ink].bytes + i * palette->pixel_bytes, &palette->pixels[ink],
                   palette->pixel_bytes);
    }

    struct walk walk = walk_for(placement);
    int columns = placement->box.width / scale;
    size_t run_bytes = scale * palette->pixel_bytes, row_bytes = columns * run_bytes;
    static char row[PICTURE_WIDTH * sizeof(struct run)];
    char *out = pixels;
    for (int y = 0; y < placement->box.height / scale; y++) {
        const uint8_t *inks = (const uint8_t *)picture->inks + walk.start + y * walk.down;
        if (run_bytes <= 16)
            paint_row(row, runs, inks, walk.across, columns, run_bytes, 16);
        else
            paint_row(row, runs, inks, walk.across, columns, run_bytes, sizeof(struct run));
        for (int copy = 0; copy < scale; copy++, out += row_bytes)
            memcpy(out, row, row_bytes);
    }
}
