/*
 * Follows the passes, dispatches, transfers, draws and labels of a command buffer as the program
 * records them. A `begin` precedes the program's command, and an `end` follows it; `enter` and
 * `leave` lie inside the pass.
 */
#pragma once

#include "layer/objects/command_buffer.h"

void pass_tracker_begin_buffer(struct device *device, VkCommandBuffer handle,
                               const VkCommandBufferBeginInfo *info);
void pass_tracker_end_buffer(struct command_buffer *buffer);

void pass_tracker_begin_pass(struct command_buffer *buffer, const VkRenderPassBeginInfo *info,
                             VkSubpassContents contents);
void pass_tracker_enter_subpass(struct command_buffer *buffer, VkSubpassContents contents);
void pass_tracker_begin_rendering(struct command_buffer *buffer, const VkRenderingInfo *info);
void pass_tracker_enter_rendering(struct command_buffer *buffer, const VkRenderingInfo *info);
void pass_tracker_leave_subpass(struct command_buffer *buffer);
void pass_tracker_end_pass(struct command_buffer *buffer);

void pass_tracker_begin_draw(struct command_buffer *buffer);
void pass_tracker_end_draw(struct command_buffer *buffer);

/* Before a command that our statistics query would make invalid. The pass then has no counters. */
void pass_tracker_stop_counting(struct command_buffer *buffer);

void pass_tracker_push_constants(struct command_buffer *buffer, VkShaderStageFlags stages);

void pass_tracker_begin_dispatch(struct command_buffer *buffer, bool counted);
void pass_tracker_end_dispatch(struct command_buffer *buffer, enum bind_point point);

/* Transfers that follow each other, barriers between them or not, are one span. */
void pass_tracker_begin_transfer(struct command_buffer *buffer);
void pass_tracker_end_transfers(struct command_buffer *buffer);

/* The time between two spans is the GPU's too, unless a wait for an event lies in it. */
void pass_tracker_begin_barrier(struct command_buffer *buffer);
void pass_tracker_begin_wait(struct command_buffer *buffer);

/* Ends runs of transfers and of barriers, before commands that this buffer's log will not show. */
void pass_tracker_interrupt(struct command_buffer *buffer);

/* Before a command newer than this build that ends a pass, or that may begin, divide or end one. */
void pass_tracker_end_unknown_pass(struct command_buffer *buffer);
void pass_tracker_lose_track(struct command_buffer *buffer);

void pass_tracker_push_label(struct command_buffer *buffer, const char *label);
void pass_tracker_pop_label(struct command_buffer *buffer);

/* Notes that the buffer, or a secondary that it executes, resumes or suspends a pass. */
void pass_tracker_cross_gap(struct command_buffer *buffer, bool resumes, enum gap gap_afterwards);
