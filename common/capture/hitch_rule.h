/* What counts as a hitch, for the report and for the in-game panel alike. */
#pragma once

#include <stdbool.h>

#include "common/util/macros.h"

/* A frame is compared with the median of up to this many on each side of it. */
enum {
    HITCH_NEIGHBOURS = 15
};

#define HITCH_MIN_EXCESS_NS (8 * NS_PER_MS)

/* "About twice" is 1.8 times, so that one missed vsync counts in spite of jitter. */
static inline bool frame_is_hitch(uint64_t frame_ns, uint64_t median_ns, uint64_t stall_ns)
{
    return frame_ns >= median_ns + HITCH_MIN_EXCESS_NS &&
           (frame_ns * 10 >= median_ns * 18 ||
            (frame_ns > stall_ns && frame_ns * 2 >= median_ns * 3));
}
