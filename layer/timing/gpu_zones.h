/* The GPU zones of drawprof.h. They name a command buffer's work as debug labels do. */
#pragma once

#include "layer/objects/command_buffer.h"

/* Ends the zones that are open in the buffer, as its recording ends. */
void gpu_zones_end_in_buffer(struct command_buffer *buffer);

/* Forgets them, as it is reset or freed. */
void gpu_zones_forget_buffer(const struct command_buffer *buffer);
