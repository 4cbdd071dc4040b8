/* An image to draw on. Draws blend, so each one and their order show in the pixels. */
#pragma once

#include "tests/layer/support/commands.h"

#define CANVAS_FORMAT VK_FORMAT_B8G8R8A8_UNORM

struct canvas_options {
    bool dynamic;  /* dynamic rendering, not a render pass object */
    uint32_t size; /* 0: 64 */
    uint32_t view_mask;
    bool two_subpasses;
};

struct canvas {
    const struct gpu *gpu;
    struct canvas_options options;
    uint32_t layers;
    struct image image; /* always in the general layout */
    VkImageView view;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    struct buffer pixels;
    VkPipeline light; /* for the first subpass, with the debug name "light" */
    uint32_t draws;
};

enum canvas_shader {
    CANVAS_LIGHT,
    CANVAS_HEAVY, /* takes a time that grows with `rounds` */
};

/* Submits one transfer, labelled "setup". */
void canvas_init(struct canvas *canvas, const struct gpu *gpu, struct canvas_options options);

/* Submits one transfer, labelled "readback", and adds the pixels to the facts. */
void canvas_finish(struct canvas *canvas);

/* The caller destroys it. */
VkPipeline canvas_pipeline_create(const struct canvas *canvas, enum canvas_shader shader,
                                  uint32_t subpass);

/* A render pass object heeds only the flag for secondary contents. */
void canvas_begin(const struct canvas *canvas, VkCommandBuffer commands, VkRenderingFlags flags);
void canvas_end(const struct canvas *canvas, VkCommandBuffer commands);

/* Allocates and begins a secondary buffer that continues the pass. */
VkCommandBuffer canvas_secondary_begin(const struct canvas *canvas, uint32_t subpass,
                                       VkCommandBufferUsageFlags usage);

/* Binds, pushes constants and draws one triangle over the whole canvas. */
void canvas_fill(struct canvas *canvas, VkCommandBuffer commands, VkPipeline pipeline,
                 uint32_t rounds);

/* That, `count` times with the light pipeline. */
void canvas_draw(struct canvas *canvas, VkCommandBuffer commands, uint32_t count);

/* A whole pass of light draws. `label` may be NULL. */
void canvas_pass(struct canvas *canvas, VkCommandBuffer commands, const char *label,
                 uint32_t draws);
