/*
 * Tells pauses, and the gaps of a program that draws only on change, from frames that are late.
 * docs/frames.md gives the rules.
 */
#pragma once

#include "analysis/outline/long_frames.h"
#include "analysis/outline/outline_frame.h"
#include "analysis/outline/time_range.h"

enum rest {
    REST_NONE,
    REST_PAUSE,
    REST_AWAITS_CHANGE,
};

/* Frames from one gap to another, in which the program draws only on change. */
struct idle_stretch {
    uint64_t first, last; /* indices */
};

/* All zero is empty. */
struct rests {
    ARRAY(uint8_t) of_long_frames; /* an `enum rest` for each, and one more for the open frame */
    ARRAY(struct idle_stretch) stretches;
    bool draws_on_change; /* for most of the run */
};

/* Judges the frames from `first` on anew. The open frame's end has to be set. */
void rests_find(struct rests *rests, const outline_frames *frames,
                const struct long_frames *long_frames, const struct time_range *unrecorded,
                size_t first);
void rests_finish(struct rests *rests);

bool rests_is_in_stretch(const struct rests *rests, size_t index);

/* Whether the threads had nothing to do, or the window took no picture. */
bool long_frame_is_restful(const struct long_frame *frame);

/* That, for long enough to be a pause by itself. */
bool long_frame_is_pause(const struct long_frame *frame);
