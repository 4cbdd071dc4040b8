/* The formats of images and views, and the bytes that copies move. */
#pragma once

#include "layer/dispatch/device.h"

void image_track(struct device *device, VkImage image, VkFormat format, uint32_t layers);
void image_forget(struct device *device, VkImage image);

void image_view_track(struct device *device, VkImageView view, VkFormat format);
void image_view_forget(struct device *device, VkImageView view);
VkFormat image_view_format(const struct device *device, VkImageView view);

/* Vulkan has several kinds of region that differ only in where these fields lie. */
#define BUFFER_COPY_BYTES(count, regions) \
    buffer_copy_bytes(count, (count) ? &(regions)->size : NULL, sizeof *(regions))
#define IMAGE_COPY_BYTES(device, image, count, regions)                                   \
    image_copy_bytes(device, image, count, (count) ? &(regions)->imageSubresource : NULL, \
                     (count) ? &(regions)->imageExtent : NULL, sizeof *(regions))

uint64_t buffer_copy_bytes(uint32_t count, const VkDeviceSize *first_size, size_t stride);
uint64_t image_copy_bytes(const struct device *device, VkImage image, uint32_t count,
                          const VkImageSubresourceLayers *first_part,
                          const VkExtent3D *first_extent, size_t stride);
