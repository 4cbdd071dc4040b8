#include "tests/analysis/planted/renderer.h"
#include "tests/layer/support/window.h"

enum {
    DESCRIPTOR_WRITES = 8192,
    MAX_NEW_PIPELINES = 32
};

static struct gpu gpu;
static struct canvas canvas;
static struct window window;
static VkCommandBuffer commands;
static VkPipeline heavy, new_pipelines[MAX_NEW_PIPELINES];
static uint32_t new_pipeline_count;
static struct image image;
static struct buffer staging;
static VkDescriptorPool descriptor_pool;
static VkWriteDescriptorSet writes[DESCRIPTOR_WRITES];

static const VkBufferImageCopy whole_image = {
    .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
    .imageExtent = {RENDERER_IMAGE_SIZE, RENDERER_IMAGE_SIZE, 1},
};

static void prepare_descriptor_writes(void)
{
    VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
    VK_OK(vkCreateDescriptorPool, gpu.device, &pool, NULL, &descriptor_pool);
    VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                              descriptor_pool, 1, &gpu.set_layout};
    VkDescriptorSet set;
    VK_OK(vkAllocateDescriptorSets, gpu.device, &allocation, &set);

    static VkDescriptorBufferInfo buffer;
    buffer = (VkDescriptorBufferInfo){staging.handle, 0, 256};
    for (size_t i = 0; i < COUNT_OF(writes); i++)
        writes[i] = (VkWriteDescriptorSet){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           NULL,
                                           set,
                                           .descriptorCount = 1,
                                           .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                           .pBufferInfo = &buffer};
}

void renderer_open(void)
{
    gpu_init(&gpu, (struct gpu_options){.windows = true});
    canvas_init(&canvas, &gpu, (struct canvas_options){.size = 128});
    heavy = canvas_pipeline_create(&canvas, CANVAS_HEAVY, 0);
    image_init(&image, &gpu,
               (VkImageCreateInfo){.format = CANVAS_FORMAT, .extent = whole_image.imageExtent});
    buffer_init(&staging, &gpu, RENDERER_IMAGE_BYTES);
    prepare_descriptor_writes();
    window_init(&window, &gpu);
    commands = window_begin_frame(&window);
    image_barrier(commands, image.handle, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_LAYOUT_UNDEFINED,
                  VK_IMAGE_LAYOUT_GENERAL);
}

static void renderer_finish_work(void)
{
    window_submit_frame(&window, &canvas);
    VK_OK(vkQueueWaitIdle, gpu.queue);
}

void renderer_close(void)
{
    renderer_finish_work();
    window_finish(&window);
    while (new_pipeline_count > 0)
        VK(vkDestroyPipeline, gpu.device, new_pipelines[--new_pipeline_count], NULL);
    VK(vkDestroyPipeline, gpu.device, heavy, NULL);
    VK(vkDestroyDescriptorPool, gpu.device, descriptor_pool, NULL);
    buffer_finish(&staging, &gpu);
    image_finish(&image, &gpu);
    canvas_finish(&canvas);
    gpu_finish(&gpu);
}

void renderer_next_frame(void)
{
    renderer_finish_work();
    window_present(&window, 1);
    commands = window_begin_frame(&window);
}

static void draw_pass(const char *label, VkPipeline pipeline, unsigned rounds)
{
    label_begin(&gpu, commands, label);
    canvas_begin(&canvas, commands, 0);
    canvas_fill(&canvas, commands, pipeline, rounds);
    canvas_end(&canvas, commands);
    label_end(&gpu, commands);
}

void renderer_shade(unsigned rounds)
{
    draw_pass(rounds > 1 ? "heavy" : "light", heavy, rounds);
}

void renderer_occupy_driver(void)
{
    vkUpdateDescriptorSets(gpu.device, DESCRIPTOR_WRITES, writes, 0, NULL);
}

void renderer_compile(void)
{
    REQUIRE(new_pipeline_count < MAX_NEW_PIPELINES);
    new_pipelines[new_pipeline_count] = canvas_pipeline_create(&canvas, CANVAS_HEAVY, 0);
    draw_pass("new", new_pipelines[new_pipeline_count++], 1);
}

void renderer_upload(void)
{
    image_barrier(commands, image.handle, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_LAYOUT_GENERAL,
                  VK_IMAGE_LAYOUT_GENERAL);
    VK(vkCmdCopyBufferToImage, commands, staging.handle, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
       &whole_image);
}

void renderer_read_back(void)
{
    buffer_barrier(commands, &staging);
    VK(vkCmdCopyImageToBuffer, commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, staging.handle, 1,
       &whole_image);
}
