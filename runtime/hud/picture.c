#include "runtime/hud/picture.h"

#include <stdbool.h>
#include <string.h>

#include "common/util/macros.h"
#include "runtime/hud/font.h"

void picture_fill(struct picture *picture, struct box box, enum ink ink)
{
    int left = MAX(box.x, 0), right = MIN(box.x + box.width, PICTURE_WIDTH);
    int bottom = MIN(box.y + box.height, PICTURE_HEIGHT);
    for (int y = MAX(box.y, 0); y < bottom && left < right; y++)
        memset(&picture->inks[y][left], (int)ink, right - left);
}

static void outline_pixel(struct picture *picture, int x, int y)
{
    for (int row = y - 1; row <= y + 1; row++) {
        for (uint8_t *ink = &picture->inks[row][x - 1]; ink <= &picture->inks[row][x + 1]; ink++)
            *ink = MAX(*ink, INK_OUTLINE);
    }
}

void picture_outline(struct picture *picture, int height)
{
    for (int y = 1; y < height - 1; y++) {
        for (int x = 1; x < PICTURE_WIDTH - 1; x++) {
            if (picture->inks[y][x] > INK_OUTLINE)
                outline_pixel(picture, x, y);
        }
    }
}

static void write_character(struct picture *picture, struct pen pen, char character)
{
    if (pen.x < 0 || pen.x + FONT_WIDTH * pen.zoom > PICTURE_WIDTH || pen.y < 0 ||
        pen.y + FONT_HEIGHT * pen.zoom > PICTURE_HEIGHT)
        return;
    for (int y = 0; y < FONT_HEIGHT * pen.zoom; y++) {
        const char *row = font_row(character, y / pen.zoom);
        uint8_t *inks = &picture->inks[pen.y + y][pen.x];
        for (int x = 0; x < FONT_WIDTH; x++) {
            for (int copy = 0; copy < pen.zoom; copy++, inks++)
                *inks = row[x] == '#' ? pen.ink : *inks;
        }
    }
}

static bool continues_character(const char *byte)
{
    return (byte[0] & 0xc0) == 0x80 && (byte[-1] & 0x80);
}

int picture_write(struct picture *picture, struct pen pen, const char *text, int limit)
{
    for (const char *byte = text; *byte && limit > 0; byte++) {
        if (byte > text && continues_character(byte))
            continue;
        if (*byte != ' ')
            write_character(picture, pen, *byte);
        pen.x += FONT_ADVANCE * pen.zoom;
        limit--;
    }
    return pen.x;
}
