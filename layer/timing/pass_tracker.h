/*
 * Follows the passes, dispatches, transfers, draws and labels of a command buffer as the program
 * records them. A `begin` precedes the program's command, and an `end` follows it; `enter` and
 * `leave` lie inside the pass.
 */
#pragma once

#include "layer/objects/command_buffer.h"

/* The buffer's state, or NULL if it is not being followed. */
struct command_buffer *work_buffer(const struct device *device, VkCommandBuffer handle);

void work_begin_buffer(struct device *device, VkCommandBuffer handle,
                       const VkCommandBufferBeginInfo *info);
void work_end_buffer(struct device *device, VkCommandBuffer handle);

void work_begin_pass(struct device *device, VkCommandBuffer handle,
                     const VkRenderPassBeginInfo *info);
void work_enter_subpass(struct device *device, VkCommandBuffer handle, VkSubpassContents contents);
void work_begin_rendering(struct device *device, VkCommandBuffer handle,
                          const VkRenderingInfo *info);
void work_enter_rendering(struct device *device, VkCommandBuffer handle,
                          const VkRenderingInfo *info);
void work_leave_subpass(struct device *device, VkCommandBuffer handle);
void work_end_pass(struct device *device, VkCommandBuffer handle);

void work_begin_draw(struct device *device, VkCommandBuffer handle);
void work_end_draw(struct device *device, VkCommandBuffer handle);

/* Before a command that our statistics query would make invalid. The pass then has no counters. */
void work_stop_counting(struct device *device, VkCommandBuffer handle);

void work_push_constants(struct device *device, VkCommandBuffer handle, VkShaderStageFlags stages);

void work_begin_dispatch(struct device *device, VkCommandBuffer handle, bool counted);
void work_end_dispatch(struct device *device, VkCommandBuffer handle, enum bound bound);

/* Transfers that follow each other, barriers between them or not, are one span. */
void work_begin_transfer(struct device *device, VkCommandBuffer handle);
void work_end_transfers(struct device *device, VkCommandBuffer handle);

void work_push_label(struct device *device, VkCommandBuffer handle, const char *label);
void work_pop_label(struct device *device, VkCommandBuffer handle);

/* Notes that the buffer, or a secondary that it executes, resumes or suspends a pass. */
void work_cross_gap(struct command_buffer *buffer, bool resumes, enum gap gap_afterwards);
