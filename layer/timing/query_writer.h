/* Adds the layer's queries to a command buffer that is being recorded, and to its log. */
#pragma once

#include "layer/objects/command_buffer.h"

/* Logs a command without a query. */
void query_writer_log(struct command_buffer *buffer, enum logged_kind kind, uint32_t detail);

/* Logs it with a timestamp, outside any pass. */
void query_writer_stamp(struct command_buffer *buffer, enum logged_kind kind, uint32_t detail);

/* Likewise inside a pass. It stays without a timestamp where the subpass allows none. */
void query_writer_stamp_in_pass(struct command_buffer *buffer, enum logged_kind kind,
                                uint32_t detail);

/* Pipeline statistics for a subpass, or with one view for a dispatch. No views: logs the loss. */
void query_writer_begin_counting(struct command_buffer *buffer, uint32_t views);
void query_writer_end_counting(struct command_buffer *buffer);
