/* Draws a see-through panel, which a copy cannot: a triangle that is blended into the image. */
#pragma once

#include "layer/dispatch/device.h"
#include "runtime/hud/placement.h"

enum {
    HUD_STAGINGS = 4
};

/* Start from all zero, with the members up to `extent` set. The rest is made on first use. */
struct hud_blender {
    struct device *device;
    bool views_have_usage;
    VkFormat format;
    VkExtent2D extent;

    VkRenderPass pass;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet sets[HUD_STAGINGS];
    VkBuffer bound[HUD_STAGINGS];
    VkPipeline pipeline;
    ARRAY(struct hud_target {
        VkImageView view;
        VkFramebuffer framebuffer;
    }) targets; /* by image */
};

struct hud_blend {
    const struct placement *placement;
    VkImage image;
    uint32_t image_index;
    VkBuffer pixels;  /* at scale 1, with four 16-bit channels */
    uint32_t staging; /* always the same number for one buffer */
};

/* False if the device fails. */
bool hud_blender_record(struct hud_blender *blender, VkCommandBuffer commands,
                        const struct hud_blend *blend);

/* While the images still exist, and once the GPU has finished. */
void hud_blender_finish(struct hud_blender *blender);
