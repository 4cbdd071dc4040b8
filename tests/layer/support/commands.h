/* Recording and submitting command buffers. */
#pragma once

#include "tests/layer/support/gpu.h"

#define SIMULTANEOUS VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT

VkCommandPool command_pool_create(const struct gpu *gpu, uint32_t family,
                                  VkCommandPoolCreateFlags flags);

/* From gpu->pool. A thread with a pool of its own uses a copy of `gpu`. */
VkCommandBuffer commands_allocate(const struct gpu *gpu, VkCommandBufferLevel level);
void commands_free(const struct gpu *gpu, VkCommandBuffer commands);
void commands_begin(VkCommandBuffer commands, VkCommandBufferUsageFlags usage);
void commands_end(VkCommandBuffer commands);

/* These allocate and begin. */
VkCommandBuffer primary_begin(const struct gpu *gpu, VkCommandBufferUsageFlags usage);
VkCommandBuffer secondary_begin(const struct gpu *gpu, VkCommandBufferUsageFlags usage);

/* One batch. */
void commands_submit(const struct gpu *gpu, const VkCommandBuffer *buffers, uint32_t count,
                     VkFence fence);

/* Ends the buffer, submits it and waits for the queue. */
void commands_run(const struct gpu *gpu, VkCommandBuffer commands);

/* They do nothing on a plain device. */
void label_begin(const struct gpu *gpu, VkCommandBuffer commands, const char *label);
void label_end(const struct gpu *gpu, VkCommandBuffer commands);

/* Full barriers for one resource. A global one would hide the hazards of drawprof's own work. */
void buffer_barrier(VkCommandBuffer commands, const struct buffer *buffer);
void image_barrier(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspects,
                   VkImageLayout from, VkImageLayout to);

VkQueryPool timestamp_pool_create(const struct gpu *gpu, uint32_t count);
void timestamp_write(VkCommandBuffer commands, VkQueryPool pool, uint32_t slot);

/* The time from the stamp in `slot` to the one in the next. */
double timestamp_elapsed_ms(const struct gpu *gpu, VkQueryPool pool, uint32_t slot);
