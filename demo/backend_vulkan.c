/* The back end for Vulkan. Uploads go into a command buffer of their own, ahead of the frame's. */
#include "demo/vulkan_pipelines.h"
#include "demo/vulkan_swapchain.h"

enum {
    FRAMES_IN_FLIGHT = 2,
    SETS_PER_FRAME = 4096,
    STAGING_SIZE = 5 << 20,
};

struct frame {
    VkCommandPool pool;
    VkCommandBuffer uploads, commands;
    VkDescriptorPool descriptors;
    struct staging_buffer staging;
    VkDeviceSize staged;
    VkSemaphore acquired;
    VkFence done;
};

struct target {
    struct picture picture;
    VkFramebuffer framebuffer;
};

static struct device device;
static struct swapchain swapchain;
static struct pipelines pipelines;
static VkSampler sampler;
static struct picture textures[TEXTURE_COUNT];
static struct target guest_screen, host_screen;
static struct frame frames[FRAMES_IN_FLIGHT], *frame = frames;

static SDL_Window *vulkan_open_window(bool headless)
{
    return headless ? NULL : window_open(SDL_WINDOW_VULKAN, false);
}

static void frame_init(struct frame *slot)
{
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = device.family};
    CHECK(vkCreateCommandPool(device.handle, &pool, NULL, &slot->pool));
    VkCommandBufferAllocateInfo buffer = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = slot->pool, .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(device.handle, &buffer, &slot->uploads));
    CHECK(vkAllocateCommandBuffers(device.handle, &buffer, &slot->commands));

    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, SETS_PER_FRAME},
                                    {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, SETS_PER_FRAME}};
    VkDescriptorPoolCreateInfo descriptors = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              NULL,
                                              0,
                                              SETS_PER_FRAME,
                                              COUNT_OF(sizes),
                                              sizes};
    CHECK(vkCreateDescriptorPool(device.handle, &descriptors, NULL, &slot->descriptors));

    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, NULL,
                               VK_FENCE_CREATE_SIGNALED_BIT};
    CHECK(vkCreateFence(device.handle, &fence, NULL, &slot->done));
    slot->acquired = device_create_semaphore(&device);
    staging_buffer_init(&slot->staging, &device, STAGING_SIZE);
}

static void frame_finish(struct frame *slot)
{
    staging_buffer_finish(&slot->staging, &device);
    vkDestroySemaphore(device.handle, slot->acquired, NULL);
    vkDestroyFence(device.handle, slot->done, NULL);
    vkDestroyDescriptorPool(device.handle, slot->descriptors, NULL);
    vkDestroyCommandPool(device.handle, slot->pool, NULL);
}

static void target_init(struct target *target, uint32_t width, uint32_t height)
{
    picture_init(&target->picture, &device, (VkExtent2D){width, height},
                 VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    VkFramebufferCreateInfo info = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    NULL,
                                    0,
                                    pipelines.render_pass,
                                    1,
                                    &target->picture.view,
                                    width,
                                    height,
                                    1};
    CHECK(vkCreateFramebuffer(device.handle, &info, NULL, &target->framebuffer));
}

static void target_finish(struct target *target)
{
    vkDestroyFramebuffer(device.handle, target->framebuffer, NULL);
    picture_finish(&target->picture, &device);
}

static void vulkan_init(SDL_Window *window)
{
    device_init(&device, window);
    if (window)
        swapchain_init(&swapchain, &device);
    pipelines_init(&pipelines, &device);
    VkSamplerCreateInfo nearest = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    CHECK(vkCreateSampler(device.handle, &nearest, NULL, &sampler));

    for (enum texture texture = 0; texture < TEXTURE_COUNT; texture++) {
        uint32_t size = texture_size(texture);
        picture_init(&textures[texture], &device, (VkExtent2D){size, size},
                     texture == TEXTURE_SKY ? VK_IMAGE_USAGE_STORAGE_BIT
                                            : VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    }
    target_init(&guest_screen, GUEST_WIDTH, GUEST_HEIGHT);
    target_init(&host_screen, WINDOW_WIDTH, WINDOW_HEIGHT);
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        frame_init(&frames[i]);
}

static void vulkan_finish(void)
{
    CHECK(vkDeviceWaitIdle(device.handle));
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        frame_finish(&frames[i]);
    target_finish(&host_screen);
    target_finish(&guest_screen);
    for (size_t i = 0; i < TEXTURE_COUNT; i++)
        picture_finish(&textures[i], &device);
    vkDestroySampler(device.handle, sampler, NULL);
    pipelines_finish(&pipelines);
    if (device.surface)
        swapchain_finish(&swapchain);
    device_finish(&device);
}

static void vulkan_begin_frame(void)
{
    frame = &frames[(frame - frames + 1) % FRAMES_IN_FLIGHT];
    CHECK(vkWaitForFences(device.handle, 1, &frame->done, true, UINT64_MAX));
    CHECK(vkResetFences(device.handle, 1, &frame->done));
    CHECK(vkResetCommandPool(device.handle, frame->pool, 0));
    CHECK(vkResetDescriptorPool(device.handle, frame->descriptors, 0));
    frame->staged = 0;

    VkCommandBufferBeginInfo once = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                     VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    CHECK(vkBeginCommandBuffer(frame->uploads, &once));
    CHECK(vkBeginCommandBuffer(frame->commands, &once));
    device_begin_label(&device, frame->uploads, "texture uploads");
}

static void bind_picture(const struct picture *picture, uint32_t binding)
{
    bool storage = binding == BINDING_STORAGE;
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                        frame->descriptors, 1, &pipelines.set_layout};
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(device.handle, &info, &set));

    VkDescriptorImageInfo image = {sampler, picture->view, picture->layout};
    VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType =
            storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        .pImageInfo = &image,
    };
    vkUpdateDescriptorSets(device.handle, 1, &write, 0, NULL);
    vkCmdBindDescriptorSets(
        frame->commands, storage ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS,
        pipelines.layout, 0, 1, &set, 0, NULL);
}

static void vulkan_compute_sky(float seconds)
{
    VkCommandBuffer commands = frame->commands;
    struct picture *sky = &textures[TEXTURE_SKY];
    DRAWPROF_VULKAN_ZONE(commands, "sky");
    picture_barrier(sky, commands, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines.sky);
    bind_picture(sky, BINDING_STORAGE);
    vkCmdPushConstants(commands, pipelines.layout, VK_SHADER_STAGE_COMPUTE_BIT,
                       sizeof(struct sprite), sizeof seconds, &seconds);
    vkCmdDispatch(commands, SKY_TEXTURE_SIZE / 8, SKY_TEXTURE_SIZE / 8, 1);
    picture_barrier(sky, commands, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

static void begin_pass(struct target *target, const char *label)
{
    VkCommandBuffer commands = frame->commands;
    VkRect2D area = {.extent = target->picture.size};
    VkViewport viewport = {0, 0, area.extent.width, area.extent.height, 0, 1};
    VkRenderPassBeginInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL,
                                  pipelines.render_pass, target->framebuffer, area};
    device_begin_label(&device, commands, label);
    picture_barrier(&target->picture, commands, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
}

static void end_pass(void)
{
    vkCmdEndRenderPass(frame->commands);
    device_end_label(&device, frame->commands);
}

static void vulkan_begin_scene(void)
{
    begin_pass(&guest_screen, "scene");
}

static void vulkan_compile_pipeline(uint32_t slot, int32_t combiner)
{
    pipelines_create_sprite(&pipelines, slot, combiner);
}

static void vulkan_upload_texture(enum texture texture, const uint32_t *texels)
{
    struct picture *picture = &textures[texture];
    size_t size = sizeof *texels * picture->size.width * picture->size.height;
    VkBufferImageCopy region = {frame->staged,
                                .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {picture->size.width, picture->size.height, 1}};
    memcpy((char *)frame->staging.bytes + frame->staged, texels, size);
    frame->staged += size;

    picture_barrier(picture, frame->uploads, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(frame->uploads, frame->staging.handle, picture->image, picture->layout,
                           1, &region);
    picture_barrier(picture, frame->uploads, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

static void vulkan_bind_pipeline(uint32_t slot)
{
    vkCmdBindPipeline(frame->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines.sprites[slot]);
}

static void vulkan_bind_texture(enum texture texture)
{
    bind_picture(&textures[texture], BINDING_SAMPLED);
}

static void vulkan_draw(const struct sprite *sprite)
{
    vkCmdPushConstants(frame->commands, pipelines.layout, VK_SHADER_STAGE_VERTEX_BIT, 0,
                       sizeof *sprite, sprite);
    vkCmdDraw(frame->commands, 4, 1, 0, 0);
}

static void scan_out(void)
{
    static const struct sprite whole = {0, 0, 1, 1, {1, 1, 1, 1}};
    picture_barrier(&guest_screen.picture, frame->commands,
                    VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    begin_pass(&host_screen, "scanout");
    vkCmdBindPipeline(frame->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines.scanout);
    bind_picture(&guest_screen.picture, BINDING_SAMPLED);
    vulkan_draw(&whole);
    end_pass();
}

static void vulkan_end_frame(void)
{
    end_pass();
    scan_out();
    VkSemaphore drawn = VK_NULL_HANDLE;
    if (device.surface)
        drawn = swapchain_record_blit(&swapchain, frame->commands, &host_screen.picture,
                                      frame->acquired);
    device_end_label(&device, frame->uploads);
    CHECK(vkEndCommandBuffer(frame->uploads));
    CHECK(vkEndCommandBuffer(frame->commands));

    VkSubmitInfo batch = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = drawn ? 1 : 0,
        .pWaitSemaphores = &frame->acquired,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_TRANSFER_BIT},
        .commandBufferCount = 2,
        .pCommandBuffers = (VkCommandBuffer[]){frame->uploads, frame->commands},
        .signalSemaphoreCount = drawn ? 1 : 0,
        .pSignalSemaphores = &drawn,
    };
    CHECK(vkQueueSubmit(device.queue, 1, &batch, frame->done));
    if (drawn)
        swapchain_present(&swapchain);
    if (!device.surface)
        drawprof_frame_mark();
}

const struct backend vulkan_backend = {
    .name = "vulkan",
    .open_window = vulkan_open_window,
    .init = vulkan_init,
    .finish = vulkan_finish,
    .begin_frame = vulkan_begin_frame,
    .compute_sky = vulkan_compute_sky,
    .begin_scene = vulkan_begin_scene,
    .end_frame = vulkan_end_frame,
    .compile_pipeline = vulkan_compile_pipeline,
    .upload_texture = vulkan_upload_texture,
    .bind_pipeline = vulkan_bind_pipeline,
    .bind_texture = vulkan_bind_texture,
    .draw = vulkan_draw,
};
