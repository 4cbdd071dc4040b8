/* A window whose swapchain can only be rendered to, through an imageless framebuffer. */
#pragma once

#include "tests/layer/support/commands.h"

enum {
    SCREEN_MAX_IMAGES = 8
};

struct screen {
    const struct gpu *gpu;
    Display *display;
    Window window;
    VkSurfaceKHR surface;
    VkFormat format;
    VkRenderPass pass;

    VkExtent2D size;
    VkSwapchainKHR swapchain;
    VkFramebuffer framebuffer;
    uint32_t image_count;
    VkImage images[SCREEN_MAX_IMAGES];
    VkImageView views[SCREEN_MAX_IMAGES];
    VkSemaphore rendered[SCREEN_MAX_IMAGES];

    VkCommandBuffer commands;
    VkSemaphore acquired;
    VkFence done;
    uint32_t image; /* of the frame in progress */
};

void screen_init(struct screen *screen, const struct gpu *gpu, Display *display, int x,
                 VkExtent2D size);
void screen_finish(struct screen *screen);
void screen_resize(struct screen *screen, VkExtent2D size);

/* Acquires an image and submits a clear of it. Returns the semaphore that follows that. */
VkSemaphore screen_render(struct screen *screen);

/* Saves an image that has been presented. It needs the option `read_back`. */
void screen_read_back(struct screen *screen, const char *name);
