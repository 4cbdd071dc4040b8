#include "layer/hud/surface_format.h"

/* A copy converts nothing, so an sRGB format takes the same bytes as its UNORM twin. */
static struct pixel_format pixel_format_of(VkFormat format)
{
    switch (format) {
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_B8G8R8A8_SRGB:
        return (struct pixel_format){4, {8, 8, 8, 8}, {16, 8, 0, 24}};
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_R8G8B8A8_SRGB:
    case VK_FORMAT_A8B8G8R8_UNORM_PACK32:
    case VK_FORMAT_A8B8G8R8_SRGB_PACK32:
        return (struct pixel_format){4, {8, 8, 8, 8}, {0, 8, 16, 24}};
    case VK_FORMAT_A2R10G10B10_UNORM_PACK32:
        return (struct pixel_format){4, {10, 10, 10, 2}, {20, 10, 0, 30}};
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
        return (struct pixel_format){4, {10, 10, 10, 2}, {0, 10, 20, 30}};
    case VK_FORMAT_R5G6B5_UNORM_PACK16:
        return (struct pixel_format){2, {5, 6, 5, 0}, {11, 5, 0, 0}};
    case VK_FORMAT_B5G6R5_UNORM_PACK16:
        return (struct pixel_format){2, {5, 6, 5, 0}, {0, 5, 11, 0}};
    case VK_FORMAT_R16G16B16A16_UNORM:
        return (struct pixel_format){8, {16, 16, 16, 16}, {0, 16, 32, 48}};
    case VK_FORMAT_R16G16B16A16_SFLOAT:
        return (struct pixel_format){8, {16, 16, 16, 16}, {0, 16, 32, 48}, true};
    default:
        return (struct pixel_format){0};
    }
}

static enum transfer transfer_of(VkColorSpaceKHR space)
{
    switch (space) {
    case VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT:
    case VK_COLOR_SPACE_DISPLAY_P3_LINEAR_EXT:
    case VK_COLOR_SPACE_BT709_LINEAR_EXT:
    case VK_COLOR_SPACE_BT2020_LINEAR_EXT:
    case VK_COLOR_SPACE_ADOBERGB_LINEAR_EXT:
        return TRANSFER_LINEAR;
    case VK_COLOR_SPACE_HDR10_ST2084_EXT:
        return TRANSFER_PQ;
    default:
        return TRANSFER_SRGB;
    }
}

bool surface_format_is_known(VkFormat format)
{
    return pixel_format_of(format).bytes;
}

void surface_format_palette(struct palette *palette, VkFormat format, VkColorSpaceKHR space)
{
    struct pixel_format pixel = pixel_format_of(format);
    palette_init(palette, &pixel, transfer_of(space), 1);
}

/* A draw to an sRGB format is encoded as it is written. */
void surface_format_shader_palette(struct palette *palette, VkFormat format, VkColorSpaceKHR space,
                                   double opacity)
{
    bool encodes = format == VK_FORMAT_B8G8R8A8_SRGB || format == VK_FORMAT_R8G8B8A8_SRGB ||
                   format == VK_FORMAT_A8B8G8R8_SRGB_PACK32;
    struct pixel_format pixel = pixel_format_of(VK_FORMAT_R16G16B16A16_UNORM);
    palette_init(palette, &pixel, encodes ? TRANSFER_LINEAR : transfer_of(space), opacity);
}

/* The bits are four turns, the same four mirrored, and "inherit". */
struct orientation surface_format_orientation(VkSurfaceTransformFlagBitsKHR transform)
{
    int bit = __builtin_ctz(transform | VK_SURFACE_TRANSFORM_INHERIT_BIT_KHR) % 8;
    return (struct orientation){bit >= 4, bit % 4};
}
