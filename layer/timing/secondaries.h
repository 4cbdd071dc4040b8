/* Logs the secondary buffers that a buffer executes. */
#pragma once

#include "layer/objects/command_buffer.h"

/*
 * Precedes vkCmdExecuteCommands. A secondary that runs twice overwrites its timestamps, so they are
 * saved in between. This may therefore execute the first buffers itself, and leave only the rest.
 */
void secondaries_execute(struct command_buffer *buffer, uint32_t *count,
                         const VkCommandBuffer **secondaries);

void secondaries_executed(struct command_buffer *buffer);
