#include "layer/objects/image.h"

#include "runtime/process/log.h"

void image_track(struct device *device, VkImage image, VkFormat format, uint32_t layers)
{
    handle_table_add_number(&device->images, HANDLE_KEY(image),
                            (uint64_t)layers << 32 | (uint32_t)format);
}

void image_forget(struct device *device, VkImage image)
{
    handle_table_remove(&device->images, HANDLE_KEY(image));
}

void image_view_track(struct device *device, VkImageView view, VkFormat format)
{
    if (device->follows_work)
        handle_table_add_number(&device->image_views, HANDLE_KEY(view), format);
}

void image_view_forget(struct device *device, VkImageView view)
{
    handle_table_remove(&device->image_views, HANDLE_KEY(view));
}

VkFormat image_view_format(const struct device *device, VkImageView view)
{
    return (VkFormat)handle_table_find(&device->image_views, HANDLE_KEY(view)).number;
}

static const void *nth(const void *first, uint32_t index, size_t stride)
{
    return (const char *)first + index * stride;
}

uint64_t buffer_copy_bytes(uint32_t count, const VkDeviceSize *first_size, size_t stride)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++)
        bytes += *(const VkDeviceSize *)nth(first_size, i, stride);
    return bytes;
}

static uint32_t bytes_per_block(const struct format_info *format, VkImageAspectFlags aspect)
{
    switch (aspect) {
    case VK_IMAGE_ASPECT_DEPTH_BIT:
        return format->depth_bytes;
    case VK_IMAGE_ASPECT_STENCIL_BIT:
        return 1;
    case VK_IMAGE_ASPECT_PLANE_0_BIT:
        return format->plane_bytes[0];
    case VK_IMAGE_ASPECT_PLANE_1_BIT:
        return format->plane_bytes[1];
    case VK_IMAGE_ASPECT_PLANE_2_BIT:
        return format->plane_bytes[2];
    default:
        return format->block_bytes;
    }
}

static uint64_t blocks(uint64_t texels, uint32_t block)
{
    return block == 1 ? texels : (texels + block - 1) / block;
}

uint64_t image_copy_bytes(const struct device *device, VkImage image, uint32_t count,
                          const VkImageSubresourceLayers *first_part,
                          const VkExtent3D *first_extent, size_t stride)
{
    uint64_t known = handle_table_find(&device->images, HANDLE_KEY(image)).number;
    const struct format_info *format = format_info_of((VkFormat)(uint32_t)known);
    if (!format) {
        static atomic_flag noted = ATOMIC_FLAG_INIT;
        if (!atomic_flag_test_and_set_explicit(&noted, memory_order_relaxed))
            log_note(
                "Byte counts leave out copies of images whose format this build does not know.");
        return 0;
    }

    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const VkImageSubresourceLayers *part = nth(first_part, i, stride);
        const VkExtent3D *extent = nth(first_extent, i, stride);
        uint64_t layers = part->layerCount == VK_REMAINING_ARRAY_LAYERS
                              ? subtract_or_zero(known >> 32, part->baseArrayLayer)
                              : part->layerCount;
        bytes += blocks(extent->width, format->block[0]) *
                 blocks(extent->height, format->block[1]) *
                 blocks(extent->depth, format->block[2]) * layers *
                 bytes_per_block(format, part->aspectMask);
    }
    return bytes;
}
