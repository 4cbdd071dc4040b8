/* Uploads and readbacks of known size. */
#include "tests/layer/scenarios/scenario.h"

#define COLOUR VK_IMAGE_ASPECT_COLOR_BIT
#define DEPTH VK_IMAGE_ASPECT_DEPTH_BIT
#define STENCIL VK_IMAGE_ASPECT_STENCIL_BIT

static const struct image_case {
    const char *word;
    VkFormat format;
    VkExtent3D extent;
    uint32_t layers;
    VkImageAspectFlags aspect;
    uint32_t row_length;
} image_cases[] = {
    {"rgba8", VK_FORMAT_R8G8B8A8_UNORM, {20, 10, 1}, 1, COLOUR},
    {"padded_rows", VK_FORMAT_R8G8B8A8_UNORM, {20, 10, 1}, 1, COLOUR, 32},
    {"rgba16f_layers", VK_FORMAT_R16G16B16A16_SFLOAT, {8, 8, 1}, 3, COLOUR},
    {"r8_volume", VK_FORMAT_R8_UNORM, {8, 4, 5}, 1, COLOUR},
    {"bc1", VK_FORMAT_BC1_RGBA_UNORM_BLOCK, {64, 32, 1}, 1, COLOUR},
    {"bc7_partial_blocks", VK_FORMAT_BC7_UNORM_BLOCK, {10, 6, 1}, 1, COLOUR},
    {"depth", VK_FORMAT_D32_SFLOAT_S8_UINT, {16, 16, 1}, 1, DEPTH},
    {"stencil", VK_FORMAT_D32_SFLOAT_S8_UINT, {16, 16, 1}, 1, STENCIL},
};

/* Uploads the image twice and reads it back three times, with both forms of each command. */
static void copy_image(const struct gpu *gpu, const struct buffer *buffer,
                       const struct image_case *test)
{
    struct image image;
    image_init(&image, gpu,
               (VkImageCreateInfo){
                   .format = test->format, .extent = test->extent, .arrayLayers = test->layers});
    VkImageAspectFlags aspects = test->aspect == COLOUR ? COLOUR : DEPTH | STENCIL;
    VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
    VkImageSubresourceLayers layers = {test->aspect, 0, 0, test->layers};
    VkBufferImageCopy region = {0, test->row_length, 0, layers, {0}, test->extent};
    VkBufferImageCopy2 region2 = {VK_STRUCTURE_TYPE_BUFFER_IMAGE_COPY_2,
                                  NULL,
                                  0,
                                  test->row_length,
                                  0,
                                  layers,
                                  {0},
                                  test->extent};
    VkCopyBufferToImageInfo2 upload = {VK_STRUCTURE_TYPE_COPY_BUFFER_TO_IMAGE_INFO_2,
                                       NULL,
                                       buffer->handle,
                                       image.handle,
                                       layout,
                                       1,
                                       &region2};
    VkCopyImageToBufferInfo2 readback = {VK_STRUCTURE_TYPE_COPY_IMAGE_TO_BUFFER_INFO_2,
                                         NULL,
                                         image.handle,
                                         layout,
                                         buffer->handle,
                                         1,
                                         &region2};

    VkCommandBuffer commands = primary_begin(gpu, 0);
    image_barrier(commands, image.handle, aspects, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    VK(vkCmdCopyBufferToImage, commands, buffer->handle, image.handle, layout, 1, &region);
    image_barrier(commands, image.handle, aspects, layout, layout);
    VK(vkCmdCopyBufferToImage2, commands, &upload);
    image_barrier(commands, image.handle, aspects, layout, layout);
    VK(vkCmdCopyImageToBuffer, commands, image.handle, layout, buffer->handle, 1, &region);
    buffer_barrier(commands, buffer);
    VK(vkCmdCopyImageToBuffer2, commands, &readback);
    buffer_barrier(commands, buffer);
    VK(vkCmdCopyImageToBuffer2, commands, &readback);
    commands_run(gpu, commands);
    image_finish(&image, gpu);
}

static void copy_buffers(const struct gpu *gpu, const struct buffer *buffer)
{
    static const uint8_t update[40];
    VkBufferCopy regions[] = {{0, 1000, 100}, {200, 2000, 300}};
    VkBufferCopy2 region2 = {VK_STRUCTURE_TYPE_BUFFER_COPY_2, NULL, 0, 3000, 7};
    VkCopyBufferInfo2 copy = {
        VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, NULL, buffer->handle, buffer->handle, 1, &region2};

    VkCommandBuffer commands = primary_begin(gpu, 0);
    VK(vkCmdCopyBuffer, commands, buffer->handle, buffer->handle, COUNT_OF(regions), regions);
    VK(vkCmdCopyBuffer2, commands, &copy);
    VK(vkCmdUpdateBuffer, commands, buffer->handle, 4000, sizeof update, update);
    commands_run(gpu, commands);
}

/* Each word names a case. An image's handle is likely to be that of the one before. */
SCENARIO(bytes)
{
    struct gpu gpu;
    struct buffer buffer;
    VkPhysicalDeviceFeatures features = {.textureCompressionBC = true};
    gpu_init(&gpu, (struct gpu_options){.core_features = &features});
    buffer_init(&buffer, &gpu, 8192);
    for (size_t i = 0; i < COUNT_OF(image_cases); i++) {
        if (scenario_has(image_cases[i].word))
            copy_image(&gpu, &buffer, &image_cases[i]);
    }
    if (scenario_has("buffers"))
        copy_buffers(&gpu, &buffer);
    buffer_finish(&buffer, &gpu);
    gpu_finish(&gpu);
}
