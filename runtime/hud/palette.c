#include "runtime/hud/palette.h"

static const uint8_t srgb[INK_COUNT][3] = {
    [INK_BACKGROUND] = {16, 18, 24}, [INK_WELL] = {30, 34, 44},    [INK_SHARE] = {52, 60, 78},
    [INK_LABEL] = {168, 176, 192},   [INK_TEXT] = {255, 255, 255}, [INK_FRAME] = {72, 168, 136},
    [INK_HITCH] = {255, 72, 72},     [INK_CPU] = {96, 176, 255},   [INK_GPU] = {255, 184, 72},
    [INK_OUTLINE] = {16, 18, 24},
};

/* For a base up to about 1. The library must not need libm. */
static double power(double base, double exponent)
{
    double ratio = (base - 1) / (base + 1), term = ratio, logarithm = 0;
    for (int n = 1; n < 4000 && (term > 1e-9 || term < -1e-9); n += 2) {
        logarithm += 2 * term / n;
        term *= ratio * ratio;
    }
    double inverse = term = 1;
    for (int n = 1; n < 100; n++) {
        term *= -logarithm * exponent / n;
        inverse += term;
    }
    return 1 / inverse;
}

static double srgb_to_linear(double value)
{
    return value <= 0.04045 ? value / 12.92 : power((value + 0.055) / 1.055, 2.4);
}

/* SMPTE ST 2084, with white at the 203 nits that BT.2408 gives to graphics. */
static double linear_to_pq(double value)
{
    double bent = power(value, 2610.0 / 16384) * power(203.0 / 10000, 2610.0 / 16384);
    return power((107.0 / 128 + 2413.0 / 128 * bent) / (1 + 2392.0 / 128 * bent), 2523.0 / 32);
}

static double channel_value(enum ink ink, int channel, enum transfer transfer)
{
    static const double to_bt2020[3][3] = {
        {0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0114}, {0.0164, 0.0880, 0.8956}};
    if (transfer == TRANSFER_SRGB)
        return srgb[ink][channel] / 255.0;
    if (transfer == TRANSFER_LINEAR)
        return srgb_to_linear(srgb[ink][channel] / 255.0);
    double mixed = 0;
    for (int i = 0; i < 3; i++)
        mixed += to_bt2020[channel][i] * srgb_to_linear(srgb[ink][i] / 255.0);
    return linear_to_pq(mixed);
}

/* For a value from 0 to 1. */
static uint64_t half_float(double value)
{
    uint64_t exponent = 15;
    for (; value < 1 && exponent > 1; exponent--)
        value *= 2;
    return ((exponent - 1) << 10) + (uint64_t)(value * 1024);
}

static uint64_t normalised(double value, unsigned bits)
{
    return ((uint64_t)(value * ((1U << bits) - 1) * 2) + 1) / 2;
}

void palette_init(struct palette *palette, const struct pixel_format *format,
                  enum transfer transfer, double opacity)
{
    *palette = (struct palette){format->bytes};
    for (int ink = 0; ink < INK_COUNT; ink++) {
        for (int channel = 0; channel < 4; channel++) {
            double alpha = ink < INK_OUTLINE ? opacity : 1;
            double value = channel < 3 ? channel_value(ink, channel, transfer) : alpha;
            uint64_t code = format->is_half_float ? half_float(value)
                                                  : normalised(value, format->bits[channel]);
            palette->pixels[ink] |= code << format->shifts[channel];
        }
    }
}
