/* Which frame is in progress. Any thread may read it, with one atomic load. */
#pragma once

#include <stdint.h>

uint64_t frame_counter_current(void);

/* When the last frame ended on the capture's clock, or 0 before the first. */
uint64_t frame_counter_last_end_ns(void);

/* For the one thread that is ending the frame. */
void frame_counter_advance(uint64_t end_ns);
