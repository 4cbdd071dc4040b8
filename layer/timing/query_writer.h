/* Adds the layer's queries to a command buffer that is being recorded, and logs them as steps. */
#pragma once

#include "layer/objects/command_buffer.h"

/* A step without a query. */
void queries_log(struct command_buffer *buffer, enum step_kind kind, uint32_t detail);

/* A step with a timestamp, outside any pass. */
void queries_stamp(struct command_buffer *buffer, enum step_kind kind, uint32_t detail);

/* Likewise inside a pass. It stays without a timestamp where the subpass allows none. */
void queries_stamp_in_pass(struct command_buffer *buffer, enum step_kind kind, uint32_t detail);

/* Pipeline statistics for a subpass, or with one view for a dispatch. No views: logs the loss. */
void queries_begin_counting(struct command_buffer *buffer, uint32_t views);
void queries_end_counting(struct command_buffer *buffer);
