/*
 * Records when frames are shown. A thread of drawprof's waits for each present with
 * VK_KHR_present_wait, which allows that beside the program's own use of the swapchain.
 */
#pragma once

#include "layer/dispatch/device.h"

struct shown_present {
    VkSwapchainKHR swapchain;
    uint64_t id;
    uint64_t frame, present_ns;
};

void display_times_expect(struct device *device, struct shown_present present);

/* Before a swapchain is retired or destroyed; with a null one, all. It waits for up to 20 ms. */
void display_times_forget(const struct device *device, VkSwapchainKHR swapchain);
