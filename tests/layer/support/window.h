/* A window with a swapchain, which shows a canvas. */
#pragma once

#include "tests/layer/support/canvas.h"
#include "tests/layer/support/native.h"

enum {
    WINDOW_MAX_IMAGES = 8,
    WINDOW_FRAMES_IN_FLIGHT = 3,
};

struct window {
    const struct gpu *gpu;
    uintptr_t id;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    const void *present_chain;
    VkPresentModeKHR present_mode; /* of the next swapchain */
    VkImage images[WINDOW_MAX_IMAGES];
    VkSemaphore rendered[WINDOW_MAX_IMAGES];
    struct window_frame {
        VkCommandBuffer commands;
        VkSemaphore acquired;
        VkFence done;
    } frames[WINDOW_FRAMES_IN_FLIGHT];
    uint32_t frame_count;
    uint32_t image; /* of the frame in progress */
};

void window_init(struct window *window, const struct gpu *gpu);
void window_finish(struct window *window);

/* For the fake driver, whose surfaces need no X server. */
void window_init_fake(struct window *window, const struct gpu *gpu, VkPresentModeKHR mode);

/* Makes a new swapchain, which either retires the old one or follows its destruction. */
void window_recreate(struct window *window, bool retire);

/* Waits for the oldest frame in flight, acquires an image and begins a command buffer. */
VkCommandBuffer window_begin_frame(struct window *window);

/* Copies the canvas to the image, in a transfer labelled "show", and submits. */
void window_submit_frame(struct window *window, const struct canvas *canvas);

/* One present for one or two windows. */
void window_present(struct window *windows, uint32_t count);
