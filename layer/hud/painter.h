/*
 * The panel on one swapchain: a copy or a draw from host memory, submitted on the presenting queue,
 * which owns the image by then. The program's own lock on the swapchain covers all of it.
 */
#pragma once

#include "layer/dispatch/device.h"
#include "layer/hud/blender.h"
#include "layer/objects/host_buffer.h"
#include "runtime/hud/placement.h"

enum {
    HUD_MAX_COPIES = 16
};

/* One revision of the panel, in the swapchain's format or the blender's. */
struct hud_staging {
    struct host_buffer buffer;
    uint64_t revision;
    uint32_t family;
    uint32_t readers;
    bool is_blended;
};

struct hud_copy {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    uint32_t family;
    struct hud_staging *staging; /* NULL unless the copy is in flight */
    bool is_timed;
};

struct hud_image {
    VkImage handle;
    VkSemaphore drawn; /* per image, since only a new acquire proves that a present has waited */
};

struct hud_painter {
    struct device *device;
    const char *refusal; /* why it gets no panel, or NULL */
    struct placement placement;
    struct palette palette;
    const char *opaque_because; /* why it cannot be see-through, or NULL */
    uint32_t drawing_families;  /* a bit for each */
    struct palette blended_palette;
    struct hud_blender blender;
    uint32_t layers;
    ARRAY(struct hud_image) images;

    struct hud_staging stagings[HUD_STAGINGS];
    struct hud_copy copies[HUD_MAX_COPIES];
    VkQueryPool stamps;
    struct host_buffer ticks;
};

/*
 * Copies the panel to an image once the semaphores of `present` are signalled, if that is not NULL.
 * Returns the semaphore that follows it, or none if nothing was submitted. Never waits.
 */
VkSemaphore hud_painter_draw(struct hud_painter *painter, VkQueue queue, uint32_t family,
                             uint64_t revision, uint32_t image_index,
                             const VkPresentInfoKHR *present);

/* Before the swapchain is destroyed: the program cannot know that the copies have ended. */
void hud_painter_drain(struct hud_painter *painter);

/* Leaves the images' semaphores to the caller. */
void hud_painter_finish(struct hud_painter *painter);
