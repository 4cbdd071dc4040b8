/* What the layer needs to know of a render pass, classic or dynamic. */
#pragma once

#include "common/util/text.h"
#include "layer/dispatch/device.h"

enum {
    PASS_MAX_FORMATS = 9,
    PASS_MAX_SUBPASSES = 32
};

/* Names a pass that has no label. */
struct pass_shape {
    VkExtent2D extent;
    uint32_t views;
    uint32_t format_count;
    VkFormat formats[PASS_MAX_FORMATS];
};

struct render_pass {
    struct pass_shape shape;
    uint8_t views[PASS_MAX_SUBPASSES]; /* a query inside takes a slot for each; 0 if unknown */
};

void render_pass_track(struct device *device, const VkRenderPassCreateInfo *info,
                       VkRenderPass handle);
void render_pass_track2(struct device *device, const VkRenderPassCreateInfo2 *info,
                        VkRenderPass handle);
void render_pass_forget(struct device *device, VkRenderPass handle);

struct render_pass render_pass_of_begin(const struct device *device,
                                        const VkRenderPassBeginInfo *begin);
struct render_pass render_pass_of_rendering(const struct device *device,
                                            const VkRenderingInfo *info);

/* The views of the subpass that a secondary buffer continues, or 0 if unknown. */
uint32_t render_pass_inherited_views(const struct device *device,
                                     const VkCommandBufferInheritanceInfo *inheritance);

void pass_shape_describe(const struct pass_shape *shape, struct text *text);
