/*
 * What counts as a hitch, for the report and inside the process alike. Nothing here allocates.
 * docs/frames.md gives the rules.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/util/macros.h"

/* In frames on each side. A caller that has only earlier frames passes those. */
enum {
    HITCH_NEIGHBOURS = 15, /* whose median a frame is compared with */
    HITCH_REACH = 36,      /* in which a rhythm is looked for; frames further off are ignored */
};

#define HITCH_MIN_EXCESS_NS (8 * NS_PER_MS)

/* Long frames that come every few frames, as when pictures are presented twice. */
struct rhythm {
    uint32_t period; /* frames from one long frame to the next; 0 if there is no rhythm */
    uint64_t long_ns, short_ns;
    uint64_t mean_ns;   /* of a frame, over whole periods */
    bool is_long_frame; /* the frame that was asked about stands where a long one is due */
};

/* Both take the lengths of consecutive frames, the oldest first, and judge the one at `index`. */
bool hitch_rule_is_hitch(const uint64_t *frames_ns, size_t count, size_t index, uint64_t stall_ns);
struct rhythm hitch_rule_rhythm(const uint64_t *frames_ns, size_t count, size_t index,
                                uint64_t stall_ns);

/* "About twice" is 1.8 times, so that one missed vsync counts in spite of jitter. */
static inline bool frame_is_hitch(uint64_t frame_ns, uint64_t median_ns, uint64_t stall_ns)
{
    return frame_ns >= median_ns + HITCH_MIN_EXCESS_NS &&
           (frame_ns * 10 >= median_ns * 18 ||
            (frame_ns > stall_ns && frame_ns * 2 >= median_ns * 3));
}
