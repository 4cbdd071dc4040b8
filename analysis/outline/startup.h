/* Finds where a program gets going. docs/frames.md gives the rules. */
#pragma once

#include "analysis/outline/long_frames.h"
#include "analysis/outline/outline_frame.h"

/* How many of the first frames are start-up. */
size_t startup_count_frames(const outline_frames *frames, const struct long_frames *long_frames,
                            uint64_t stall_ns);
