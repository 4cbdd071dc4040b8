#include "layer/objects/render_pass.h"

#include <stdlib.h>

#include "layer/dispatch/chain.h"
#include "layer/objects/image.h"

static uint8_t views_in(uint32_t mask)
{
    return mask ? (uint8_t)__builtin_popcount(mask) : 1;
}

static void add_format(struct pass_shape *shape, VkFormat format)
{
    if (format != VK_FORMAT_UNDEFINED && shape->format_count < PASS_MAX_FORMATS)
        shape->formats[shape->format_count++] = format;
}

static void keep(struct device *device, VkRenderPass handle, const struct render_pass *pass)
{
    if (device->follows_work)
        handle_table_add_copy(&device->render_passes, HANDLE_KEY(handle), pass, sizeof *pass);
}

void render_pass_track(struct device *device, const VkRenderPassCreateInfo *info,
                       VkRenderPass handle)
{
    const VkRenderPassMultiviewCreateInfo *multiview =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    struct render_pass pass = {0};
    for (uint32_t i = 0; i < info->attachmentCount; i++)
        add_format(&pass.shape, info->pAttachments[i].format);
    for (uint32_t i = 0; i < MIN(info->subpassCount, PASS_MAX_SUBPASSES); i++)
        pass.views[i] =
            views_in(multiview && multiview->subpassCount ? multiview->pViewMasks[i] : 0);
    keep(device, handle, &pass);
}

void render_pass_track2(struct device *device, const VkRenderPassCreateInfo2 *info,
                        VkRenderPass handle)
{
    struct render_pass pass = {0};
    for (uint32_t i = 0; i < info->attachmentCount; i++)
        add_format(&pass.shape, info->pAttachments[i].format);
    for (uint32_t i = 0; i < MIN(info->subpassCount, PASS_MAX_SUBPASSES); i++)
        pass.views[i] = views_in(info->pSubpasses[i].viewMask);
    keep(device, handle, &pass);
}

void render_pass_forget(struct device *device, VkRenderPass handle)
{
    free(handle_table_remove(&device->render_passes, HANDLE_KEY(handle)).object);
}

struct render_pass render_pass_of_begin(const struct device *device,
                                        const VkRenderPassBeginInfo *begin)
{
    const struct render_pass *known =
        handle_table_find(&device->render_passes, HANDLE_KEY(begin->renderPass)).object;
    struct render_pass pass = known ? *known : (struct render_pass){0};
    pass.shape.extent = begin->renderArea.extent;
    pass.shape.views = MAX(pass.views[0], 1);
    return pass;
}

struct render_pass render_pass_of_rendering(const struct device *device,
                                            const VkRenderingInfo *info)
{
    struct render_pass pass = {{info->renderArea.extent, views_in(info->viewMask)},
                               {views_in(info->viewMask)}};
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        add_format(&pass.shape, image_view_format(device, info->pColorAttachments[i].imageView));

    /* With both, depth and stencil are one view. */
    VkImageView depth = info->pDepthAttachment ? info->pDepthAttachment->imageView : VK_NULL_HANDLE;
    if (!depth && info->pStencilAttachment)
        depth = info->pStencilAttachment->imageView;
    add_format(&pass.shape, image_view_format(device, depth));
    return pass;
}

uint32_t render_pass_inherited_views(const struct device *device,
                                     const VkCommandBufferInheritanceInfo *inheritance)
{
    if (inheritance->renderPass) {
        const struct render_pass *pass =
            handle_table_find(&device->render_passes, HANDLE_KEY(inheritance->renderPass)).object;
        return pass && inheritance->subpass < PASS_MAX_SUBPASSES ? pass->views[inheritance->subpass]
                                                                 : 0;
    }
    const VkCommandBufferInheritanceRenderingInfo *rendering =
        chain_find(inheritance->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    return rendering ? views_in(rendering->viewMask) : 0;
}

void pass_shape_describe(const struct pass_shape *shape, struct text *text)
{
    text_append(text, "%ux%u", shape->extent.width, shape->extent.height);
    for (uint32_t i = 0; i < shape->format_count; i++) {
        const struct format_info *format = format_info_of(shape->formats[i]);
        if (format)
            text_append(text, "%c%s", i ? '+' : ' ', format->name);
        else
            text_append(text, "%cformat %d", i ? '+' : ' ', shape->formats[i]);
    }
}
