#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/hud/placement.h"
#include "tests/support/unit.h"

static const struct pixel_format rgba8 = {4, {8, 8, 8, 8}, {0, 8, 16, 24}};
static const struct pixel_format rgba16 = {8, {16, 16, 16, 16}, {0, 16, 32, 48}};

static int scale_in(int width, int height, double setting)
{
    struct placement placement;
    return placement_find(&placement, width, height, (struct orientation){0},
                          (struct panel_shape){PICTURE_HEIGHT, HUD_TOP_LEFT, setting})
               ? placement.scale
               : 0;
}

static void scale_follows_the_window_unless_it_is_set(void **state)
{
    (void)state;
    assert_int_equal(scale_in(640, 480, 0), 1);
    assert_int_equal(scale_in(1280, 800, 0), 2);
    assert_int_equal(scale_in(1920, 1080, 0), 2);
    assert_int_equal(scale_in(2560, 1440, 0), 3);
    assert_int_equal(scale_in(3840, 2160, 0), 4);
    assert_int_equal(scale_in(3840, 2160, 0.1), 1);
    assert_int_equal(scale_in(3840, 2160, 2.5), 3);
    assert_int_equal(scale_in(640, 480, 8), 2);
    assert_int_equal(scale_in(PICTURE_WIDTH, PICTURE_HEIGHT, 0), 1);
    assert_int_equal(scale_in(PICTURE_WIDTH, PICTURE_HEIGHT - 1, 0), 0);
}

struct point {
    int x, y;
};

/* Where a pixel that the user sees lies in the image. */
static struct point in_image(struct point point, int width, int height, struct orientation how)
{
    if (how.mirrored)
        point.x = width - 1 - point.x;
    const struct point turned[] = {point,
                                   {height - 1 - point.y, point.x},
                                   {width - 1 - point.x, height - 1 - point.y},
                                   {point.y, width - 1 - point.x}};
    return turned[how.quarter_turns];
}

static void check_painting(const struct picture *picture, const struct palette *palette,
                           uint64_t *seed)
{
    int width = PICTURE_WIDTH + (int)(unit_random(seed) % 1800);
    int height = PICTURE_HEIGHT + (int)(unit_random(seed) % 1300);
    struct orientation how = {unit_random(seed) % 2, (int)(unit_random(seed) % 4)};
    enum hud_corner corner = unit_random(seed) % 4;
    double scale = (double)(unit_random(seed) % 9);
    struct panel_shape shape = {unit_random(seed) % 2 ? PICTURE_HEIGHT : PICTURE_COMPACT_HEIGHT,
                                corner, scale};
    struct placement seen, stored;
    assert_true(placement_find(&seen, width, height, (struct orientation){0}, shape));
    assert_true(placement_find(&stored, how.quarter_turns % 2 ? height : width,
                               how.quarter_turns % 2 ? width : height, how, shape));
    assert_in_range(seen.box.x, 0, width - seen.box.width);
    assert_in_range(seen.box.y, 0, height - seen.box.height);

    char *pixels = test_malloc(placement_bytes(&stored, palette));
    placement_paint(&stored, picture, palette, pixels);
    for (int probe = 0; probe < 500; probe++) {
        int x = (int)(unit_random(seed) % seen.box.width);
        int y = (int)(unit_random(seed) % seen.box.height);
        struct point at =
            in_image((struct point){seen.box.x + x, seen.box.y + y}, width, height, how);
        size_t index = (size_t)(at.y - stored.box.y) * stored.box.width + (at.x - stored.box.x);
        assert_memory_equal(pixels + index * palette->pixel_bytes,
                            &palette->pixels[picture->inks[y / seen.scale][x / seen.scale]],
                            palette->pixel_bytes);
    }
    test_free(pixels);
}

static void user_sees_the_same_panel_however_the_image_is_turned(void **state)
{
    (void)state;
    static struct picture picture;
    const struct pixel_format formats[] = {rgba8, rgba16, {2, {5, 6, 5, 0}, {11, 5, 0, 0}}};
    uint64_t seed = 3;
    for (int y = 0; y < PICTURE_HEIGHT; y++) {
        for (int x = 0; x < PICTURE_WIDTH; x++)
            picture.inks[y][x] = unit_random(&seed) % INK_COUNT;
    }
    for (size_t round = 0; round < 90; round++) {
        struct palette palette;
        palette_init(&palette, &formats[round % COUNT_OF(formats)], TRANSFER_SRGB, 1);
        check_painting(&picture, &palette, &seed);
    }
}

static uint64_t white_in(struct pixel_format format, enum transfer transfer)
{
    struct palette palette;
    palette_init(&palette, &format, transfer, 1);
    return palette.pixels[INK_TEXT];
}

static void white_is_opaque_and_never_dazzles(void **state)
{
    (void)state;
    struct pixel_format ten_bits = {4, {10, 10, 10, 2}, {20, 10, 0, 30}}, half = rgba16;
    half.is_half_float = true;
    assert_int_equal(white_in(rgba8, TRANSFER_SRGB), 0xffffffff);
    assert_int_equal(white_in(ten_bits, TRANSFER_SRGB), 0xffffffff);
    assert_int_equal(white_in(half, TRANSFER_LINEAR), 0x3c003c003c003c00);
    /* 203 nits are 58% of the PQ signal. */
    assert_int_equal(white_in(ten_bits, TRANSFER_PQ), 3U << 30 | 594 << 20 | 594 << 10 | 594);
}

static void linear_windows_get_the_same_light(void **state)
{
    (void)state;
    struct pixel_format half = rgba16;
    half.is_half_float = true;
    struct palette encoded, linear;
    palette_init(&encoded, &rgba8, TRANSFER_SRGB, 1);
    palette_init(&linear, &half, TRANSFER_LINEAR, 1);
    for (int ink = 0; ink < INK_COUNT; ink++) {
        double expected = pow(((double)(encoded.pixels[ink] & 0xff) / 255 + 0.055) / 1.055, 2.4);
        int bits = (int)(linear.pixels[ink] & 0xffff);
        assert_float_equal(ldexp(1024 + (bits & 1023), (bits >> 10) - 25), expected,
                           expected / 500);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scale_follows_the_window_unless_it_is_set),
        cmocka_unit_test(user_sees_the_same_panel_however_the_image_is_turned),
        cmocka_unit_test(white_is_opaque_and_never_dazzles),
        cmocka_unit_test(linear_windows_get_the_same_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
