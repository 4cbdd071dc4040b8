#include "demo/guest.h"

#include <math.h>
#include <unistd.h>

#include "demo/demo.h"

enum {
    GRID = 46,
    BLOCK_WIDTH = 12,
    BLOCK_HEIGHT = 14,
    SEA_LEVEL = 0,
    LEVEL_FRAMES = 180,
    DISC_READ_US = 150000, /* long enough to show even beside a software driver's frames */
};

static const uint32_t colours[TEXTURE_COUNT] = {
    [TEXTURE_WATER] = 0xe09038,  [TEXTURE_SAND] = 0x98dcf4, [TEXTURE_GRASS] = 0x58c870,
    [TEXTURE_FOREST] = 0x408c30, [TEXTURE_ROCK] = 0xa09898, [TEXTURE_LAVA] = 0x2070ff,
    [TEXTURE_MOON] = 0xd8f4ff,
};

static float heights[GRID][GRID];

static void emit(struct display_list *list, uint32_t word)
{
    list->words[list->count++] = word;
}

static void emit_command(struct display_list *list, enum opcode opcode, uint32_t value)
{
    emit(list, value << 8 | opcode);
}

static void emit_sprite(struct display_list *list, int x, int y, int width, int height,
                        uint32_t brightness)
{
    emit_command(list, OP_SPRITE, brightness);
    emit(list, (uint32_t)(uint16_t)y << 16 | (uint16_t)x);
    emit(list, height << 16 | width);
}

/* A cube seen from above one corner. `x` and `y` run from -1 to 1. */
static float shade_block(float x, float y, float phase)
{
    float slope = fabsf(x) * 0.43F;
    if (y < slope - 1 || y > 1 - slope)
        return 0;
    float face = y < -0.14F - slope ? 0.95F : x < 0 ? 0.7F : 0.5F;
    return face + 0.05F * sinf(9 * x + 13 * y + phase);
}

static float shade_moon(float x, float y, float phase)
{
    if (x * x + y * y > 1)
        return 0;
    return 0.8F + 0.1F * x + 0.1F * sinf(5 * x + phase + 2 * sinf(4 * y));
}

STAGE static void guest_paint_texture(struct display_list *list, enum texture texture, float phase)
{
    DRAWPROF_ZONE("painting");
    uint32_t size = texture_size(texture);
    emit_command(list, OP_WRITE_TEXTURE, texture);
    emit(list, colours[texture]);
    uint8_t *texel = (uint8_t *)&list->words[list->count];
    list->count += size * size / sizeof *list->words;

    for (uint32_t row = 0; row < size; row++) {
        for (uint32_t column = 0; column < size; column++) {
            float x = (2.0F * column + 1) / size - 1, y = (2.0F * row + 1) / size - 1;
            float shade =
                texture == TEXTURE_MOON ? shade_moon(x, y, phase) : shade_block(x, y, phase);
            *texel++ = 255 * fminf(shade, 1);
        }
    }
}

STAGE static void guest_simulate_world(float seconds)
{
    DRAWPROF_ZONE("simulation");
    for (int row = 0; row < GRID; row++) {
        for (int column = 0; column < GRID; column++) {
            float x = 2.0F * column / GRID - 1, y = 2.0F * row / GRID - 1;
            float height = 58 * expf(-3.5F * (x * x + y * y)) - 9;
            for (int octave = 1; octave <= 12; octave++) {
                height += 7.0F / octave * sinf(octave * (2.3F * x + 1.1F) + 0.4F * seconds) *
                          cosf(octave * (2.9F * y + 0.7F) - 0.3F * seconds);
            }
            heights[row][column] =
                height > SEA_LEVEL ? height : sinf(9 * x + 7 * y + 2 * seconds) - 1;
        }
    }
}

static enum texture terrain_at(float height)
{
    static const float tops[] = {SEA_LEVEL, 5, 16, 28, 44};
    enum texture terrain = TEXTURE_WATER;
    while (terrain < COUNT_OF(tops) && height > tops[terrain])
        terrain++;
    return terrain;
}

/* Like many games, it sets all its state again for each sprite. */
STAGE static void guest_draw_world(struct display_list *list, uint32_t level)
{
    for (int row = 0; row < GRID; row++) {
        for (int column = 0; column < GRID; column++) {
            float height = heights[row][column];
            enum texture terrain = terrain_at(height);
            emit_command(list, OP_SET_COMBINER,
                         terrain == TEXTURE_WATER ? 1 + level % (COMBINER_COUNT - 1) : 0);
            emit_command(list, OP_SET_TEXTURE, terrain);
            emit_sprite(list, (GUEST_WIDTH - BLOCK_WIDTH) / 2 + 5 * (column - row),
                        62 + 2 * (column + row) - (int)height, BLOCK_WIDTH, BLOCK_HEIGHT,
                        235 + (row + column) % 2 * 20);
        }
    }
}

STAGE void guest_run_frame(struct display_list *list, uint32_t frame)
{
    DRAWPROF_ZONE("guest");
    float seconds = frame / 60.0F;
    list->count = 0;
    guest_simulate_world(seconds);

    for (enum texture texture = 0; texture < TEXTURE_MOON; texture++) {
        if (frame == 0 || texture == TEXTURE_WATER || texture == TEXTURE_LAVA)
            guest_paint_texture(list, texture, 4 * seconds);
    }
    if (frame % LEVEL_FRAMES == 0 && frame > 0)
        usleep(DISC_READ_US);
    if (frame % LEVEL_FRAMES == 0)
        guest_paint_texture(list, TEXTURE_MOON, seconds);

    emit_command(list, OP_SKY, frame);
    emit_command(list, OP_SET_COMBINER, 0);
    emit_command(list, OP_SET_TEXTURE, TEXTURE_SKY);
    emit_sprite(list, 0, 0, GUEST_WIDTH, GUEST_HEIGHT, 255);
    emit_command(list, OP_SET_TEXTURE, TEXTURE_MOON);
    emit_sprite(list, 380, 24, 56, 56, 255);
    guest_draw_world(list, (frame + LEVEL_FRAMES / 2) / LEVEL_FRAMES);
    emit_command(list, OP_END, 0);
}
